/* Chooses among the solvers, and checks any plane that they find against the rows. */
#include "margin/margin.h"

#include "data/moments.h"
#include "data/sort.h"
#include "data/vectors.h"
#include "margin/proof.h"

enum { FEW = 500 };

/* The least y * score of the examples, or 0 if rounding leaves any in doubt. */
static double least_margin(const struct pla_examples *examples, const double *weights)
{
    const struct pla_matrix *const rows = examples->rows;
    double margin = INFINITY;
    for (size_t k = 0; k < examples->count; k++) {
        const size_t i = pla_listed(examples->subset, k);
        const double own = pla_sign_at(rows, i) * pla_score_at(rows, i, weights);
        if (!(own > 0) || !pla_is_clear(pla_row_at(rows, i), weights, 0))
            return 0;
        margin = fmin(margin, own);
    }
    return margin;
}

/* Takes the weights as the answer, if they provably separate the rows. */
static void check_plane(struct pla_separation *result, const struct pla_examples *examples,
                        size_t free_bias, double *weights, bool optimal)
{
    const size_t width = examples->rows->width;
    const bool is_free = free_bias != PLA_NONE;
    const double bias_weight = is_free ? weights[free_bias] : 0;
    if (is_free)
        weights[free_bias] = 0;
    const double length = pla_normalise(weights, width);
    if (is_free)
        weights[free_bias] = bias_weight / length;
    const double margin = least_margin(examples, weights);
    if (margin == 0)
        return;
    double radius = 0;
    for (size_t k = 0; k < examples->count; k++) {
        const struct pla_row row = pla_row_at(examples->rows, pla_listed(examples->subset, k));
        radius = fmax(radius, pla_length(row.values, row.size));
    }
    result->verdict = PLA_SEPARABLE;
    result->weights = pla_duplicate(weights, width, sizeof(double));
    /* With positive multipliers, no plane's margin passes 1 / length. */
    result->widest = optimal && fabs(margin * length - 1) < 1e-6;
    result->margin = margin;
    result->radius = radius;
    const double ratio = radius / margin * (is_free ? pla_length(weights, width) : 1);
    result->bound = ratio * ratio;
}

static void attempt(struct pla_separation *result, struct pla_scaled_examples *scaled,
                    size_t free_bias, bool true_shape)
{
    double *const weights = pla_allocate(scaled->examples->rows->width, sizeof *weights);
    const bool optimal = pla_solve_active_set(result, scaled, weights);
    if (result->verdict == PLA_UNDECIDED)
        check_plane(result, scaled->examples, free_bias, weights, optimal && true_shape);
    free(weights);
}

/* False if a column's values differ so little that their differences could pass for rounding. */
static bool columns_vary(const struct pla_matrix *rows)
{
    struct pla_column_moments *const moments = pla_moments_of(rows, nullptr);
    bool vary = true;
    for (const struct pla_column_moments *column = moments; column < moments + rows->width;
         column++)
        vary &= pla_is_constant(column) ||
                column->greatest - column->least > 1e-3 * fabs(column->least);
    free(moments);
    return vary;
}

static void find_exactly(struct pla_separation *result, const struct pla_examples *examples,
                         size_t free_bias, double budget)
{
    const struct pla_matrix *const rows = examples->rows;
    const size_t width = rows->width;
    double *sizes = pla_allocate(2 * width, sizeof *sizes), *const factors = sizes + width;
    for (size_t place = 0; place < examples->count; place++) {
        const struct pla_row row = pla_row_at(rows, pla_listed(examples->subset, place));
        for (size_t k = 0; k < row.size; k++) {
            double *const size = &sizes[pla_column_at(row, k)];
            *size = PLA_MAX(*size, fabs(row.values[k]));
        }
    }
    double greatest = 0;
    for (size_t j = 0; j < width; j++)
        greatest = j == free_bias ? greatest : fmax(greatest, sizes[j]);
    *result = (struct pla_separation){};
    result->witnesses =
        pla_allocate(PLA_MIN(width, examples->count) + 1, sizeof *result->witnesses);
    struct pla_scaled_examples scaled = {examples, sizes, factors, budget};
    for (size_t j = 0; j < width; j++)
        factors[j] = pla_factor_for(greatest);
    /* A column 2^27 times the size of the rest needs a weight whose square is lost in rounding. */
    if (free_bias != PLA_NONE)
        factors[free_bias] = 0x1p27 * pla_factor_for(sizes[free_bias]);
    attempt(result, &scaled, free_bias, true);
    /* Scaling each column by itself changes the margin, but not whether there is one. */
    if (result->verdict == PLA_UNDECIDED && !result->out_of_work) {
        for (size_t j = 0; j < width; j++)
            factors[j] = pla_factor_for(sizes[j]);
        attempt(result, &scaled, free_bias, false);
    }
    /* Scaling leaves a column that was the sum of others only nearly so. */
    if (result->verdict == PLA_UNDECIDED && !result->out_of_work && columns_vary(rows)) {
        result->within_rounding = true;
        attempt(result, &scaled, free_bias, false);
    }
    free(sizes);
}

/* Where descent does not settle, any rows that no plane separates have the largest multipliers. */
static void look_among_hardest(struct pla_separation *result, const struct pla_examples *examples,
                               const double *alphas, double budget)
{
    struct pla_keyed *const sorted = pla_allocate(2 * examples->count, sizeof *sorted);
    uint32_t hardest[FEW / 5];
    for (size_t k = 0; k < examples->count; k++)
        sorted[k] =
            (struct pla_keyed){pla_key_of(-alphas[k]), (uint32_t)pla_listed(examples->subset, k)};
    pla_sort(sorted, sorted + examples->count, examples->count);
    for (size_t k = 0; k < PLA_COUNT(hardest); k++)
        hardest[k] = sorted[k].item;
    free(sorted);
    /* A plane that separates these few says nothing about the other rows. */
    struct pla_separation few;
    find_exactly(&few, &(struct pla_examples){examples->rows, hardest, PLA_COUNT(hardest), nullptr},
                 PLA_NONE, budget);
    if (few.verdict == PLA_INSEPARABLE)
        *result = few;
    else
        pla_separation_free(&few);
}

/* Returns true if that settles the matter. */
static bool try_descent(struct pla_separation *result, const struct pla_examples *examples,
                        double budget)
{
    double *const weights = pla_allocate(pla_padded(examples->rows->width), sizeof *weights);
    double *const alphas = pla_allocate(examples->count, sizeof *alphas);
    *result = (struct pla_separation){};
    const bool converged = pla_descend(examples, budget, weights, alphas);
    check_plane(result, examples, PLA_NONE, weights, converged);
    if (result->verdict == PLA_UNDECIDED)
        look_among_hardest(result, examples, alphas, budget);
    double support = 0;
    for (size_t k = 0; k < examples->count; k++)
        support += alphas[k] > 0;
    free(weights);
    free(alphas);
    /* The active-set method would have to hold all the rows on the margin. */
    result->out_of_work = result->verdict == PLA_SEPARABLE && !result->widest &&
                          support * (double)examples->rows->width > (double)PLA_MOST_BASIS_VALUES;
    const bool settled =
        result->widest || result->out_of_work || result->verdict == PLA_INSEPARABLE;
    if (!settled)
        pla_separation_free(result);
    return settled;
}

/*
 * Every verdict leaves through here. However a plane was found, it must have its margin on all the
 * rows that were asked about. Witnesses are some of those rows, and have been proved already.
 */
void pla_find_margin(struct pla_separation *result, const struct pla_examples *examples,
                     size_t free_bias, double budget)
{
    const struct pla_matrix *const rows = examples->rows;
    if (!rows->sparse || rows->width < FEW || examples->count < FEW || free_bias != PLA_NONE ||
        !try_descent(result, examples, budget / 4))
        find_exactly(result, examples, free_bias, budget);
    if (result->verdict == PLA_SEPARABLE &&
        least_margin(examples, result->weights) != result->margin) {
        result->verdict = PLA_UNDECIDED;
        result->widest = false;
    }
}

void pla_separation_free(struct pla_separation *result)
{
    free(result->weights);
    free(result->witnesses);
}
