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
        score_batch(scorer, rows, NULL, i, PLA_MIN(i + scorer->batch, rows->count));
    }
    return i == scorer->bad_row
               ? NULL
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
    for (size_t k = 0; k < row.size; k++)
        for (size_t v = 0; v < from->vectors; v++)
            *pla_weight(to, v, pla_column_at(row, k)) = *pla_weight(from, v, pla_column_at(row, k));
}

double pla_errors_of(const struct pla_weights *model, size_t classes,
                     const struct pla_examples *examples)
{
    const size_t width = examples->rows->width;
    struct pla_weights copy = pla_interleaved(model->vectors);
    const bool is_interleaved = model->column_stride == copy.column_stride;
    if (!is_interleaved) {
        copy.values = pla_allocate_aligned(width, copy.column_stride * sizeof(double));
        pla_copy_weights((struct pla_row){.size = width}, &copy, model);
    }
    struct pla_scorer scorer;
    double total = 0;
    pla_scorer_open(&scorer, is_interleaved ? *model : copy, classes);
    const bool finite = pla_add_errors(&scorer, examples, 0, examples->count, &total);
    pla_scorer_close(&scorer);
    free(copy.values);
    return finite ? total : INFINITY;
}
