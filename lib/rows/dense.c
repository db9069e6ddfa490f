/* Rows with a cell for every column. */
#include <inttypes.h>

#include "rows/reading.h"

static const char *likely_cause(const struct pla_form *model, size_t fields, size_t weights)
{
    if (fields == weights)
        return model->biased ? "they lack the bias column that plaaug adds, or their labels"
                             : "they lack their labels";
    if (fields + 1 == weights && model->biased)
        return "they probably lack the bias column that plaaug adds, and any labels that are "
               "needed";
    if (fields == weights + 2)
        return model->biased ? "they may have been through plaaug twice, or have a column that -x "
                               "should leave out"
                             : "they may have been through plaaug, which the model's rows were not";
    return "give them the same -x, plascale, plaphi and plaaug as the model's rows had, with -u if "
           "they have no labels";
}

/* Rows as wide as the model have no label, where that is allowed. */
static bool fit_width(struct pla_reader *reader, size_t *features)
{
    struct pla_reading *const state = reader->state;
    const struct pla_request *const request = &reader->request;
    const size_t fields = *features + 1,
                 weights = request->model ? pla_dense_width(request->model) : 0;
    if (request->labelling == PLA_UNLABELLED ||
        (request->labelling == PLA_MAYBE_CLASSES && fields == weights &&
         !request->selection.label.count && !state->layout.labelled)) {
        if (request->selection.label.count) {
            memset(state->layout.roles, PLA_EXCLUDED, state->layout.cells);
            state->layout.row_like_title = true; /* for all we know, with one column read */
            *features = 0;
        }
        state->layout.roles[state->label] = PLA_FEATURE;
        state->label = SIZE_MAX;
        ++*features;
    }
    state->adds_bias =
        request->add_bias && request->model->biased && fields == weights && *features;
    *features += state->adds_bias;
    if (request->model && *features != weights)
        return PLA_REFUSE(reader, "the rows have %zu columns and the model has %zu weights; %s",
                          fields, weights, likely_cause(request->model, fields, weights));
    if (reader->state->formed && *features != reader->form.width)
        return PLA_REFUSE(reader,
                          "the rows have %zu features, but those of the files before had %zu",
                          *features, reader->form.width);
    return *features || request->featureless ||
           PLA_REFUSE(reader, "the row has one column, and needs at least a feature and a label; "
                              "columns are separated by blanks, tabs, commas or semicolons");
}

static bool fit_names(struct pla_reader *reader, const struct pla_names *names,
                      const struct pla_names *known, const char *owner)
{
    const size_t k = pla_names_differ(names, known);
    if (k == SIZE_MAX)
        return true;
    const bool lacks_bias = k == 0 && strcmp(known->items[0], "bias") == 0;
    return PLA_REFUSE(reader, "the columns differ: \"%s\" stands where %s \"%s\"; %s",
                      PLA_SHOW_STRING(names->items[k]), owner, PLA_SHOW_STRING(known->items[k]),
                      lacks_bias ? "pass the rows through plaaug first"
                      : pla_begins(pla_span_of(known->items[k]), "rbf1_")
                          ? "give plaphi the same options, and -u only if the rows have no labels"
                          : "put them in the same order, with the same names");
}

static bool take_names(struct pla_reader *reader)
{
    const struct pla_layout *const layout = &reader->state->layout;
    const struct pla_form *const model = reader->request.model;
    struct pla_names names = {0};
    if (reader->state->adds_bias && layout->header.count)
        pla_names_add(&names, pla_span_of("bias"));
    for (size_t k = 0; k < layout->header.count; k++)
        if (layout->roles[k] == PLA_FEATURE)
            pla_names_add(&names, pla_span_of(layout->header.items[k]));
    const bool fits = (!model || fit_names(reader, &names, &model->names, "the model has")) &&
                      fit_names(reader, &names, &reader->form.names, "an earlier file has");
    if (!reader->form.names.count && !reader->label_name) {
        pla_names_copy(&reader->form.names, names.count || !model ? &names : &model->names);
        if (layout->header.count && reader->state->label != SIZE_MAX)
            reader->label_name =
                pla_string_of(pla_span_of(layout->header.items[reader->state->label]));
    }
    pla_names_free(&names);
    return fits;
}

bool pla_begin_dense(struct pla_reader *reader)
{
    struct pla_reading *const state = reader->state;
    const struct pla_layout *const layout = &state->layout;
    size_t features = 0;
    for (size_t k = 0; k < layout->cells; k++) {
        features += layout->roles[k] == PLA_FEATURE;
        if (layout->roles[k] == PLA_LABEL)
            state->label = k;
    }
    if (!fit_width(reader, &features) || !take_names(reader))
        return false;
    reader->form.width = features;
    reader->label_is_told =
        state->label != SIZE_MAX && (layout->labelled || reader->request.selection.label.count);
    for (size_t k = 0; k < layout->cells; k++) {
        if (layout->roles[k] != PLA_FEATURE)
            continue;
        if (k == 0 || layout->roles[k - 1] != PLA_FEATURE) {
            PLA_RESERVE(state->runs, state->runs_room, state->run_count + 1);
            state->runs[state->run_count++].first = k;
        }
        state->runs[state->run_count - 1].last = k;
    }
    state->skimmable = reader->request.spelled && features && features == state->label &&
                       features + 1 == layout->cells && !layout->row_like_title;
    return true;
}

/* Cells past the width must be empty. */
static bool fit_count(struct pla_reader *reader, const struct pla_cut *cut)
{
    const struct pla_layout *const layout = &reader->state->layout;
    size_t filled = cut->count;
    while (filled > layout->cells && !pla_bare(pla_cut_cell(cut, filled - 1)).size)
        filled--;
    if (filled == layout->cells)
        return true;
    return cut->careful &&
           PLA_REFUSE(reader, "the row has %zu column%s, but line %" PRIu64 " has %zu: \"%s\"; %s",
                      filled, filled == 1 ? "" : "s", layout->first_line, layout->cells,
                      PLA_SHOW(pla_cut_cells(cut, 0, filled - 1)),
                      filled < layout->cells
                          ? "look for a missing cell or another separator"
                          : "look for a stray separator, or a label that needs quotes");
}

static const char *advice_for(const struct pla_reader *reader, size_t k)
{
    const struct pla_reading *const state = reader->state;
    if (reader->request.model && state->label == SIZE_MAX && k + 1 == state->layout.cells)
        return "if it is a label, the rows lack the bias column that plaaug adds";
    if (state->line == state->layout.first_line)
        return PLA_FIRST_ROW_ADVICE;
    if (k == 0 && !state->layout.header.count)
        return "correct it, or leave the column out with -x; if this line is the header, it must "
               "come first";
    return "correct it, or leave the column out with -x";
}

static void spell_features(struct pla_reader *reader, const struct pla_cut *cut, bool regular,
                           struct pla_note *note)
{
    struct pla_reading *const state = reader->state;
    struct pla_text *const spelled = &state->spelled;
    const char separator = (char)(reader->separator == PLA_BLANKS ? '\t' : reader->separator);
    const size_t from = spelled->size;
    for (size_t r = 0; r < state->run_count; r++) {
        const struct pla_range *const run = &state->runs[r];
        const struct pla_span all = pla_cut_cells(cut, run->first, run->last);
        if (regular && state->kernels->respell(spelled->bytes + spelled->size, all, separator)) {
            spelled->size += all.size;
            spelled->bytes[spelled->size++] = ' ';
            continue;
        }
        for (size_t k = run->first; k <= run->last; k++) {
            pla_spell_number(state, pla_cut_cell(cut, k));
            spelled->bytes[spelled->size++] = ' ';
        }
    }
    note->features =
        (struct pla_span){spelled->bytes + from, spelled->size - from - !!state->run_count};
}

bool pla_take_dense(struct pla_reader *reader, const struct pla_cut *cut, struct pla_note *note)
{
    struct pla_reading *const state = reader->state;
    const struct pla_form *const model = reader->request.model;
    const size_t cells = state->layout.cells;
    if (cut->count != cells && !fit_count(reader, cut))
        return false;

    bool regular = !cut->careful && !cut->bared, numeric_label = !cut->bared;
    for (const uint32_t *miss = cut->misses; *miss < cut->first + cells; miss++) {
        const size_t k = *miss - cut->first;
        if (k == state->label) {
            numeric_label = false;
        } else if (state->layout.roles[k] == PLA_FEATURE) {
            regular = false;
            if (!pla_take_feature(reader, cut, k, k + 1, advice_for(reader, k)))
                return false;
        } else if (!cut->careful && !pla_is_plain(pla_cut_cell(cut, k))) {
            return false;
        }
    }
    if (model && model->biased && !state->adds_bias &&
        cut->values[state->runs[0].first] != model->bias)
        return pla_refuse_bias(reader, PLA_SHOW(pla_cut_cell(cut, state->runs[0].first)));
    note->row = pla_cut_cells(cut, 0, cells - 1);
    if (state->label != SIZE_MAX &&
        !pla_take_label(reader, pla_cut_cell(cut, state->label), state->label + 1, numeric_label,
                        cut->careful, note))
        return false;

    if (reader->request.spelled) {
        spell_features(reader, cut, regular, note);
        return true;
    }
    PLA_RESERVE(state->values, state->values_room, state->size + cells + 1);
    if (model && state->adds_bias)
        state->values[state->size++] = model->bias;
    for (const struct pla_range *run = state->runs; run < state->runs + state->run_count; run++) {
        const size_t size = run->last - run->first + 1;
        memcpy(state->values + state->size, cut->values + run->first, size * sizeof(double));
        state->size += size;
    }
    return true;
}

bool pla_skim_dense(struct pla_reader *reader, struct pla_span line, struct pla_note *note)
{
    struct pla_reading *const state = reader->state;
    const bool blanks = reader->separator == PLA_BLANKS;
    const struct pla_skimmed found = state->skim(line, reader->separator, state->mark == '.');
    const struct pla_span label = pla_after(line, found.last);
    if (found.numbers != state->label ||
        (blanks && !found.last_is_number && pla_holds(label, '\t')) ||
        !pla_take_label(reader, label, state->label + 1, found.last_is_number, false, note))
        return false;
    note->row = line;
    note->features = (struct pla_span){line.bytes, found.last - 1};
    if (!blanks) {
        char *const spelled = state->spelled.bytes + state->spelled.size;
        (void)state->kernels->respell(spelled, note->features, reader->separator);
        note->features.bytes = spelled;
        state->spelled.size += note->features.size;
    }
    return true;
}
