/*
 * The shortest w with p.w >= 1 for every p = y * x, by Goldfarb and Idnani's dual method (1983).
 * Then w / |w|^2 is the point of the rows' convex hull nearest the origin. A set of active rows is
 * kept at exactly p.w = 1 with positive multipliers. Each violated row that joins makes w longer,
 * so no set recurs. A violated row that is a negative combination of the active ones is the proof
 * that no w exists. Working with w rather than the nearest point avoids cancellation when the
 * margin is tiny.
 */
#include "data/sort.h"
#include "data/vectors.h"
#include "margin/basis.h"
#include "margin/margin.h"
#include "margin/proof.h"

enum { ROWS_PRICED_AT_ONCE = 1024 };
static constexpr double TOLERANCE = 1e-9;

struct search {
    struct pla_scaled_examples *scaled;
    const struct pla_matrix *rows;
    size_t next_priced;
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
        search->weights[j] = search->w[j] * search->scaled->factors[j];
}

/* Takes the worst of the next batch of rows that has a violated one. */
static bool find_violated(struct search *search, uint32_t *worst)
{
    const struct pla_examples *const examples = search->scaled->examples;
    double least = 1 - TOLERANCE;
    bool found = false;
    for (size_t seen = 0; seen < examples->count && (!found || seen < ROWS_PRICED_AT_ONCE);
         seen++) {
        const size_t i = pla_listed(examples->subset, search->next_priced);
        const double own = margin_of(search, i);
        search->next_priced =
            search->next_priced + 1 == examples->count ? 0 : search->next_priced + 1;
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
        search->rest[j] = pla_sign_at(search->rows, i) * row.values[k] * search->scaled->factors[j];
    }
    const double square = pla_basis_split(basis, row, search->rest, search->along);
    memcpy(search->coefficients, search->along, basis->count * sizeof *search->along);
    pla_basis_solve(basis, search->coefficients);
    double noise = 0x1p-48;
    for (size_t k = 0; k < basis->count; k++)
        noise += 0x1p-50 * fabs(search->coefficients[k]);
    for (size_t j = 0; j < basis->width && basis->count < basis->width; j++)
        if (fabs(search->rest[j]) > noise * search->scaled->sizes[j] * search->scaled->factors[j])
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

/* Moves w until the row is at 1, dropping rows as multipliers run out. False ends the search. */
static bool activate(struct search *search, uint32_t i)
{
    struct pla_basis *const basis = &search->basis;
    for (double multiplier = 0; basis->work < search->scaled->budget;) {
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
    const size_t most_steps = 1000 + 200 * PLA_MIN(basis->width, search->scaled->examples->count);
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
        if (basis->count * basis->width > PLA_MOST_BASIS_VALUES)
            search->scaled->budget = 0;
        if (!activate(search, violated))
            break;
    }
    search->result->out_of_work = basis->work >= search->scaled->budget;
    return false;
}

bool pla_solve_active_set(struct pla_separation *result, struct pla_scaled_examples *scaled,
                          double *weights)
{
    const struct pla_examples *const examples = scaled->examples;
    const size_t width = examples->rows->width, padded = pla_padded(width);
    const size_t most_active = PLA_MIN(width, examples->count) + 1;
    struct search search = {scaled, examples->rows, .basis.width = width, .result = result};
    search.weights = weights;
    search.w = pla_allocate(2 * padded + 3 * most_active, sizeof *search.w);
    search.rest = search.w + padded;
    search.multipliers = search.rest + padded;
    search.along = search.multipliers + most_active;
    search.coefficients = search.along + most_active;
    search.active = pla_allocate(most_active, sizeof *search.active);
    search.is_active = pla_allocate(search.rows->count, sizeof *search.is_active);

    const bool optimal = solve(&search);
    scaled->budget -= search.basis.work;
    pla_basis_free(&search.basis);
    free(search.w);
    free(search.active);
    free(search.is_active);
    return optimal;
}
