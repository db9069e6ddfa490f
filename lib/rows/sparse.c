/* LIBSVM rows: a label, then index:value pairs. Index and value are cut as two cells. */
#include <math.h>

#include "base/number.h"
#include "rows/reading.h"

bool pla_begin_sparse(struct pla_reader *reader)
{
    struct pla_reading *const state = reader->state;
    const struct pla_selection *const selection = &reader->request.selection;
    if (selection->label.count && strcmp(selection->label.items[0], "1") != 0)
        return PLA_REFUSE(reader, "the label of a sparse row comes first; leave out -l");
    for (size_t i = 0; i < selection->excluded.count; i++) {
        PLA_RESERVE(state->runs, state->runs_room, state->run_count + 1);
        if (!pla_parse_range(selection->excluded.items[i], &state->runs[state->run_count++]))
            return PLA_REFUSE(reader, "sparse rows have no column named \"%s\"; give -x an index",
                              PLA_SHOW_STRING(selection->excluded.items[i]));
    }
    if (!state->formed && reader->request.model)
        pla_copy_indexes(&reader->form.indexes, reader->request.model);
    return true;
}

static bool before_colon(const struct pla_cut *cut, size_t k)
{
    return cut->text[cut->ends[k]] == ':';
}

static bool is_excluded(const struct pla_reading *state, uint32_t index)
{
    for (size_t i = 0; i < state->run_count; i++)
        if (index >= state->runs[i].first && index <= state->runs[i].last)
            return true;
    return false;
}

struct pairs {
    size_t first;  /* the cell of the first index */
    size_t fields; /* before it, to number columns in messages */
};

static size_t column_at(struct pairs pairs, size_t k)
{
    return pairs.fields + (k - pairs.first) / 2 + 1;
}

static bool refuse_pair(struct pla_reader *reader, const struct pla_cut *cut, struct pairs pairs,
                        size_t k)
{
    const size_t column = column_at(pairs, k);
    if (k + 1 == cut->count || !before_colon(cut, k))
        return PLA_REFUSE(reader,
                          "column %zu: \"%s\" is not index:value; sparse and dense rows cannot be "
                          "mixed",
                          column, PLA_SHOW(pla_cut_cell(cut, k)));
    const char *const pair = PLA_SHOW(pla_cut_cells(cut, k, k + 1));
    const double index = cut->values[k];
    if (index + reader->request.zero_based > PLA_GREATEST_INDEX)
        return PLA_REFUSE(reader,
                          "column %zu: the index of \"%s\" is over the limit of 67108864 (2^26); "
                          "renumber the features",
                          column, pair);
    if (index < 0 || index != (uint32_t)index)
        return PLA_REFUSE(reader, "column %zu: the index of \"%s\" is not a whole number from 0 up",
                          column, pair);
    return PLA_REFUSE(reader, "column %zu: \"%s\" is out of order; indexes must rise along a row",
                      column, pair);
}

/* Leaves the row's indexes and values after those gathered so far, and gives their number. */
static bool take_pairs(struct pla_reader *reader, const struct pla_cut *cut, struct pairs pairs,
                       size_t *count)
{
    struct pla_reading *const state = reader->state;
    PLA_RESERVE(state->values, state->values_room, state->size + cut->count);
    PLA_RESERVE(state->columns, state->columns_room, state->size + cut->count);
    double *const values = state->values + state->size;
    uint32_t *const indexes = state->columns + state->size;
    const struct pla_cut cells = *cut;
    const int64_t greatest = PLA_GREATEST_INDEX - reader->request.zero_based;
    int64_t previous = -1;
    size_t k = pairs.first, taken = 0;
    for (; k + 1 < cells.count; k += 2, taken++) {
        const double number = cells.values[k];
        const int64_t index = fabs(number) < 1e18 ? (int64_t)number : -1;
        if (!before_colon(&cells, k) || before_colon(&cells, k + 1) || index <= previous ||
            index > greatest || (double)index != number)
            break;
        previous = index;
        indexes[taken] = (uint32_t)index;
        values[taken] = cells.values[k + 1];
    }
    *count = taken;
    return k == cells.count || (cut->careful && refuse_pair(reader, cut, pairs, k));
}

static bool fit_index_zero(struct pla_reader *reader, const struct pla_cut *cut, size_t first,
                           size_t *count)
{
    const struct pla_request *const request = &reader->request;
    const bool has_pairs = first < cut->count;
    const bool has_zero = has_pairs && cut->values[first] == 0 && !request->zero_based;
    if (has_zero && request->zero_refusal)
        return PLA_REFUSE(reader, "the row has index 0, which is the bias; %s",
                          request->zero_refusal);
    if (!request->model)
        return true;
    if (request->add_bias && request->model->biased && !has_zero) {
        struct pla_reading *const state = reader->state;
        memmove(state->values + state->size + 1, state->values + state->size,
                *count * sizeof(double));
        memmove(state->columns + state->size + 1, state->columns + state->size,
                *count * sizeof(uint32_t));
        state->values[state->size] = request->model->bias;
        state->columns[state->size] = 0;
        ++*count;
        return true;
    }
    if (request->model->biased && !(has_zero && cut->values[first + 1] == request->model->bias))
        return pla_refuse_bias(reader,
                               has_pairs ? PLA_SHOW(pla_cut_cells(cut, first, first + 1)) : "");
    reader->state->misfit = has_zero && pla_first_index(request->model) == 1;
    return !reader->state->misfit ||
           PLA_REFUSE(reader, "the row has a bias at index 0 and the model has none; leave out "
                              "plaaug, as the model's rows did");
}

static void spell_pairs(struct pla_reader *reader, const struct pla_cut *cut, size_t first,
                        bool regular, struct pla_note *note)
{
    struct pla_reading *const state = reader->state;
    struct pla_text *const spelled = &state->spelled;
    char *const from = spelled->bytes + spelled->size;
    if (first == cut->count)
        return;
    const struct pla_span all = pla_cut_cells(cut, first, cut->count - 1);
    if (regular && !state->run_count && !reader->request.zero_based &&
        state->kernels->respell(from, all, '\t')) {
        spelled->size += all.size;
        note->features = (struct pla_span){from, all.size};
        return;
    }
    for (size_t k = first; k < cut->count; k += 2) {
        const uint32_t index = (uint32_t)cut->values[k];
        if (is_excluded(state, index))
            continue;
        if (spelled->bytes + spelled->size > from)
            spelled->bytes[spelled->size++] = ' ';
        if (reader->request.zero_based)
            spelled->size = (size_t)(pla_print_index(spelled->bytes + spelled->size, index + 1) -
                                     spelled->bytes);
        else
            pla_spell_number(state, pla_cut_cell(cut, k));
        spelled->bytes[spelled->size++] = ':';
        pla_spell_number(state, pla_cut_cell(cut, k + 1));
    }
    note->features = (struct pla_span){from, (size_t)(spelled->bytes + spelled->size - from)};
}

/* Turns the new indexes into columns, and drops those that are left out or unknown. */
static void keep_pairs(struct pla_reader *reader, size_t count)
{
    struct pla_reading *const state = reader->state;
    const struct pla_request *const request = &reader->request;
    struct pla_indexes *const indexes = &reader->form.indexes;
    size_t kept = state->size;
    const size_t end = kept + count;
    if (!state->run_count && !request->zero_based)
        kept +=
            request->raw_indexes ? count : pla_to_columns(indexes, state->columns + kept, count);
    for (size_t k = kept; k < end; k++) {
        if (is_excluded(state, state->columns[k]))
            continue;
        const uint32_t index = state->columns[k] + request->zero_based;
        uint32_t column = request->raw_indexes ? index : pla_column_of(indexes, index);
        if (column == PLA_NO_COLUMN) {
            if (request->model && !request->learning)
                continue;
            column = pla_indexes_add(indexes, index);
        }
        state->columns[kept] = column;
        state->values[kept++] = state->values[k];
    }
    state->size = kept;
}

static bool fit_labelling(struct pla_reader *reader, bool labelled)
{
    const enum pla_labelling labelling = reader->request.labelling;
    if (labelled && labelling == PLA_UNLABELLED)
        return PLA_REFUSE(reader, "the row begins with a label; leave out -u");
    return labelled || labelling != PLA_CLASSES ||
           PLA_REFUSE(reader, "the row has no label before its index:value pairs");
}

bool pla_take_sparse(struct pla_reader *reader, const struct pla_cut *cut, struct pla_note *note)
{
    const bool labelled = !before_colon(cut, 0);
    struct pairs pairs = {labelled, labelled};
    if (pairs.first + 1 < cut->count &&
        pla_same(pla_cut_cell(cut, pairs.first), pla_span_of("qid")) &&
        before_colon(cut, pairs.first) && !before_colon(cut, pairs.first + 1)) {
        pairs.first += 2;
        pairs.fields++;
    }
    bool regular = !cut->careful, numeric_label = true;
    for (const uint32_t *miss = cut->misses; *miss < cut->first + cut->count; miss++) {
        const size_t k = *miss - cut->first;
        if (k == 0)
            numeric_label = false;
        if (k < pairs.first)
            continue;
        regular = false;
        if ((k - pairs.first) % 2 == 0 && !before_colon(cut, k))
            return cut->careful && refuse_pair(reader, cut, pairs, k);
        const char *const advice =
            k < 2 && !labelled ? "a pair must be index:value, and a label like one needs quotes"
                               : "a pair must be index:value";
        if (!pla_take_feature(reader, cut, k, column_at(pairs, k), advice))
            return false;
    }
    size_t count = 0;
    if (!take_pairs(reader, cut, pairs, &count) || !fit_labelling(reader, labelled) ||
        !fit_index_zero(reader, cut, pairs.first, &count) ||
        (labelled &&
         !pla_take_label(reader, pla_cut_cell(cut, 0), 1, numeric_label, cut->careful, note)))
        return false;
    note->row = pla_cut_cells(cut, 0, cut->count - 1);
    if (reader->request.spelled)
        spell_pairs(reader, cut, pairs.first, regular, note);
    else
        keep_pairs(reader, count);
    return true;
}
