#include "score/score.h"

enum { SCORES_IN_CACHE = 2048, FEWEST_IN_BATCH = 4, MOST_IN_BATCH = 256 };

void pla_scorer_open(struct pla_scorer *scorer, struct pla_weights weights, size_t classes)
{
    const size_t fitting =
        SCORES_IN_CACHE / weights.column_stride / FEWEST_IN_BATCH * FEWEST_IN_BATCH;
    *scorer = (struct pla_scorer){.weights = weights, .classes = classes};
    scorer->batch = PLA_MIN(PLA_MAX(fitting, FEWEST_IN_BATCH), MOST_IN_BATCH);
    scorer->scores =
        pla_allocate_aligned(scorer->batch * weights.column_stride, sizeof *scorer->scores);
}

void pla_scorer_close(struct pla_scorer *scorer)
{
    free(scorer->scores);
}

/* Sets the first row whose score overflows, or PLA_NONE. */
static void score_batch(struct pla_scorer *scorer, const struct pla_matrix *rows,
                        const uint32_t *list, size_t from, size_t to)
{
    const struct pla_weights *const weights = &scorer->weights;
    scorer->bad_row = PLA_NONE;
    if (PLA_KERNEL(pla_score_rows)(rows, list, from, to, weights, scorer->scores))
        return;
    for (size_t k = to; k-- > from;)
        for (size_t v = 0; v < weights->vectors; v++)
            if (!isfinite(scorer->scores[(k - from) * weights->column_stride + v]))
                scorer->bad_row = pla_listed(list, k);
}

const double *pla_next_scores(struct pla_scorer *scorer, const struct pla_matrix *rows, size_t i)
{
    if (i == 0 || i == scorer->first_row + scorer->batch) {
        scorer->first_row = i;
        score_batch(scorer, rows, nullptr, i, PLA_MIN(i + scorer->batch, rows->count));
    }
    return i == scorer->bad_row
               ? nullptr
               : scorer->scores + (i - scorer->first_row) * scorer->weights.column_stride;
}

bool pla_add_errors(struct pla_scorer *scorer, const struct pla_examples *examples, size_t from,
                    size_t to, double *totals)
{
    for (; from < to; from += scorer->batch) {
        const size_t end = PLA_MIN(from + scorer->batch, to);
        score_batch(scorer, examples->rows, examples->subset, from, end);
        if (scorer->bad_row != PLA_NONE)
            return false;
        PLA_KERNEL(pla_tally)(scorer, examples, from, end, totals);
    }
    return true;
}

void pla_copy_weights(struct pla_row row, const struct pla_weights *to,
                      const struct pla_weights *from)
{
    for (size_t k = 0; k < row.size; k++) {
        const size_t j = pla_column_at(row, k);
        const struct pla_weight_column old = pla_weights_in(to, j), now = pla_weights_in(from, j);
        for (size_t e = 0; from->sparse && e < old.size; e++)
            old.values[e * to->vector_stride] = 0;
        for (size_t e = 0; e < now.size; e++)
            *pla_weight(to, pla_listed(now.vectors, e), j) = now.values[e * from->vector_stride];
    }
}

struct pla_weights pla_interleaved_copy(const struct pla_weights *model, size_t width)
{
    struct pla_weights copy = pla_interleaved(model->vectors, model->sparse);
    copy.last_wins = model->last_wins;
    pla_widen(&copy, width);
    pla_copy_weights((struct pla_row){.size = width}, &copy, model);
    return copy;
}

double pla_errors_of(const struct pla_weights *model, size_t classes,
                     const struct pla_examples *examples)
{
    struct pla_weights copy = {};
    if (model->vectors > 1 && model->vector_stride > 1)
        copy = pla_interleaved_copy(model, examples->rows->width);
    struct pla_scorer scorer;
    double total = 0;
    pla_scorer_open(&scorer, copy.vectors ? copy : *model, classes);
    const bool finite = pla_add_errors(&scorer, examples, 0, examples->count, &total);
    pla_scorer_close(&scorer);
    pla_weights_free(&copy);
    return finite ? total : INFINITY;
}
