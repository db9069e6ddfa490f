/* The fields of an encoding, and the features that they make. */
#include "encode/encoding.h"

#include <stdio.h>

#include "encode/words.h"
#include "labels.h"

struct pla_field *pla_add_field(struct pla_encoding *encoding, struct pla_span name,
                                enum pla_field_kind kind)
{
    PLA_RESERVE(encoding->fields, encoding->room, encoding->count + 1);
    struct pla_field *const field = &encoding->fields[encoding->count++];
    *field = (struct pla_field){.name = pla_string_of(name), .kind = kind};
    struct pla_text text = {};
    pla_put_string(&text, field->name);
    if (name.size)
        pla_add_word(&encoding->names, pla_padded_span(&text));
    free(text.bytes);
    return field;
}

struct pla_field *pla_add_part(struct pla_field *field, enum pla_date_part part)
{
    if (!field->parts) {
        field->parts = pla_allocate(PLA_DATE_PARTS, sizeof *field->parts);
        for (size_t p = 0; p < PLA_DATE_PARTS; p++)
            field->parts[p].kind = PLA_UNUSED;
    }
    field->parts[part].kind = part == PLA_YEAR ? PLA_NUMBERS : PLA_CATEGORY;
    return &field->parts[part];
}

void pla_add_level(struct pla_field *field, struct pla_span level)
{
    struct pla_text text = {};
    pla_put(&text, level);
    pla_add_word(&field->levels, pla_padded_span(&text));
    free(text.bytes);
}

void pla_add_cut(struct pla_field *field, double cut)
{
    PLA_RESERVE(field->cuts, field->cuts_room, field->cut_count + 1);
    field->cuts[field->cut_count++] = cut;
}

/* A number's key is its shortest spelling, so that 2.0 finds the level 2. Other cells have none. */
static struct pla_span number_key(struct pla_text *text, struct pla_span content)
{
    double value;
    text->size = 0;
    const bool is_number = pla_cell_number(content, &value) && isfinite(value);
    if (is_number && pla_holds(content, ','))
        pla_put_number(text, value + 0); /* -0 is 0 */
    else if (is_number)
        pla_label_of(text, pla_trim(content));
    return pla_padded_span(text);
}

/* Keys by spelling come first, since 0123 and 123 may both be levels. */
static void index_levels(struct pla_field *field)
{
    struct pla_text text = {};
    for (size_t k = 0, count = field->levels.count; k < 2 * count; k++) {
        const size_t level = k < count ? k : k - count;
        const struct pla_span key =
            (k < count ? pla_level_key : number_key)(&text, pla_word(&field->levels, level));
        if (!key.size || pla_look_up(&field->keys, key) != PLA_NONE)
            continue;
        PLA_RESERVE(field->level_of_key, field->keys_room, field->keys.count + 1);
        field->level_of_key[pla_add_word(&field->keys, key)] = (uint32_t)level;
    }
    free(text.bytes);
}

size_t pla_level_of(const struct pla_encoding *encoding, const struct pla_field *field,
                    struct pla_span content, struct pla_text *scratch)
{
    /* Most cells are spelled as their level is named. */
    const size_t level = pla_look_up(&field->levels, content);
    if (level != PLA_NONE)
        return level;
    /* In format 1, only these were gaps. */
    const bool is_gap = encoding->format > 1
                            ? pla_is_gap(content)
                            : !pla_trim(content).size ||
                                  pla_among(pla_trim(content), "? na n/a nan -nan null #n/a");
    size_t key =
        pla_look_up(&field->keys, pla_level_key(scratch, is_gap ? pla_span_of("?") : content));
    if (key == PLA_NONE)
        key = pla_look_up(&field->keys, number_key(scratch, content));
    return key == PLA_NONE ? PLA_NONE : field->level_of_key[key];
}

static void add_source(struct pla_encoding *encoding, struct pla_field *source)
{
    if (!pla_makes_features(source) || source->kind == PLA_DATES)
        return;
    if (source->kind == PLA_CATEGORY)
        index_levels(source);
    encoding->sources[encoding->source_count++] = source;
    source->first = encoding->width;
    encoding->width += source->kind == PLA_NUMBERS ? 1 + source->flagged + source->cut_count
                                                   : source->levels.count;
}

void pla_number_features(struct pla_encoding *encoding)
{
    encoding->sources = pla_allocate(PLA_DATE_PARTS * encoding->count, sizeof *encoding->sources);
    for (size_t f = 0; f < encoding->count; f++) {
        struct pla_field *const field = &encoding->fields[f];
        add_source(encoding, field);
        for (size_t p = 0; field->parts && p < PLA_DATE_PARTS; p++) {
            field->parts[p].date = field;
            add_source(encoding, &field->parts[p]);
        }
    }
}

void pla_name_features(struct pla_names *names, const struct pla_encoding *encoding)
{
    struct pla_text name = {};
    for (size_t s = 0; s < encoding->source_count; s++) {
        const struct pla_field *const source = encoding->sources[s];
        const struct pla_field *const field = source->date ? source->date : source;
        name.size = 0;
        if (*field->name)
            pla_put_string(&name, field->name);
        else
            pla_put_format(&name, "c%zu", (size_t)(field - encoding->fields) + 1);
        if (source->date)
            pla_put_format(
                &name, ":%s",
                PLA_SHOW(pla_choice_at(PLA_PART_NAMES, (size_t)(source - field->parts))));
        if (source->kind == PLA_NUMBERS)
            pla_names_add(names, pla_text_span(&name));
        const size_t stem = name.size;
        for (size_t k = 0; k < source->levels.count + source->flagged; k++, name.size = stem) {
            pla_put_char(&name, '=');
            pla_put(&name, source->flagged ? pla_span_of("?") : pla_word(&source->levels, k));
            pla_names_add(names, pla_text_span(&name));
        }
        for (size_t k = 0; k < source->cut_count; k++, name.size = stem) {
            pla_put_char(&name, '>');
            pla_put_number(&name, source->cuts[k]);
            pla_names_add(names, pla_text_span(&name));
        }
    }
    free(name.bytes);
}

const char *pla_show_field(char shown[PLA_MESSAGE_ROOM], const struct pla_field *field,
                           size_t column)
{
    snprintf(shown, PLA_MESSAGE_ROOM, "column %zu%s%s", column + 1, *field->name ? ", " : "",
             PLA_SHOW_STRING(field->name));
    return shown;
}
