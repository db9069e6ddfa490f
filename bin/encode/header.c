/* Where the header and the fields are, in a table whose rows may be words too. */
#include <strings.h>

#include "encode/encoding.h"

/* Cell k of record r, which is empty if the record is too short. */
static struct pla_span cell_at(const struct pla_sample *sample, size_t r, size_t k)
{
    const struct pla_record *const record = &sample->cells.records[r];
    return k < record->count ? pla_trim(pla_cell(&sample->cells, record->first + k))
                             : pla_span_of("");
}

static bool is_same_word(struct pla_span a, struct pla_span b)
{
    return a.size == b.size && strncasecmp(a.bytes, b.bytes, a.size) == 0;
}

/* A table that has not been seen before */

/* How many columns speak for each reading of the first line. */
struct evidence {
    size_t header, row;
    size_t hints;       /* of a header, which are weak one by one */
    bool has_odd_label; /* as a row, it would be a class of its own */
};

static void weigh_column(struct evidence *evidence, const struct pla_sample *sample, size_t k,
                         bool is_label)
{
    const struct pla_span top = cell_at(sample, sample->first, k);
    const size_t end = PLA_MIN(sample->cells.record_count, sample->first + 100);
    size_t filled = 0, numbers = 0, repeats = 0, phrases = 0, years = 0;
    bool recurs = false;
    for (size_t r = sample->first + 1; r < end; r++) {
        const struct pla_span cell = cell_at(sample, r, k);
        size_t earlier = sample->first + 1;
        while (!is_same_word(cell, cell_at(sample, earlier, k)))
            earlier++;
        if (pla_is_gap(cell))
            continue;
        filled++;
        numbers += pla_kind_of(cell) == PLA_NUMBER;
        years += pla_is_year(cell);
        phrases += pla_holds(cell, ' ');
        repeats += earlier < r;
        /* Joined files repeat the whole header. */
        recurs |= is_same_word(cell, top) &&
                  !pla_same(pla_record_text(&sample->cells, &sample->cells.records[r]),
                            pla_record_text(&sample->cells, &sample->cells.records[sample->first]));
    }
    evidence->has_odd_label |= is_label && !recurs && pla_kind_of(top) == PLA_WORD &&
                               (2 * numbers > filled || (repeats && 5 * repeats >= 4 * filled) ||
                                pla_among(top, PLA_LABEL_NAMES));
    if (pla_is_year(top) && !years)
        evidence->hints++;
    else if (recurs || pla_kind_of(top) == PLA_NUMBER || (top.size && pla_is_gap(top)))
        evidence->row++;
    else if (2 * numbers > filled)
        evidence->header += top.size > 0;
    else
        evidence->hints += (size_t)(2 * repeats >= filled && repeats > 0) +
                           (2 * phrases > filled && !pla_holds(top, ' ')) +
                           pla_among(top, PLA_LABEL_NAMES " text name");
}

static bool is_a_name(const char *item)
{
    struct pla_range range;
    return item && !pla_parse_range(item, &range);
}

static bool has_a_name(const struct pla_names *items)
{
    bool found = false;
    for (size_t i = 0; i < items->count; i++)
        found |= is_a_name(items->items[i]);
    return found;
}

static bool is_header_of_words(struct pla_reader *reader, const struct pla_sample *sample)
{
    const struct pla_selection *const selection = &reader->selection;
    const struct pla_encoding *const encoding = reader->context;
    const bool is_named = is_a_name(selection->label) || is_a_name(selection->id) ||
                          is_a_name(selection->weight) || has_a_name(&selection->excluded) ||
                          has_a_name(&encoding->categories) || has_a_name(&encoding->texts);
    struct evidence evidence = {0};
    for (size_t k = 0; k < sample->width; k++)
        weigh_column(&evidence, sample, k, k == reader->columns.label);
    if (is_named || (!evidence.row && (evidence.header || evidence.hints > 1)))
        return true;
    if (evidence.row <= evidence.header || evidence.has_odd_label)
        pla_ask_about_header(reader);
    return false;
}

static void refuse_sparse(const struct pla_reader *reader, const struct pla_sample *sample)
{
    if (sample->separator == PLA_BLANKS && pla_is_sparse_row(sample))
        pla_die_at(reader->input.name, sample->cells.records[sample->row].line + 1,
                   "sparse rows are numbers already; give them straight to plaaug");
}

/* A table of numbers is read as every other tool reads it. */
static bool is_numeric_row(const struct pla_reader *reader, const struct pla_sample *sample)
{
    const struct pla_span label = cell_at(sample, sample->row, reader->columns.label);
    refuse_sparse(reader, sample);
    /* "36 months,A,paid" is not a number and a label. */
    return reader->columns.features && pla_numeric_detector.is_row(reader, sample) &&
           (sample->separator != PLA_BLANKS || !label.size || pla_quote_of(label) ||
            !(pla_holds(label, ',') || pla_holds(label, ';')));
}

static bool is_header(struct pla_reader *reader, const struct pla_sample *sample)
{
    const bool is_numeric =
        reader->columns.features && pla_has_numeric_features(&reader->columns, &sample->cells,
                                                             &sample->cells.records[sample->row]);
    return (is_numeric ? pla_numeric_detector.is_header : is_header_of_words)(reader, sample);
}

const struct pla_detector pla_table_detector = {is_numeric_row, is_header, false};
const struct pla_detector pla_text_detector = {NULL, is_header_of_words, false};

/* A table like one that has been encoded */

static bool is_needed(const struct pla_field *field)
{
    return pla_makes_features(field) || field->kind == PLA_THE_ID;
}

/* With no names to go by, the fields keep their order, and only the label may be absent. */
static size_t place_by_order(const struct pla_encoding *encoding, size_t f, size_t width,
                             bool *past_label)
{
    const bool is_absent = width < encoding->count && encoding->fields[f].kind == PLA_THE_LABEL;
    *past_label |= is_absent;
    return is_absent ? PLA_NONE : f - *past_label;
}

/* Counts the fields of numbers, and how many of them record r has a word in. */
static size_t count_words(const struct pla_encoding *encoding, const struct pla_sample *sample,
                          size_t r, size_t *numeric)
{
    size_t words = *numeric = 0;
    bool past_label = false;
    for (size_t f = 0; f < encoding->count; f++) {
        const size_t k = place_by_order(encoding, f, sample->cells.records[r].count, &past_label);
        if (encoding->fields[f].kind != PLA_NUMBERS)
            continue;
        const struct pla_span cell = cell_at(sample, r, k);
        words += pla_kind_of(cell) != PLA_NUMBER && !pla_is_gap(cell);
        ++*numeric;
    }
    return words;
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

static bool is_level(const struct pla_field *field, struct pla_span cell)
{
    struct pla_text key = {0};
    const bool found = pla_look_up(&field->keys, pla_level_key(&key, cell)) != PLA_NONE;
    free(key.bytes);
    return found;
}

/*
 * True if the first record holds a third of the fields' names, or words above all the numbers. A
 * name that is also a level, as "smoker" may be, shows nothing.
 */
static bool is_known_header(const struct pla_encoding *encoding, const struct pla_sample *sample)
{
    struct pla_names cells = {0};
    const struct pla_record *const first = &sample->cells.records[sample->first];
    size_t fields = 0, found = 0, tried = 0, numeric;
    for (size_t k = 0; k < first->count; k++)
        pla_names_add_cell(&cells, pla_cell(&sample->cells, first->first + k));
    while (fields < encoding->count && tried < 30)
        tried += pla_makes_features(&encoding->fields[fields++]);
    size_t *const places = find_names(encoding, fields, &cells);
    for (size_t f = 0; f < fields; f++) {
        const struct pla_field *const field = &encoding->fields[f];
        found += pla_makes_features(field) && *field->name && places[f] != PLA_NONE &&
                 !is_level(field, pla_span_of(field->name));
    }
    free(places);
    pla_names_free(&cells);
    return 3 * found >= tried ||
           (first->count + 1 >= encoding->count &&
            count_words(encoding, sample, sample->first, &numeric) == numeric && numeric > 1);
}

static bool is_known_row(const struct pla_reader *reader, const struct pla_sample *sample)
{
    const struct pla_encoding *const encoding = reader->context;
    const size_t count = sample->cells.records[sample->row].count;
    size_t numeric;
    refuse_sparse(reader, sample);
    if (reader->selection.header != PLA_HEADER_NO && is_known_header(encoding, sample))
        return sample->first < sample->row;
    if (reader->dialect.header.count && sample->first == sample->row)
        return count > 1 || sample->separator == encoding->separator;
    /* Words split by any separator, so only numbers in their places vouch for another one. */
    return (count == encoding->count || count + 1 == encoding->count) &&
           !count_words(encoding, sample, sample->row, &numeric) &&
           (sample->separator == encoding->separator || (numeric && count > 1));
}

/* True if the first record has no number or level that training saw, or is one word like "text". */
static bool may_have_other_names(const struct pla_encoding *encoding,
                                 const struct pla_sample *sample)
{
    bool past_label = false, is_strange = false, is_familiar = false;
    for (size_t f = 0; f < encoding->count; f++) {
        const struct pla_field *const field = &encoding->fields[f];
        const struct pla_span cell =
            cell_at(sample, sample->first, place_by_order(encoding, f, sample->width, &past_label));
        is_familiar |= field->kind == PLA_NUMBERS ||
                       (field->kind == PLA_CATEGORY &&
                        (pla_kind_of(cell) != PLA_WORD ||
                         (is_level(field, cell) && !is_same_word(cell, pla_span_of(field->name)))));
        is_strange |= field->kind == PLA_CATEGORY ||
                      (field->kind == PLA_TEXT &&
                       pla_among(cell, "text message body content review sentence comment tweet"));
    }
    return is_strange && !is_familiar;
}

static bool has_known_header(struct pla_reader *reader, const struct pla_sample *sample)
{
    if (is_known_header(reader->context, sample))
        return true;
    if (may_have_other_names(reader->context, sample))
        pla_ask_about_header(reader);
    return false;
}

const struct pla_detector pla_encoded_detector = {is_known_row, has_known_header, true};

void pla_place_fields(struct pla_encoding *encoding, struct pla_reader *reader)
{
    struct pla_columns *const columns = &reader->columns;
    const struct pla_names *const header = &reader->dialect.header;
    const bool by_name = encoding->names.count && header->count;
    if (!by_name && columns->count != encoding->count && columns->count + 1 != encoding->count)
        PLA_DIE_HERE(reader,
                     "the rows have %zu columns, but those of the encoding had %zu with the label",
                     columns->count, encoding->count);
    memset(columns->roles, PLA_EXCLUDED, columns->count);
    columns->label = columns->weight = PLA_NONE;
    bool past_label = false;
    size_t *const places = by_name ? find_names(encoding, encoding->count, header) : NULL;
    for (size_t f = 0; f < encoding->count; f++) {
        struct pla_field *const field = &encoding->fields[f];
        const size_t k = field->place =
            by_name ? places[f] : place_by_order(encoding, f, columns->count, &past_label);
        if (k == PLA_NONE && is_needed(field) &&
            (pla_makes_features(field) || !reader->selection.id))
            PLA_DIE_HERE(reader, "the encoding needs a column named \"%s\", but the names are %s",
                         PLA_SHOW_STRING(field->name), PLA_SHOW_NAMES(header));
        if (field->kind == PLA_NUMBERS || field->kind == PLA_TEXT)
            columns->roles[k] = field->kind == PLA_TEXT ? PLA_FREE_TEXT : PLA_FEATURE;
        columns->label = field->kind == PLA_THE_LABEL ? k : columns->label;
        columns->weight = field->kind == PLA_THE_WEIGHT ? k : columns->weight;
        columns->id = field->kind == PLA_THE_ID && !reader->selection.id ? k : columns->id;
    }
    free(places);
    pla_list_features(columns);
    /* With no numbers to read, no block need wait to learn the decimal mark. */
    if (!columns->features) {
        reader->dialect.mark = '.';
        reader->dialect.mark_is_sure = true;
    }
}
