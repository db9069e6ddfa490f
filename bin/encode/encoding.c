/* The features that an encoding makes, and its file, which plaencode(1) describes. */
#include <math.h>

#include "encode/encoding.h"

#define VERSION "1"
#define SEPARATOR_NAMES "comma|semicolon|tab|blanks"
static const char separators[] = ",;\t ";

struct pla_field *pla_add_field(struct pla_encoding *encoding, struct pla_span name,
                                enum pla_field_kind kind)
{
    PLA_RESERVE(encoding->fields, encoding->room, encoding->count + 1);
    struct pla_field *const field = &encoding->fields[encoding->count++];
    *field = (struct pla_field){.name = pla_string_of(name), .kind = kind};
    struct pla_text text = {0};
    pla_put_string(&text, field->name);
    if (name.size)
        pla_add_word(&encoding->names, pla_padded_span(&text));
    free(text.bytes);
    return field;
}

void pla_add_level(struct pla_field *field, struct pla_span level)
{
    struct pla_text text = {0};
    if (field->kind == PLA_CATEGORY)
        pla_add_word(&field->keys, pla_level_key(&text, level));
    text.size = 0;
    pla_put(&text, level);
    pla_add_word(&field->levels, pla_padded_span(&text));
    free(text.bytes);
}

void pla_number_features(struct pla_encoding *encoding)
{
    encoding->width = 0;
    for (size_t f = 0; f < encoding->count; f++) {
        struct pla_field *const field = &encoding->fields[f];
        field->first = encoding->width;
        encoding->width +=
            field->kind == PLA_NUMBERS ? 1 + (size_t)field->flagged : field->levels.count;
    }
}

void pla_name_features(struct pla_names *names, const struct pla_encoding *encoding)
{
    struct pla_text name = {0};
    for (size_t f = 0; f < encoding->count; f++) {
        const struct pla_field *const field = &encoding->fields[f];
        name.size = 0;
        if (*field->name)
            pla_put_string(&name, field->name);
        else
            pla_put_format(&name, "c%zu", f + 1);
        if (field->kind == PLA_NUMBERS)
            pla_names_add(names, pla_text_span(&name));
        pla_put_char(&name, '=');
        const size_t stem = name.size;
        for (size_t k = 0; k < field->levels.count + field->flagged; k++) {
            name.size = stem;
            pla_put(&name, field->flagged ? pla_span_of("?") : pla_word(&field->levels, k));
            pla_names_add(names, pla_text_span(&name));
        }
    }
    free(name.bytes);
}

void pla_put_encoding(struct pla_text *text, const struct pla_encoding *encoding)
{
    const size_t separator = (size_t)(strchr(separators, encoding->separator) - separators);
    pla_put_format(text, "# encoding: " VERSION "\n%s %s\n", encoding->sparse ? "sparse" : "dense",
                   PLA_SHOW(pla_choice_at(SEPARATOR_NAMES, separator)));
    for (size_t f = 0; f < encoding->count; f++) {
        const struct pla_field *const field = &encoding->fields[f];
        pla_put(text, pla_choice_at(PLA_FIELD_KINDS, field->kind));
        pla_put_char(text, ' ');
        pla_put_quoted(text, pla_span_of(field->name));
        if (field->kind == PLA_NUMBERS) {
            pla_put_char(text, ' ');
            pla_put_number(text, field->mean);
        }
        pla_put_string(text, field->flagged ? " flagged\n" : "\n");
        for (size_t k = 0; k < field->levels.count; k++) {
            pla_put_string(text, "\t= ");
            pla_put_quoted(text, pla_word(&field->levels, k));
            pla_put_char(text, '\n');
        }
    }
    pla_put_string(text, "end\n");
}

static size_t find_choice(const char *choices, const char *word)
{
    for (size_t place = 0; pla_choice_at(choices, place).size; place++)
        if (pla_same(pla_choice_at(choices, place), pla_span_of(word)))
            return place;
    return PLA_NONE;
}

/* Each of these takes the words of one line, and returns false if they do not fit. */

static bool take_layout(struct pla_encoding *encoding, const struct pla_names *words)
{
    const size_t sparse = find_choice("dense|sparse", words->items[0]),
                 separator = find_choice(SEPARATOR_NAMES, words->items[1]);
    if (words->count != 2 || sparse == PLA_NONE || separator == PLA_NONE)
        return false;
    encoding->sparse = sparse;
    encoding->separator = separators[separator];
    return true;
}

static bool take_level(struct pla_encoding *encoding, const struct pla_names *words)
{
    if (!encoding->count || words->count != 2)
        return false;
    struct pla_field *const field = &encoding->fields[encoding->count - 1];
    pla_add_level(field, pla_span_of(words->items[1]));
    return field->kind == PLA_CATEGORY || field->kind == PLA_TEXT;
}

static bool take_field(struct pla_encoding *encoding, const struct pla_names *words)
{
    const size_t kind = find_choice(PLA_FIELD_KINDS, words->items[0]);
    if (kind == PLA_NONE)
        return false;
    struct pla_field *const field =
        pla_add_field(encoding, pla_span_of(words->items[1]), (enum pla_field_kind)kind);
    if (kind != PLA_NUMBERS)
        return words->count == 2;
    field->flagged = words->count == 4 && strcmp(words->items[3], "flagged") == 0;
    return words->count == 3 + (size_t)field->flagged &&
           pla_parse_number(pla_span_of(words->items[2]), '.', &field->mean) &&
           isfinite(field->mean);
}

static bool take_line(struct pla_encoding *encoding, struct pla_span line)
{
    struct pla_names words = {0};
    pla_names_parse(&words, line, PLA_BLANKS);
    const bool fits = words.count >= 2 && (!encoding->separator     ? take_layout
                                           : pla_begins(line, "= ") ? take_level
                                                                    : take_field)(encoding, &words);
    pla_names_free(&words);
    return fits;
}

void pla_restore_encoding(struct pla_encoding *encoding, const char *path)
{
    struct pla_input input = {0};
    struct pla_span version;
    uint64_t lines = 0;
    bool ended = false;
    pla_declare_input(path);
    pla_input_open(&input, path);
    for (size_t at = 0; at < pla_input_lines(&input).size || pla_input_more(&input);) {
        struct pla_span line = pla_after(pla_input_lines(&input), at);
        line.size = (size_t)((const char *)memchr(line.bytes, '\n', line.size) - line.bytes);
        at += line.size + 1;
        line = pla_trim(line);
        if (++lines == 1 && !pla_comment_value(line, "encoding", &version))
            pla_die_at(path, 1, "this is not an encoding, which plaencode --save writes");
        if (lines == 1 && !pla_among(version, VERSION))
            pla_die_at(path, 1, "an encoding of format \"%s\" needs a later release of pla",
                       PLA_SHOW(version));
        if (!line.size || pla_begins(line, "#"))
            continue;
        if (ended || (!(ended = pla_among(line, "end")) && !take_line(encoding, line)))
            pla_die_at(path, lines, "\"%s\" does not belong in an encoding", PLA_SHOW(line));
    }
    pla_input_close(&input, lines);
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
