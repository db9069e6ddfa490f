/* Under --restore, the header and the rows are told by what training saw, and need no sample. */
#include <math.h>

#include "encode/amount.h"
#include "encode/encoding.h"
#include "sample.h"

enum { NAMES_COMPARED = 30 };

static const struct pla_encoding *expected;

static bool is_level(const struct pla_field *field, const char *cell)
{
    struct pla_text content = {}, key = {};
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
    size_t *const places = pla_find_fields(expected, fields, cells);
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
    struct pla_text whole = {};
    pla_put_format(&whole, "%s,%s", cells->items[0], cells->items[1]);
    const bool found = is_familiar(&expected->fields[!pla_makes_features(expected->fields)],
                                   pla_text_string(&whole));
    free(whole.bytes);
    return found;
}

static bool is_header(const struct pla_sample *sample, size_t r)
{
    struct pla_names cells = {};
    pla_read_names(&cells, sample, r, pla_record_at(sample, r)->count);
    /* Below a lone name, a whole line is one cell, unless the separator says what 1,234 is. */
    const bool is_plain = expected->sources[0]->kind == PLA_NUMBERS && !expected->sources[0]->unit;
    const bool found =
        (sample->syntax.separator == expected->separator || cells.count > 1 || !is_plain) &&
        has_names(&cells);
    pla_names_free(&cells);
    return found;
}

static bool are_values(const struct pla_names *cells, char separator)
{
    const bool is_own = separator == expected->separator;
    if ((cells->count != expected->count && cells->count + 1 != expected->count) ||
        (!is_own && separator == ',' && are_one_value(cells)))
        return false;
    size_t familiar = 0, strange = 0;
    bool past_label = false;
    for (size_t f = 0; f < expected->count; f++) {
        const struct pla_field *const field = &expected->fields[f];
        const size_t k = pla_place_by_order(expected, f, cells->count, &past_label);
        if (!pla_makes_features(field))
            continue;
        const struct pla_span cell = pla_span_of(cells->items[k]);
        if (is_familiar(field, cells->items[k]))
            familiar++;
        else if (field->kind == PLA_CATEGORY || field->kind == PLA_TEXT)
            strange += field->kind == PLA_CATEGORY ||
                       pla_among(cell, "text message body content review sentence comment tweet");
        else if (!pla_is_gap_among_numbers(cell))
            return false;
    }
    /* Any separator splits words, so only familiar values vouch for another than training had. */
    return is_own ? familiar || !strange : familiar && cells->count > 1;
}

static size_t width_if_row(const struct pla_sample *sample, enum pla_header_choice header)
{
    const size_t r = sample->cells.record_count - 1, count = pla_record_at(sample, r)->count,
                 filled = pla_filled_at(sample, r);
    if (r && header != PLA_HEADER_NO && is_header(sample, r - 1)) {
        /* Below a single name, only quotes tell a row's name from the start of "win, now". */
        const size_t width = PLA_MAX(pla_filled_at(sample, r - 1), filled);
        const size_t names = pla_record_at(sample, r - 1)->count;
        const bool may_have_name = names > 1 || pla_quote_of(pla_cell_at(sample, r, 0));
        return width <= PLA_MIN(count, names + may_have_name) ? width : 0;
    }
    if ((!r && header == PLA_HEADER_YES) || is_header(sample, r))
        return 0;
    struct pla_names cells = {};
    pla_read_names(&cells, sample, r, count);
    struct pla_names some = cells;
    while (some.count >= PLA_MAX(filled, 1) && !are_values(&some, sample->syntax.separator))
        some.count--;
    pla_names_free(&cells);
    return some.count >= filled ? some.count : 0;
}

void pla_expect_table(struct pla_reader *reader, const struct pla_encoding *encoding)
{
    static const struct pla_expected_table table = {is_header, width_if_row};
    expected = encoding;
    reader->selection.expected = &table;
}
