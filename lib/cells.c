/* What single cells and comment lines say. */
#include "table.h"

void pla_split_line(struct pla_cells *cells, struct pla_span line, char separator)
{
    const size_t size = line.size + 1 + 3 * (size_t)PLA_PADDING;
    char *const copy = (char *)memset(pla_text_room(&cells->copy, size), 0, size) + PLA_PADDING;
    for (size_t i = 0; i < line.size; i++)
        copy[i] = (char)(line.bytes[i] == '\n' || line.bytes[i] == '\r' ? ' ' : line.bytes[i]);
    copy[line.size] = '\n';
    PLA_KERNEL(pla_split)
    (cells, (struct pla_span){copy, line.size + 1},
     (struct pla_syntax){.separator = separator, .comment = '#'});
    cells->count = cells->record_count ? cells->records->count : 0;
}

void pla_cells_free(struct pla_cells *cells)
{
    free(cells->starts);
    free(cells->ends);
    free(cells->records);
    free(cells->copy.bytes);
}

struct pla_span pla_record_text(const struct pla_cells *cells, const struct pla_record *record)
{
    return pla_trim((struct pla_span){cells->text + record->start, record->end - record->start});
}

size_t pla_filled(const struct pla_cells *cells, const struct pla_record *record)
{
    size_t count = record->count;
    while (count && !pla_trim(pla_cell(cells, record->first + count - 1)).size)
        count--;
    return count;
}

void pla_put_unquoted(struct pla_text *text, struct pla_span cell)
{
    const char quote = pla_quote_of(cell);
    cell = pla_trim(cell);
    for (size_t i = 0; i < cell.size; i++) {
        pla_put_char(text, cell.bytes[i]);
        i += cell.bytes[i] == quote && cell.bytes[i + 1] == quote;
    }
}

void pla_put_quoted(struct pla_text *text, struct pla_span content)
{
    bool needed = !content.size || strchr("'#%@!", content.bytes[0]);
    for (size_t i = 0; i < content.size; i++)
        needed |= strchr(" \t,;\":", content.bytes[i]) != NULL;
    pla_put_string(text, needed ? "\"" : "");
    for (size_t i = 0; i < content.size; i++) {
        if (content.bytes[i] == '"')
            pla_put_char(text, '"');
        pla_put_char(text, content.bytes[i]);
    }
    pla_put_string(text, needed ? "\"" : "");
}

void pla_names_add_cell(struct pla_names *names, struct pla_span cell)
{
    struct pla_text name = {0};
    pla_put_unquoted(&name, cell);
    for (size_t i = 0; i < name.size; i++)
        name.bytes[i] = (char)(name.bytes[i] == '\n' ? ' ' : name.bytes[i]);
    pla_names_add(names, pla_trim(pla_text_span(&name)));
    free(name.bytes);
}

void pla_names_parse(struct pla_names *names, struct pla_span list, char separator)
{
    struct pla_cells cells = {0};
    pla_split_line(&cells, list, separator);
    for (size_t k = 0; k < cells.count; k++)
        pla_names_add_cell(names, pla_cell(&cells, k));
    pla_cells_free(&cells);
}

bool pla_cell_number(struct pla_span cell, double *value)
{
    cell = pla_trim(cell);
    return pla_parse_number(cell, '.', value) || pla_parse_number(cell, ',', value);
}

size_t pla_count_digits(struct pla_span text)
{
    size_t count = 0;
    while (count < text.size && pla_is_digit(text.bytes[count]))
        count++;
    return count;
}

/*
 * If the number begins as 1,234 or -12 345 678 does, gives its grouping mark and that part's size.
 */
static size_t measure_groups(struct pla_span number, char *grouping)
{
    const size_t sign = pla_begins(number, "-") || pla_begins(number, "+");
    size_t at = sign + pla_count_digits(pla_after(number, sign));
    if (at == sign || at > sign + 3 || at == number.size || number.bytes[sign] == '0')
        return 0;
    const size_t first = at;
    *grouping = number.bytes[at];
    while (at < number.size && number.bytes[at] == *grouping &&
           pla_count_digits(pla_after(number, at + 1)) == 3)
        at += 4;
    return at > first && strchr(" ,.'", *grouping) ? at : 0;
}

bool pla_read_number(struct pla_span cell, struct pla_number *number)
{
    cell = pla_trim(cell);
    if (cell.size && (*cell.bytes | 32) >= 'a' && (*cell.bytes | 32) <= 'z') {
        *number = (struct pla_number){.value = cell.size == strlen("true")};
        return (cell.size == 4 || cell.size == 5) && pla_among(cell, "true false");
    }
    char grouping = '\0';
    const size_t grouped = measure_groups(cell, &grouping);
    *number = (struct pla_number){.mark = (char)(pla_holds(cell, '.')   ? '.'
                                                 : pla_holds(cell, ',') ? ','
                                                                        : '\0')};
    if (pla_cell_number(cell, &number->value)) {
        number->ambiguous = grouped == cell.size;
        return true;
    }
    if (!grouped)
        return false;
    if (grouping == '.' || grouping == ',')
        number->mark = grouping == '.' ? ',' : '.';
    struct pla_text digits = {0};
    for (size_t i = 0; i < cell.size; i++)
        if (i >= grouped || cell.bytes[i] != grouping)
            pla_put_char(&digits, cell.bytes[i]);
    const bool valid = pla_parse_number(pla_text_span(&digits), number->mark, &number->value);
    free(digits.bytes);
    return valid;
}

enum pla_cell_kind pla_kind_of(struct pla_span cell)
{
    struct pla_number number;
    cell = pla_trim(cell);
    if (!cell.size)
        return PLA_EMPTY;
    if (pla_read_number(cell, &number))
        return PLA_NUMBER;
    if (pla_among(cell, "? nan -nan +nan inf -inf +inf infinity -infinity +infinity n/a") ||
        pla_same(cell, pla_span_of("NA")) || pla_is_sheet_error(cell))
        return PLA_MISSING;
    size_t at = 0;
    while (at + 1 < cell.size && at < 2 && strchr("+-.", cell.bytes[at]))
        at++;
    return pla_is_digit(cell.bytes[at]) ? PLA_NUMBERLIKE : PLA_WORD;
}

bool pla_is_pair(struct pla_span text)
{
    const size_t sign = pla_begins(text, "-"), digits = pla_count_digits(pla_after(text, sign));
    return (digits && pla_begins(pla_after(text, sign + digits), ":")) || pla_begins(text, "qid:");
}

/*
 * "3 stars" is a label, but "3 1", "3;a", "a<tab>b", "a # b" and, among blanks, "3:1" and "a," are
 * not.
 */
bool pla_runs_on(struct pla_span label, char separator)
{
    double value;
    if (pla_quote_of(label) || pla_cell_number(label, &value))
        return false;
    bool runs_on = pla_holds(label, '\t') ||
                   (separator == PLA_BLANKS && label.size &&
                    (pla_is_pair(label) || strchr(",;", label.bytes[label.size - 1]))) ||
                   memmem(label.bytes, label.size, " # ", 3);
    for (size_t i = 0; i < label.size; i++)
        if (strchr(" ,;", label.bytes[i]))
            return runs_on ||
                   (pla_cell_number((struct pla_span){label.bytes, i}, &value) &&
                    (label.bytes[i] != ' ' || pla_kind_of(pla_after(label, i)) != PLA_WORD));
    return runs_on;
}

bool pla_is_sheet_error(struct pla_span text)
{
    size_t size = 0;
    while (size < text.size && !strchr(" \t,;\n", text.bytes[size]))
        size++;
    return size > 1 && text.bytes[0] == '#' &&
           pla_among((struct pla_span){text.bytes, size},
                     "#N/A #DIV/0! #VALUE! #REF! #NAME? #NUM! #NULL! #SPILL! #CALC! #ERROR! #NV "
                     "#WERT! #BEZUG! #ZAHL! #VALEUR! #N/D #N/B");
}

bool pla_is_comment(struct pla_span line)
{
    line = pla_trim(line);
    if (line.size && strchr("#%@", line.bytes[0]))
        return !pla_is_sheet_error(line);
    for (size_t i = 0; i < line.size; i++) {
        if (pla_begins(pla_after(line, i), "\"\"") && (i == 0 || line.bytes[i - 1] != '"'))
            i++;
        else if (!strchr(" \t,;", line.bytes[i]))
            return false;
    }
    return true;
}

bool pla_comment_value(struct pla_span line, const char *key, struct pla_span *value)
{
    line = pla_trim(line);
    if (!pla_begins(line, "#"))
        return false;
    line = pla_trim(pla_after(line, 1));
    if (!pla_begins(line, key) || !pla_begins(pla_after(line, strlen(key)), ":"))
        return false;
    *value = pla_trim(pla_after(line, strlen(key) + 1));
    return true;
}
