/* An encoding's file, which plaencode(1) describes. */
#include <math.h>

#include "comments.h"
#include "encode/encoding.h"
#include "files.h"
#include "filter/filter.h"
#include "messages.h"

#define ORDER_NAMES "day-first|month-first"

/* The lines after a field's own, which are indented. */
static void put_details(struct pla_text *text, const struct pla_field *field)
{
    if (field->kind == PLA_NUMBERS) {
        pla_put_char(text, ' ');
        pla_put_number(text, field->mean);
    }
    pla_put_string(text, field->flagged ? " flagged\n" : "\n");
    if (field->unit) {
        pla_put_string(text, "\tunit ");
        pla_put_quoted(text, pla_span_of(field->unit));
        pla_put_format(text, " %c\n", field->mark);
    }
    if (field->rows > 0)
        pla_put_format(text, "\trows %.0f %.0f\n", field->rows, field->rare);
    for (size_t k = 0; k < field->cut_count; k++) {
        pla_put_string(text, "\t> ");
        pla_put_number(text, field->cuts[k]);
        pla_put_char(text, '\n');
    }
    for (size_t k = 0; k < field->levels.count; k++) {
        pla_put_string(text, "\t= ");
        pla_put_quoted(text, pla_word(&field->levels, k));
        pla_put_char(text, '\n');
    }
}

void pla_put_encoding(struct pla_text *text, struct pla_encoding *encoding)
{
    pla_put_format(text, "# encoding: %u\n%s %s%s\n", encoding->format,
                   encoding->sparse ? "sparse" : "dense", pla_separator_name(encoding->separator),
                   encoding->has_decimal_comma ? " decimal-comma" : "");
    for (size_t f = 0; f < encoding->count; f++) {
        const struct pla_field *const field = &encoding->fields[f];
        pla_put(text, pla_choice_at(PLA_FIELD_KINDS, field->kind));
        pla_put_char(text, ' ');
        pla_put_quoted(text, pla_span_of(field->name));
        if (field->kind == PLA_DATES)
            pla_put_format(text, " %s %d",
                           PLA_SHOW(pla_choice_at(ORDER_NAMES, field->calendar.month_first)),
                           field->calendar.first_year);
        put_details(text, field);
        for (size_t p = 0; field->parts && p < PLA_DATE_PARTS; p++) {
            if (field->parts[p].kind == PLA_UNUSED)
                continue;
            pla_put_format(text, "part %s", PLA_SHOW(pla_choice_at(PLA_PART_NAMES, p)));
            put_details(text, &field->parts[p]);
        }
    }
    pla_put_string(text, "end\n");
    encoding->digest = pla_digest(pla_text_span(text));
}

static bool take_number(const struct pla_names *words, size_t k, double *value)
{
    return k < words->count && pla_parse_number(pla_span_of(words->items[k]), '.', value) &&
           isfinite(*value);
}

/* Each of these takes the words of one line, and returns false if they do not fit. */

static bool take_layout(struct pla_encoding *encoding, const struct pla_names *words)
{
    const size_t sparse = pla_find_choice("dense|sparse", words->items[0]);
    encoding->sparse = sparse == 1;
    encoding->separator = pla_separator_named(words->items[1]);
    encoding->has_decimal_comma = strcmp(words->items[words->count - 1], "decimal-comma") == 0;
    return words->count == 2 + (size_t)encoding->has_decimal_comma && sparse != PLA_NONE &&
           encoding->separator;
}

static bool take_detail(struct pla_field *field, const struct pla_names *words)
{
    const char *const key = words->items[0];
    double cut;
    if (strcmp(key, "=") == 0) {
        pla_add_level(field, pla_span_of(words->items[1]));
        return words->count == 2 && (field->kind == PLA_CATEGORY || field->kind == PLA_TEXT);
    }
    if (strcmp(key, "rows") == 0)
        return take_number(words, 1, &field->rows) && take_number(words, 2, &field->rare) &&
               field->rare >= 0 && field->rare <= field->rows;
    if (field->kind != PLA_NUMBERS)
        return false;
    if (strcmp(key, "unit") == 0) {
        field->unit = pla_string_of(pla_span_of(words->items[1]));
        field->mark = *words->items[words->count - 1];
        return words->count == 3;
    }
    if (!take_number(words, 1, &cut) ||
        (field->cut_count && cut <= field->cuts[field->cut_count - 1]))
        return false;
    pla_add_cut(field, cut);
    return true;
}

/* Sets *latest to the field or part that the line begins. */
static bool take_field(struct pla_encoding *encoding, const struct pla_names *words,
                       struct pla_field **latest)
{
    const size_t kind = pla_find_choice(PLA_FIELD_KINDS, words->items[0]);
    const size_t part = pla_find_choice(PLA_PART_NAMES, words->items[1]);
    if (kind != PLA_NONE)
        *latest = pla_add_field(encoding, pla_span_of(words->items[1]), (enum pla_field_kind)kind);
    else if (strcmp(words->items[0], "part") == 0 && part != PLA_NONE && encoding->count &&
             encoding->fields[encoding->count - 1].kind == PLA_DATES)
        *latest = pla_add_part(&encoding->fields[encoding->count - 1], (enum pla_date_part)part);
    else
        return false;
    struct pla_field *const field = *latest;
    double year;
    if (field->kind == PLA_DATES) {
        if (words->count != 4 || !take_number(words, 3, &year) || year < 0 || year > 3000)
            return false;
        const size_t order = pla_find_choice(ORDER_NAMES, words->items[2]);
        field->calendar = (struct pla_calendar){order == 1, (int)year};
        return order != PLA_NONE;
    }
    if (field->kind != PLA_NUMBERS)
        return words->count == 2;
    field->flagged = words->count == 4 && strcmp(words->items[3], "flagged") == 0;
    return words->count == 3 + (size_t)field->flagged && take_number(words, 2, &field->mean);
}

/* Adds the line to `text` as it was first written, so that an editor cannot change the digest. */
static bool take_line(struct pla_encoding *encoding, struct pla_span line, struct pla_text *text,
                      struct pla_field **latest)
{
    struct pla_names words = {};
    pla_names_parse(&words, line, PLA_BLANKS);
    const bool is_detail =
        *latest && words.count && pla_among(pla_span_of(words.items[0]), "= > unit rows");
    pla_put_format(text, "%s%.*s\n", is_detail ? "\t" : "", (int)line.size, line.bytes);
    const bool fits = words.count >= 2 && (!encoding->separator ? take_layout(encoding, &words)
                                           : is_detail ? take_detail(*latest, &words)
                                                       : take_field(encoding, &words, latest));
    pla_names_free(&words);
    return fits;
}

static void take_format(struct pla_encoding *encoding, const char *path, struct pla_span line)
{
    struct pla_span format;
    if (!pla_comment_value(line, "encoding", &format))
        pla_die_at(path, 1, "this is not an encoding, which plaencode --save writes");
    if (!pla_among(format, "1 2"))
        pla_die_at(path, 1, "an encoding of format \"%s\" needs a later release of pla",
                   PLA_SHOW(format));
    encoding->format = (unsigned)(*format.bytes - '0');
}

void pla_restore_encoding(struct pla_encoding *encoding, const char *path)
{
    struct pla_input input = {};
    struct pla_text text = {};
    struct pla_field *latest = nullptr;
    bool ended = false;
    pla_declare_input(path);
    pla_input_open(&input, path);
    for (struct pla_span line; pla_next_line(&input, &line);) {
        line = pla_trim(line);
        if (input.line == 1) {
            take_format(encoding, path, line);
            pla_put_format(&text, "# encoding: %u\n", encoding->format);
        }
        if (!line.size || pla_begins(line, "#"))
            continue;
        const bool is_end = pla_among(line, "end");
        if (ended || (!is_end && !take_line(encoding, line, &text, &latest)))
            pla_die_at(path, input.line, "\"%s\" does not belong in an encoding", PLA_SHOW(line));
        ended = is_end;
    }
    pla_input_close(&input, input.line);
    pla_put_string(&text, "end\n");
    encoding->digest = pla_digest(pla_text_span(&text));
    free(text.bytes);
    pla_number_features(encoding);
    size_t labels = 0;
    for (size_t f = 0; f < encoding->count; f++)
        labels += encoding->fields[f].kind == PLA_THE_LABEL;
    if (ended && labels != 1)
        pla_die("%s: an encoding has one label, and this has %zu", PLA_SHOW_STRING(path), labels);
    if (!ended || !encoding->width)
        pla_die("%s: the encoding is empty or cut short; make it again with --save",
                PLA_SHOW_STRING(path));
}
