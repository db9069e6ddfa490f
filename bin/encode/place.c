/* Where an encoding's fields are in a file: by their names, or with no header by their order. */
#include <math.h>
#include <strings.h>

#include "encode/amount.h"
#include "encode/encoding.h"
#include "reader.h"
#include "rows.h"

enum { NAMES_COMPARED = 30 };

static const struct pla_encoding *expected;

/* With no names to go by, the fields keep their order, and only the label may be absent. */
static size_t place_by_order(const struct pla_encoding *encoding, size_t f, size_t width,
                             bool *past_label)
{
    const bool is_absent = width < encoding->count && encoding->fields[f].kind == PLA_THE_LABEL;
    *past_label |= is_absent;
    return is_absent ? PLA_NONE : f - *past_label;
}

/*
 * Returns each field's place among the names, or PLA_NONE, for the caller to free. No name serves
 * two fields, and case is ignored only where there is no exact match. Each search begins where the
 * last ended, so it is short if the order is the same.
 */
static size_t *find_names(const struct pla_encoding *encoding, size_t fields,
                          const struct pla_names *names)
{
    size_t *const places = pla_allocate(fields, sizeof *places);
    bool *const is_taken = pla_allocate(names->count, sizeof *is_taken);
    for (size_t f = 0; f < fields; f++)
        places[f] = PLA_NONE;
    for (int ignores_case = 0; ignores_case < 2; ignores_case++) {
        for (size_t f = 0, from = 0; f < fields; f++) {
            for (size_t n = 0; n < names->count && places[f] == PLA_NONE; n++) {
                const size_t k = (from + n) % names->count;
                if (is_taken[k] ||
                    (ignores_case ? strcasecmp : strcmp)(names->items[k], encoding->fields[f].name))
                    continue;
                is_taken[places[f] = k] = true;
                from = k + 1;
            }
        }
    }
    free(is_taken);
    return places;
}

static bool is_level(const struct pla_field *field, const char *cell)
{
    struct pla_text content = {0}, key = {0};
    pla_put_string(&content, cell);
    const bool found = field->kind == PLA_CATEGORY &&
                       pla_level_of(expected, field, pla_padded_span(&content), &key) != PLA_NONE;
    free(content.bytes);
    free(key.bytes);
    return found;
}

/*
 * True if the cells hold a third of the fields' names. A name that is also a value, as "smoker" or
 * "2" may be, counts only if they hold all the names.
 */
static bool has_names(const struct pla_names *cells)
{
    size_t fields = 0, tried = 0, found = 0, telling = 0;
    while (fields < expected->count && tried < NAMES_COMPARED)
        tried += pla_makes_features(&expected->fields[fields++]);
    size_t *const places = find_names(expected, fields, cells);
    for (size_t f = 0; f < fields; f++) {
        const struct pla_field *const field = &expected->fields[f];
        if (!pla_makes_features(field) || !*field->name || places[f] == PLA_NONE)
            continue;
        found++;
        telling +=
            !is_level(field, field->name) && pla_kind_of(pla_span_of(field->name)) != PLA_NUMBER;
    }
    free(places);
    return 3 * telling >= tried || (found == tried && tried > 1);
}

/* True if the cell is a value like those that training saw in this field. */
static bool is_familiar(const struct pla_field *field, const char *text)
{
    const struct pla_span cell = pla_span_of(text);
    struct pla_amount amount;
    if (field->kind == PLA_NUMBERS)
        return pla_kind_of(cell) == PLA_NUMBER || (field->unit && pla_read_amount(cell, &amount));
    if (field->kind == PLA_DATES)
        return !isnan(pla_read_date(cell, field->calendar));
    return is_level(field, text) && !pla_same_name(cell, pla_span_of(field->name));
}

/* True if training had one feature, and a comma has cut one of its values, such as 2,5. */
static bool are_one_value(const struct pla_names *cells)
{
    if (expected->count != 2 || cells->count != 2)
        return false;
    struct pla_text whole = {0};
    pla_put_format(&whole, "%s,%s", cells->items[0], cells->items[1]);
    const bool found = is_familiar(&expected->fields[!pla_makes_features(expected->fields)],
                                   pla_text_string(&whole));
    free(whole.bytes);
    return found;
}

static enum pla_line_kind recognise(const struct pla_names *cells, char separator)
{
    const bool is_own = separator == expected->separator;
    /* Below a lone name, a whole line is one cell, unless the separator says what 1,234 is. */
    const bool is_plain = expected->sources[0]->kind == PLA_NUMBERS && !expected->sources[0]->unit;
    if ((is_own || cells->count > 1 || !is_plain) && has_names(cells))
        return PLA_NAMES;
    if ((cells->count != expected->count && cells->count + 1 != expected->count) ||
        (!is_own && separator == ',' && are_one_value(cells)))
        return PLA_UNCLEAR;
    size_t familiar = 0, strange = 0;
    bool past_label = false;
    for (size_t f = 0; f < expected->count; f++) {
        const struct pla_field *const field = &expected->fields[f];
        const size_t k = place_by_order(expected, f, cells->count, &past_label);
        if (!pla_makes_features(field))
            continue;
        const struct pla_span cell = pla_span_of(cells->items[k]);
        if (is_familiar(field, cells->items[k]))
            familiar++;
        else if (field->kind == PLA_CATEGORY || field->kind == PLA_TEXT)
            strange += field->kind == PLA_CATEGORY ||
                       pla_among(cell, "text message body content review sentence comment tweet");
        else if (!pla_is_gap_among_numbers(cell))
            return PLA_UNCLEAR;
    }
    /* Any separator splits words, so only familiar values vouch for another than training had. */
    return (is_own ? familiar || !strange : familiar && cells->count > 1) ? PLA_VALUES
                                                                          : PLA_UNCLEAR;
}

void pla_expect_table(struct pla_reader *reader, const struct pla_encoding *encoding)
{
    expected = encoding;
    reader->selection.recognise = recognise;
}

/* Free text may hold a "#" or blanks anywhere, whatever the first row was like. */
static void allow_text(struct pla_dialect *dialect, size_t column)
{
    dialect->begins_with_text |= column == 0;
    dialect->syntax.tab_cells = 0;
    if (dialect->syntax.separator != PLA_BLANKS && dialect->syntax.comment == '#')
        dialect->syntax.comment = '\0';
}

void pla_place_fields(struct pla_encoding *encoding, struct pla_reader *reader)
{
    struct pla_columns *const columns = &reader->columns;
    const struct pla_names *const header = &reader->dialect.header;
    const bool by_name = encoding->names.count && header->count;
    if (reader->schema.sparse)
        PLA_DIE_HERE(reader, "sparse rows are numbers already; give them straight to plaaug");
    if (!by_name && columns->count != encoding->count && columns->count + 1 != encoding->count)
        PLA_DIE_HERE(reader,
                     "the rows have %zu columns, but those of the encoding had %zu with the label",
                     columns->count, encoding->count);
    if (encoding->has_decimal_comma && !encoding->is_training &&
        reader->dialect.syntax.separator == encoding->separator)
        pla_expect_decimal_comma(&reader->dialect);
    memset(columns->roles, PLA_EXCLUDED, columns->count);
    columns->label = columns->weight = PLA_NONE;
    free(encoding->field_at);
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): it is an array of pointers. */
    encoding->field_at = pla_allocate(columns->count, sizeof *encoding->field_at);
    bool past_label = false;
    size_t *const places = by_name ? find_names(encoding, encoding->count, header) : NULL;
    for (size_t f = 0; f < encoding->count; f++) {
        struct pla_field *const field = &encoding->fields[f];
        const size_t k = field->place =
            by_name ? places[f] : place_by_order(encoding, f, columns->count, &past_label);
        if (k == PLA_NONE &&
            (pla_makes_features(field) || (field->kind == PLA_THE_ID && !reader->selection.id)))
            PLA_DIE_HERE(reader, "the encoding needs a column named \"%s\", but the names are %s",
                         PLA_SHOW_STRING(field->name), PLA_SHOW_NAMES(header));
        if (pla_makes_features(field)) {
            encoding->field_at[k] = field;
            columns->roles[k] = field->kind == PLA_NUMBERS ? PLA_FEATURE : PLA_EXCLUDED;
        }
        if (field->kind == PLA_TEXT)
            allow_text(&reader->dialect, k);
        columns->label = field->kind == PLA_THE_LABEL ? k : columns->label;
        columns->weight = field->kind == PLA_THE_WEIGHT ? k : columns->weight;
        columns->id = field->kind == PLA_THE_ID && !reader->selection.id ? k : columns->id;
    }
    free(places);
    pla_list_features(columns);
}
