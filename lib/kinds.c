#include "kinds.h"

#include <ctype.h>

#include "number.h"
#include "syntax.h"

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

/* If it begins as 1,234 or -12 345 678 does, gives the grouping mark and that part's size. */
static size_t measure_groups(struct pla_span number, char *grouping)
{
    const size_t sign = pla_begins(number, "-") || pla_begins(number, "+");
    size_t at = sign + pla_count_digits(pla_after(number, sign));
    if (at == sign || at > sign + 3 || at == number.size || number.bytes[sign] == '0')
        return 0;
    *grouping = number.bytes[at];
    /* In India all groups but the last have two digits: 12,34,567. */
    while (*grouping == ',' && at + 6 < number.size && number.bytes[at + 3] == ',' &&
           number.bytes[at] == ',' && pla_count_digits(pla_after(number, at + 1)) == 2)
        at += 3;
    const size_t last_groups = at;
    while (at < number.size && number.bytes[at] == *grouping &&
           pla_count_digits(pla_after(number, at + 1)) == 3)
        at += 4;
    return at > last_groups && strchr(" ,.'", *grouping) ? at : 0;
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
    number->grouped = grouping == '.' || grouping == ',';
    if (number->grouped)
        number->mark = grouping == '.' ? ',' : '.';
    struct pla_text digits = {};
    for (size_t i = 0; i < cell.size; i++)
        if (i >= grouped || cell.bytes[i] != grouping)
            pla_put_char(&digits, cell.bytes[i]);
    const bool valid = pla_parse_number(pla_text_span(&digits), number->mark, &number->value);
    free(digits.bytes);
    return valid;
}

double pla_as_grouped(struct pla_span cell)
{
    double value = 0;
    for (size_t i = 0; i < cell.size; i++)
        value = pla_is_digit(cell.bytes[i]) ? 10 * value + (cell.bytes[i] - '0') : value;
    return pla_holds(cell, '-') ? -value : value;
}

bool pla_is_gap(struct pla_span cell)
{
    cell = pla_trim(cell);
    return !cell.size || (cell.size <= 4 && pla_among(cell, "? na n/a nan -nan +nan null \\N")) ||
           (pla_is_sheet_error(cell) && !pla_holds(cell, ' '));
}

bool pla_has_digit(struct pla_span text)
{
    while (text.size && !pla_is_digit(*text.bytes))
        text = pla_after(text, 1);
    return text.size;
}

bool pla_has_letter(struct pla_span text)
{
    for (size_t i = 0; i < text.size; i++) {
        const unsigned char c = (unsigned char)text.bytes[i];
        if (isalpha(c) || (c > 0xc2 && c != 0xe2))
            return true;
    }
    return false;
}

bool pla_holds_separator(struct pla_span text)
{
    return pla_holds(text, ',') || pla_holds(text, ';') || pla_holds(text, '|') ||
           pla_holds(text, '\t');
}

enum pla_cell_kind pla_kind_of(struct pla_span cell)
{
    struct pla_number number;
    cell = pla_trim(cell);
    if (!cell.size)
        return PLA_EMPTY;
    if (pla_read_number(cell, &number))
        return PLA_NUMBER;
    if (pla_is_gap(cell) || pla_among(cell, "inf -inf +inf infinity -infinity +infinity"))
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
        if (strchr(" ,;|", label.bytes[i]))
            return runs_on ||
                   (pla_cell_number((struct pla_span){label.bytes, i}, &value) &&
                    (label.bytes[i] != ' ' || pla_kind_of(pla_after(label, i)) != PLA_WORD));
    return runs_on;
}

bool pla_is_sheet_error(struct pla_span text)
{
    size_t size = pla_begins(text, "#");
    while (size && size < text.size && !strchr(PLA_SEPARATORS "\n", text.bytes[size]))
        size++;
    return size > 1 &&
           pla_among((struct pla_span){text.bytes, size},
                     "#N/A #DIV/0! #VALUE! #REF! #NAME? #NUM! #NULL! #SPILL! #CALC! #ERROR! #NV "
                     "#WERT! #BEZUG! #ZAHL! #VALEUR! #N/D #N/B");
}
