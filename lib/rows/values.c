/* Features that the vector converter passed over, and labels. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/number.h"
#include "rows/reading.h"

/* As 1,234 or 1.234 might. */
static bool might_group_thousands(struct pla_span number, char mark)
{
    if (number.bytes[0] == '-' || number.bytes[0] == '+')
        number = pla_after(number, 1);
    return number.size >= 5 && number.size <= 7 && number.bytes[number.size - 4] == mark &&
           number.bytes[0] != '0' && !pla_holds(number, 'e') && !pla_holds(number, 'E');
}

/* Either mark will do, but among numbers with the other one, 1,234 is not safely a fraction. */
static bool check_mark(struct pla_reader *reader, struct pla_span number, size_t column)
{
    struct pla_reading *const state = reader->state;
    const char mark = (char)(pla_holds(number, '.') ? '.' : pla_holds(number, ',') ? ',' : '\0');
    if (!mark || mark == state->mark)
        return true;
    const bool doubtful = might_group_thousands(number, mark);
    if (!state->mark) {
        state->mark = mark;
        state->marked_line = state->line;
        state->doubtful = doubtful ? pla_string_of(number) : NULL;
        return true;
    }
    if (doubtful)
        return PLA_REFUSE(reader,
                          "column %zu: cannot tell whether \"%s\" is a fraction or has its "
                          "thousands grouped; save the numbers without grouping, and with one "
                          "decimal mark",
                          column, PLA_SHOW(number));
    return !state->doubtful ||
           PLA_REFUSE(reader,
                      "column %zu: \"%s\" has another decimal mark than \"%s\" on line %" PRIu64
                      ", which may have its thousands grouped; save the numbers without grouping, "
                      "and with one decimal mark",
                      column, PLA_SHOW(number), state->doubtful, state->marked_line);
}

bool pla_take_feature(struct pla_reader *reader, const struct pla_cut *cut, size_t k, size_t column,
                      const char *advice)
{
    const struct pla_span cell = pla_cut_cell(cut, k);
    double value;
    if (!pla_cell_number(cell, &value) || !isfinite(value))
        return cut->careful && pla_fail_number(&reader->fault, reader->file, reader->state->line,
                                               column, cell, advice);
    if (cut->values)
        cut->values[k] = value;
    const struct pla_span number = pla_bare(cell);
    reader->state->padded |= number.size < cell.size && !reader->form.sparse;
    return check_mark(reader, number, column);
}

void pla_spell_number(struct pla_reading *state, struct pla_span cell)
{
    cell = pla_bare(cell);
    (void)state->kernels->respell(state->spelled.bytes + state->spelled.size, cell, '\t');
    state->spelled.size += cell.size;
}

bool pla_refuse_bias(struct pla_reader *reader, const char *found)
{
    char bias[PLA_NUMBER_ROOM];
    *pla_print_number(bias, reader->request.model->bias) = '\0';
    const bool usual = reader->request.model->bias == 1;
    reader->state->misfit = true;
    return PLA_REFUSE(reader,
                      "the row begins with \"%s\", not with the model's bias of %s; pass the rows "
                      "through plaaug%s%s first, or state another in the model with \"# bias:\"",
                      found, bias, usual ? "" : " -b ", usual ? "" : bias);
}

static bool refuse_unknown_label(struct pla_reader *reader, const char *label, size_t column)
{
    const bool guessed = reader->request.labelling == PLA_MAYBE_CLASSES && !reader->form.sparse;
    reader->state->misfit = guessed;
    return PLA_REFUSE(
        reader, "column %zu: the label \"%s\" is not one of %s (%s)%s", column,
        PLA_SHOW_STRING(label), reader->request.labels ? "--labels" : "the model's",
        PLA_SHOW_LABELS(&reader->form.labels),
        reader->request.labelling != PLA_MAYBE_CLASSES ? ""
        : !guessed
            ? "; write \"?\" where it is unknown"
            : "; write \"?\" where it is unknown; if these rows have no labels, they have a column "
              "too many, or have been through plaaug once more than the model's rows");
}

static bool refuse_third_label(struct pla_reader *reader, const char *label)
{
    const struct pla_place *const seen = reader->state->first_seen;
    char *const *const names = reader->form.labels.names.items;
    return PLA_REFUSE(reader,
                      "a third label, \"%s\", after \"%s\" (%s:%" PRIu64 ") and \"%s\" (%s:%" PRIu64
                      "); correct it, choose the label's column with -l, or let platrain or "
                      "plapocket learn several classes with -m",
                      PLA_SHOW_STRING(label), PLA_SHOW_STRING(names[0]),
                      PLA_SHOW_STRING(seen[0].file), seen[0].line, PLA_SHOW_STRING(names[1]),
                      PLA_SHOW_STRING(seen[1].file), seen[1].line);
}

static bool find_class(struct pla_reader *reader, size_t column, size_t *class)
{
    struct pla_reading *const state = reader->state;
    struct pla_labels *const labels = &reader->form.labels;
    const char *const label = pla_label_of(&state->label_text, pla_text_span(&state->content));
    *class = pla_labels_find(labels, label);
    if (*class != SIZE_MAX)
        return true;
    *class = labels->names.count;
    if (state->closed_labels)
        return refuse_unknown_label(reader, label, column);
    if (strcmp(label, "NA") == 0 && !reader->request.one_label)
        return PLA_REFUSE(reader,
                          "column %zu: the label \"NA\" may be a missing value; leave out such "
                          "rows, or if it is a class, name all the classes with --labels",
                          column);
    if (*class == 2 && !reader->request.multiclass)
        return refuse_third_label(reader, label);
    if (*class == PLA_MOST_CLASSES)
        return PLA_REFUSE(reader,
                          "column %zu: \"%s\" passes the limit of 4096 classes; if this is not the "
                          "label's column, choose that with -l",
                          column, PLA_SHOW_STRING(label));
    if (*class < 2)
        state->first_seen[*class] = (struct pla_place){reader->file, state->line};
    pla_labels_add(labels, label);
    return true;
}

/* Spells the label anew. Returns whether that is the part of the cell that `*part_at` locates. */
static bool respell_label(struct pla_reader *reader, struct pla_span cell, struct pla_note *note,
                          size_t *part_at)
{
    struct pla_reading *const state = reader->state;
    const size_t from = state->spelled.size;
    const bool grouped = reader->separator == ',' && pla_holds(cell, ',') &&
                         might_group_thousands(pla_bare(cell), ',');
    if (pla_kind_of(cell) == PLA_NUMBER && !grouped)
        pla_spell_number(state, cell);
    else
        pla_put_quoted(&state->spelled, pla_text_span(&state->content));
    note->label = pla_after(pla_text_span(&state->spelled), from);
    const struct pla_span part =
        note->label.size == pla_bare(cell).size ? pla_bare(cell) : pla_trim(cell);
    *part_at = (size_t)(part.bytes - cell.bytes) << 8 | part.size;
    return pla_same(part, note->label);
}

/* Reads the label in full, and says whether its spelling may be remembered as `*meaning`. */
static bool interpret_label(struct pla_reader *reader, struct pla_span cell, size_t column,
                            struct pla_note *note, size_t *meaning, bool *memorable)
{
    struct pla_reading *const state = reader->state;
    const enum pla_labelling labelling = reader->request.labelling;
    state->content.size = 0;
    pla_put_unquoted(&state->content, cell);
    const struct pla_span content = pla_text_span(&state->content);
    const enum pla_cell_kind kind = pla_kind_of(cell);
    const bool unknown = pla_same(content, pla_span_of("?"));
    double value = 0;
    /* "NA" may be a region, which only a learner has to settle. */
    if (kind == PLA_EMPTY || (pla_cell_number(cell, &value) && !isfinite(value)) ||
        (kind == PLA_MISSING && (unknown ? labelling == PLA_CLASSES : !pla_among(content, "NA"))))
        return pla_fail_number(&reader->fault, reader->file, state->line, column, cell, "");
    if (state->layout.doubtful_header &&
        pla_same(content, pla_span_of(state->layout.header.items[column - 1])))
        return pla_fail_at(&reader->fault, reader->file, state->layout.doubtful_header,
                           "this line has a row's label, \"%s\", but its features are not numbers; "
                           "correct them, or say --header yes if it names the columns",
                           PLA_SHOW(content));
    if (reader->form.sparse && pla_holds(cell, ',') && pla_is_digit(cell.bytes[0]) &&
        (kind != PLA_NUMBER || value != floor(value)))
        return PLA_REFUSE(reader, "\"%s\" is a list of labels, and a row can have only one",
                          PLA_SHOW(cell));
    if (labelling == PLA_LABEL_TEXT) {
        *memorable &= respell_label(reader, cell, note, meaning);
        return true;
    }
    return unknown || find_class(reader, column, meaning);
}

static struct pla_spelling *slot_for(struct pla_reading *state, struct pla_span cell)
{
    const unsigned unused = cell.size < 8 ? 8 * (8 - (unsigned)cell.size) : 0;
    const uint64_t head = pla_load_word(cell.bytes) << unused;
    const uint64_t tail = pla_load_word(cell.bytes + cell.size - 8) >> unused;
    const uint64_t hash = (head ^ head >> 29 ^ tail * 3) * UINT64_C(0x9e3779b97f4a7c15);
    return &state->spellings[(hash >> 32) * PLA_SPELLINGS >> 32];
}

bool pla_take_label(struct pla_reader *reader, struct pla_span cell, size_t column, bool is_number,
                    bool careful, struct pla_note *note)
{
    struct pla_reading *const state = reader->state;
    const bool passed_on = reader->request.labelling == PLA_LABEL_TEXT;
    if (passed_on && is_number && state->mark != ',') {
        note->label = cell;
        return true;
    }
    bool memorable = cell.size > 0 && cell.size <= PLA_LONGEST_SPELLING;
    struct pla_spelling *const slot = memorable ? slot_for(state, cell) : NULL;
    size_t meaning = 0;
    if (slot && slot->size == cell.size && memcmp(slot->bytes, cell.bytes, cell.size) == 0) {
        meaning = slot->meaning;
        if (passed_on)
            note->label = (struct pla_span){cell.bytes + (meaning >> 8), meaning & 0xff};
    } else {
        const bool plain = pla_is_plain(cell);
        if ((!plain && !careful) ||
            !interpret_label(reader, cell, column, note, &meaning, &memorable))
            return false;
        if (slot && memorable && plain) {
            *slot = (struct pla_spelling){.size = (uint8_t)cell.size, .meaning = (uint16_t)meaning};
            memcpy(slot->bytes, cell.bytes, cell.size);
        }
    }
    if (!passed_on)
        state->classes[state->rows] = (uint16_t)meaning;
    return true;
}
