/* Where an encoding's fields are in a file: by their names, or with no header by their order. */
#include <strings.h>

#include "comments.h"
#include "encode/encoding.h"
#include "reader.h"

size_t pla_place_by_order(const struct pla_encoding *encoding, size_t f, size_t width,
                          bool *past_label)
{
    const bool is_absent = width < encoding->count && encoding->fields[f].kind == PLA_THE_LABEL;
    *past_label |= is_absent;
    return is_absent ? PLA_NONE : f - *past_label;
}

/* NumPy writes "# " before its first name. */
static bool is_like_name(const char *a, const char *b)
{
    return strcasecmp(a + 2 * pla_begins(pla_span_of(a), "# "),
                      b + 2 * pla_begins(pla_span_of(b), "# ")) == 0;
}

/* Each search begins where the last ended, so it is short if the order is the same. */
size_t *pla_find_fields(const struct pla_encoding *encoding, size_t fields,
                        const struct pla_names *names)
{
    size_t *const places = pla_allocate(fields, sizeof *places);
    bool *const is_taken = pla_allocate(names->count, sizeof *is_taken);
    for (size_t f = 0; f < fields; f++)
        places[f] = PLA_NONE;
    for (int is_loose = 0; is_loose < 2; is_loose++) {
        for (size_t f = 0, from = 0; f < fields; f++) {
            for (size_t n = 0; n < names->count && places[f] == PLA_NONE; n++) {
                const size_t k = (from + n) % names->count;
                const char *const name = encoding->fields[f].name;
                if (is_taken[k] || (is_loose ? !is_like_name(names->items[k], name)
                                             : strcmp(names->items[k], name) != 0))
                    continue;
                is_taken[places[f] = k] = true;
                from = k + 1;
            }
        }
    }
    free(is_taken);
    return places;
}

/* Free text may hold a "#" or blanks anywhere, whatever the first row was like. */
static void allow_text(struct pla_dialect *dialect)
{
    dialect->syntax.tab_cells = 0;
    if (dialect->syntax.separator != PLA_BLANKS && dialect->syntax.comment == '#')
        dialect->syntax.comment = '\0';
}

bool pla_claim_row(const struct pla_reader *reader, struct pla_span line, bool may_be_row)
{
    const struct pla_columns *const columns = &reader->columns;
    const struct pla_field *const first =
        ((const struct pla_encoding *)reader->context)->field_at[0];
    /* A row of gaps must be answered if only their order ties the answers to the rows. */
    if (!pla_begins_as_comment(line))
        return columns->label == PLA_NONE && columns->id == PLA_NONE &&
               (columns->count == 1 || !pla_holds(line, '-'));
    /* Where the first column is free text, even "# 1 fan" is a row. */
    return (first && first->kind == PLA_TEXT) ||
           (may_be_row && !reader->dialect.begins_with_number);
}

void pla_look_for_header(const struct pla_encoding *encoding, struct pla_reader *reader)
{
    struct pla_names *const header = &reader->dialect.header;
    const char separator = reader->dialect.syntax.separator;
    struct pla_span line = pla_input_lines(&reader->input);
    if (header->count || reader->selection.header == PLA_HEADER_NO || !line.size)
        return;
    line.size = strcspn(line.bytes, "\n");
    if (pla_begins(line, "# ") || pla_begins(line, "% "))
        pla_names_parse(header, line, separator);
    /* The first training file has no names to go by, and among blanks any remark might fit. */
    bool is_header = !encoding->count && separator != PLA_BLANKS;
    for (size_t k = 0; k < header->count; k++)
        is_header &= pla_has_letter(pla_span_of(header->items[k]));
    for (size_t f = 0; f < encoding->count && header->count; f++)
        is_header |= is_like_name(encoding->fields[f].name, *header->items);
    if (is_header && header->count && header->count == reader->columns.count)
        pla_names_add(&reader->dialect.titles, pla_trim(line));
    else
        pla_names_free(header);
}

void pla_place_fields(struct pla_encoding *encoding, struct pla_reader *reader)
{
    struct pla_columns *const columns = &reader->columns;
    const struct pla_names *const header = &reader->dialect.header;
    pla_look_for_header(encoding, reader);
    const bool by_name = encoding->names.count && header->count;
    if (reader->schema.sparse)
        PLA_DIE_HERE(reader, "sparse rows are numbers already; give them straight to plaaug");
    if (!by_name && columns->count != encoding->count && columns->count + 1 != encoding->count)
        PLA_DIE_HERE(reader,
                     "the rows have %zu columns, but those of the encoding had %zu with the label",
                     columns->count, encoding->count);
    /* In a file like one that had decimal commas, 1.200 is 1200. */
    if (encoding->has_decimal_comma && !encoding->is_training &&
        reader->dialect.syntax.separator == encoding->separator)
        reader->dialect.shown |= PLA_GROUPS;
    memset(columns->roles, PLA_EXCLUDED, columns->count);
    columns->label = columns->weight = PLA_NONE;
    free(encoding->field_at);
    encoding->field_at = pla_allocate(columns->count, sizeof *encoding->field_at);
    bool past_label = false;
    size_t *const places = by_name ? pla_find_fields(encoding, encoding->count, header) : nullptr;
    for (size_t f = 0; f < encoding->count; f++) {
        struct pla_field *const field = &encoding->fields[f];
        const size_t k = field->place =
            by_name ? places[f] : pla_place_by_order(encoding, f, columns->count, &past_label);
        if (k == PLA_NONE &&
            (pla_makes_features(field) || (field->kind == PLA_THE_ID && !reader->selection.id)))
            PLA_DIE_HERE(reader, "the encoding needs a column named \"%s\", but the names are %s",
                         PLA_SHOW_STRING(field->name), PLA_SHOW_NAMES(header));
        if (pla_makes_features(field)) {
            encoding->field_at[k] = field;
            columns->roles[k] = field->kind == PLA_NUMBERS ? PLA_FEATURE : PLA_EXCLUDED;
        }
        if (field->kind == PLA_TEXT)
            allow_text(&reader->dialect);
        columns->label = field->kind == PLA_THE_LABEL ? k : columns->label;
        columns->weight = field->kind == PLA_THE_WEIGHT ? k : columns->weight;
        columns->id = field->kind == PLA_THE_ID && !reader->selection.id ? k : columns->id;
    }
    free(places);
    pla_list_features(columns);
    /* Files may order their columns differently, so the reader must not keep and compare names. */
    if (!reader->schema.history)
        reader->schema.history =
            pla_string_of(pla_span_of(reader->dialect.history ? reader->dialect.history : ""));
}
