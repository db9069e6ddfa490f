/*
 * The shortest w with p.w >= 1 for every p = y * x, by Goldfarb and Idnani's dual method (1983).
 * Then w / |w|^2 is the point of the rows' convex hull nearest the origin. A set of active rows is
 * kept at exactly p.w = 1 with positive multipliers. Each violated row that joins makes w longer,
 * so no set recurs. A violated row that is a negative combination of the active ones is the proof
 * that no w exists. Working with w rather than the nearest point avoids cancellation when the
 * margin is tiny.
 */
#include "margin/margin.h"

#include <math.h>
#include <stdlib.h>

#include "data/moments.h"
#include "data/sort.h"
#include "data/vectors.h"
#include "margin/basis.h"
#include "margin/proof.h"

enum { ROWS_PRICED_AT_ONCE = 1024, MOST_BASIS_VALUES = 1 << 27, FEW = 500 };
#define TOLERANCE 1e-9

struct search {
    const struct pla_matrix *rows;
    const uint32_t *list;
    size_t count, next_priced;
    size_t free_bias; /* a column, or PLA_NONE */
    double budget;
    const double *factors; /* powers of two that the columns are multiplied by */
    const double *sizes;   /* the greatest magnitude in each column, before that */
    struct pla_basis basis;
    uint32_t *active;
    bool *is_active;
    double *multipliers, *along, *coefficients;
    double *w, *weights; /* for the scaled columns, and for the rows as they are */
    double *rest;
    struct pla_separation *result;
};

static double margin_of(const struct search *search, size_t i)
{
    return pla_sign_at(search->rows, i) * pla_score_at(search->rows, i, search->weights);
}

static void unscale(struct search *search)
{
    for (size_t j = 0; j < search->basis.width; j++)
        search->weights[j] = search->w[j] * search->factors[j];
}

/* Takes the worst of the next batch of rows that has a violated one. */
static bool find_violated(struct search *search, uint32_t *worst)
{
    double least = 1 - TOLERANCE;
    bool found = false;
    for (size_t seen = 0; seen < search->count && (!found || seen < ROWS_PRICED_AT_ONCE); seen++) {
        const size_t i = pla_listed(search->list, search->next_priced);
        const double own = margin_of(search, i);
        search->next_priced =
            search->next_priced + 1 == search->count ? 0 : search->next_priced + 1;
        search->basis.work += (double)pla_row_at(search->rows, i).size + 4;
        if (own < least && !search->is_active[i]) {
            least = own;
            *worst = (uint32_t)i;
            found = true;
        }
    }
    return found;
}

/* Puts the active rows back at exactly 1, against the drift of rounding. */
static void polish(struct search *search)
{
    for (size_t k = 0; k < search->basis.count; k++)
        search->along[k] = 1 - margin_of(search, search->active[k]);
    pla_basis_reach(&search->basis, search->along, search->w);
    unscale(search);
}

/* Returns the squared length of the part of the row that is new, or 0 if that is only noise. */
static double decompose(struct search *search, size_t i)
{
    struct pla_basis *const basis = &search->basis;
    const struct pla_row row = pla_row_at(search->rows, i);
    memset(search->rest, 0, basis->width * sizeof *search->rest);
    for (size_t k = 0; k < row.size; k++) {
        const size_t j = pla_column_at(row, k);
        search->rest[j] = pla_sign_at(search->rows, i) * row.values[k] * search->factors[j];
    }
    const double square = pla_basis_split(basis, row, search->rest, search->along);
    memcpy(search->coefficients, search->along, basis->count * sizeof *search->along);
    pla_basis_solve(basis, search->coefficients);
    double noise = 0x1p-48;
    for (size_t k = 0; k < basis->count; k++)
        noise += 0x1p-50 * fabs(search->coefficients[k]);
    for (size_t j = 0; j < basis->width && basis->count < basis->width; j++)
        if (fabs(search->rest[j]) > noise * search->sizes[j] * search->factors[j])
            return square;
    return 0;
}

/* Coefficients below `noise` times the greatest are taken for zeros. */
static bool try_proof(struct search *search, uint32_t violated, double noise)
{
    struct pla_separation *const result = search->result;
    const double greatest = fmax(1, pla_greatest(search->coefficients, search->basis.count));
    size_t count = 0;
    for (size_t k = 0; k < search->basis.count; k++) {
        if (search->coefficients[k] > noise * greatest)
            return false;
        if (search->coefficients[k] < -noise * greatest)
            result->witnesses[count++] = search->active[k];
    }
    result->witnesses[count++] = violated;
    qsort(result->witnesses, count, sizeof *result->witnesses, pla_by_index);
    if (!pla_prove_inseparable(search->rows, result->witnesses, count, !result->within_rounding,
                               &search->basis.work))
        return false;
    result->verdict = PLA_INSEPARABLE;
    result->witness_count = count;
    return true;
}

static void deactivate(struct search *search, size_t k)
{
    const size_t later = search->basis.count - k - 1;
    search->is_active[search->active[k]] = false;
    memmove(search->active + k, search->active + k + 1, later * sizeof *search->active);
    memmove(search->multipliers + k, search->multipliers + k + 1, later * sizeof(double));
    pla_basis_drop(&search->basis, k);
}

/*
 * Moves w until the row reaches 1, dropping rows whose multipliers run out. False ends the search.
 */
static bool activate(struct search *search, uint32_t i)
{
    struct pla_basis *const basis = &search->basis;
    for (double multiplier = 0; basis->work < search->budget;) {
        const double square = decompose(search, i);
        if (square == 0 && (try_proof(search, i, 1e-10) || try_proof(search, i, 1e-14)))
            return false;
        double step = square > 0 ? (1 - margin_of(search, i)) / square : INFINITY;
        size_t blocking = SIZE_MAX;
        for (size_t k = 0; k < basis->count; k++) {
            if (search->coefficients[k] > 0 &&
                search->multipliers[k] < step * search->coefficients[k]) {
                step = search->multipliers[k] / search->coefficients[k];
                blocking = k;
            }
        }
        if (!isfinite(step))
            return false;
        multiplier += step;
        for (size_t k = 0; k < basis->count; k++)
            search->multipliers[k] =
                fmax(0, search->multipliers[k] - step * search->coefficients[k]);
        if (square > 0) {
            pla_add_scaled(search->w, step, search->rest, basis->width);
            unscale(search);
        }
        if (blocking == SIZE_MAX) {
            search->active[basis->count] = i;
            search->multipliers[basis->count] = multiplier;
            search->is_active[i] = true;
            pla_basis_add(basis, search->rest, search->along);
            return true;
        }
        deactivate(search, blocking);
    }
    return false;
}

/* Returns true if no row is left violated. */
static bool solve(struct search *search)
{
    const struct pla_basis *const basis = &search->basis;
    /* Far more than exact arithmetic has been seen to need; rounding could make it circle. */
    const size_t most_steps = 1000 + 200 * PLA_MIN(basis->width, search->count);
    for (size_t step = 0; step < most_steps; step++) {
        uint32_t violated = 0;
        if (step % 16 == 0)
            polish(search);
        if (!find_violated(search, &violated)) {
            polish(search);
            polish(search);
            if (!find_violated(search, &violated))
                return true;
        }
        if (basis->count * basis->width > MOST_BASIS_VALUES)
            search->budget = 0;
        if (!activate(search, violated))
            break;
    }
    search->result->out_of_work = basis->work >= search->budget;
    return false;
}

/* The least y * score of the listed rows, or 0 if rounding leaves any in doubt. */
static double least_margin(const struct pla_matrix *rows, const uint32_t *list, size_t count,
                           const double *weights)
{
    double margin = INFINITY;
    for (size_t k = 0; k < count; k++) {
        const size_t i = pla_listed(list, k);
        const double own = pla_sign_at(rows, i) * pla_score_at(rows, i, weights);
        if (!(own > 0) || !pla_is_clear(pla_row_at(rows, i), weights, 0))
            return 0;
        margin = fmin(margin, own);
    }
    return margin;
}

/* Takes the weights as the answer, if they provably separate the rows. */
static void check_plane(struct search *search, bool optimal)
{
    struct pla_separation *const result = search->result;
    const size_t width = search->rows->width;
    const bool is_free = search->free_bias != PLA_NONE;
    const double bias_weight = is_free ? search->weights[search->free_bias] : 0;
    if (is_free)
        search->weights[search->free_bias] = 0;
    const double length = pla_normalise(search->weights, width);
    if (is_free)
        search->weights[search->free_bias] = bias_weight / length;
    const double margin = least_margin(search->rows, search->list, search->count, search->weights);
    if (margin == 0)
        return;
    double radius = 0;
    for (size_t k = 0; k < search->count; k++) {
        const struct pla_row row = pla_row_at(search->rows, pla_listed(search->list, k));
        radius = fmax(radius, pla_length(row.values, row.size));
    }
    result->verdict = PLA_SEPARABLE;
    result->weights = pla_duplicate(search->weights, width, sizeof(double));
    /* With positive multipliers, no plane's margin passes 1 / length. */
    result->widest = optimal && fabs(margin * length - 1) < 1e-6;
    result->margin = margin;
    result->radius = radius;
    const double ratio = radius / margin * (is_free ? pla_length(search->weights, width) : 1);
    result->bound = ratio * ratio;
}

/* Returns the work done. */
static double attempt(struct search search, bool true_shape)
{
    const size_t width = search.rows->width, padded = pla_padded(width);
    const size_t most_active = PLA_MIN(width, search.count) + 1;
    double *const vectors = pla_allocate(3 * (padded + most_active), sizeof *vectors);
    search.basis.width = width;
    search.w = vectors;
    search.weights = search.w + padded;
    search.rest = search.weights + padded;
    search.multipliers = search.rest + padded;
    search.along = search.multipliers + most_active;
    search.coefficients = search.along + most_active;
    search.active = pla_allocate(most_active, sizeof *search.active);
    search.is_active = pla_allocate(search.rows->count, sizeof *search.is_active);

    const bool optimal = solve(&search);
    if (search.result->verdict == PLA_UNDECIDED)
        check_plane(&search, optimal && true_shape);
    pla_basis_free(&search.basis);
    free(vectors);
    free(search.active);
    free(search.is_active);
    return search.basis.work;
}

/* False if a column's values differ so little that their differences could pass for rounding. */
static bool columns_vary(const struct pla_matrix *rows)
{
    struct pla_column_moments *const moments = pla_moments_of(rows, NULL);
    bool vary = true;
    for (const struct pla_column_moments *column = moments; column < moments + rows->width;
         column++)
        vary &= pla_is_constant(column) ||
                column->greatest - column->least > 1e-3 * fabs(column->least);
    free(moments);
    return vary;
}

static void find_exactly(struct pla_separation *result, const struct pla_matrix *rows,
                         const uint32_t *list, size_t count, size_t free_bias, double budget)
{
    const size_t width = rows->width;
    double *sizes = pla_allocate(2 * width, sizeof *sizes), *const factors = sizes + width;
    for (size_t place = 0; place < count; place++) {
        const struct pla_row row = pla_row_at(rows, pla_listed(list, place));
        for (size_t k = 0; k < row.size; k++) {
            double *const size = &sizes[pla_column_at(row, k)];
            *size = PLA_MAX(*size, fabs(row.values[k]));
        }
    }
    double greatest = 0;
    for (size_t j = 0; j < width; j++)
        greatest = j == free_bias ? greatest : fmax(greatest, sizes[j]);
    *result = (struct pla_separation){0};
    result->witnesses = pla_allocate(PLA_MIN(width, count) + 1, sizeof *result->witnesses);
    struct search search = {.rows = rows,
                            .list = list,
                            .count = count,
                            .free_bias = free_bias,
                            .budget = budget,
                            .factors = factors,
                            .sizes = sizes,
                            .result = result};
    for (size_t j = 0; j < width; j++)
        factors[j] = pla_factor_for(greatest);
    /* A column 2^27 times the size of the rest needs a weight whose square is lost in rounding. */
    if (free_bias != PLA_NONE)
        factors[free_bias] = 0x1p27 * pla_factor_for(sizes[free_bias]);
    search.budget -= attempt(search, true);
    /* Scaling each column by itself changes the margin, but not whether there is one. */
    if (result->verdict == PLA_UNDECIDED && !result->out_of_work) {
        for (size_t j = 0; j < width; j++)
            factors[j] = pla_factor_for(sizes[j]);
        search.budget -= attempt(search, false);
    }
    /* Scaling leaves a column that was the sum of others only nearly so. */
    if (result->verdict == PLA_UNDECIDED && !result->out_of_work && columns_vary(rows)) {
        result->within_rounding = true;
        attempt(search, false);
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
    find_exactly(&few, examples->rows, hardest, PLA_COUNT(hardest), PLA_NONE, budget);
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
    struct search search = {.rows = examples->rows,
                            .list = examples->subset,
                            .count = examples->count,
                            .free_bias = PLA_NONE,
                            .weights = weights,
                            .result = result};
    *result = (struct pla_separation){0};
    const bool converged = pla_descend(examples, budget, weights, alphas);
    check_plane(&search, converged);
    if (result->verdict == PLA_UNDECIDED)
        look_among_hardest(result, examples, alphas, budget);
    double support = 0;
    for (size_t k = 0; k < examples->count; k++)
        support += alphas[k] > 0;
    free(weights);
    free(alphas);
    /* The active-set method would have to hold all the rows on the margin. */
    result->out_of_work = result->verdict == PLA_SEPARABLE && !result->widest &&
                          support * (double)examples->rows->width > (double)MOST_BASIS_VALUES;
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
        find_exactly(result, rows, examples->subset, examples->count, free_bias, budget);
    if (result->verdict == PLA_SEPARABLE &&
        least_margin(rows, examples->subset, examples->count, result->weights) != result->margin) {
        result->verdict = PLA_UNDECIDED;
        result->widest = false;
    }
}

void pla_separation_free(struct pla_separation *result)
{
    free(result->weights);
    free(result->witnesses);
}
