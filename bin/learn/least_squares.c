/*
 * Linear regression on the labels -1 and 1, or with several classes on each against the rest. It
 * solves X'X w = X'y by conjugate gradients (CGLS), which never forms X'X. So the work goes by the
 * number of values, and dependent columns do no harm: the steps never leave the span of the rows.
 * The columns are standardised first, which makes it converge in few steps.
 */
#include "data/vectors.h"
#include "learn/learner.h"

static constexpr double TOLERANCE = 1e-15;

enum { STEPS_WITHOUT_GAIN = 200, MOST_STEPS = 20000 };

struct regression {
    struct pla_examples examples;
    size_t width;
    double *residuals, *products;     /* by example: y - X w, and X times the direction */
    double *w, *gradient, *direction; /* padded */
};

static double weight_at(const struct regression *r, size_t k)
{
    return r->examples.weights ? r->examples.weights[pla_listed(r->examples.subset, k)] : 1;
}

static struct pla_row row_at(const struct regression *r, size_t k)
{
    return pla_row_at(r->examples.rows, pla_listed(r->examples.subset, k));
}

/* Sets the gradient to X' times the residuals, and returns its squared length. */
static double find_gradient(const struct regression *r)
{
    memset(r->gradient, 0, r->width * sizeof *r->gradient);
    for (size_t k = 0; k < r->examples.count; k++)
        pla_add_row(r->gradient, weight_at(r, k) * r->residuals[k], row_at(r, k));
    return pla_dot(r->gradient, r->gradient, r->width);
}

/* Moves w to the least squared error along the direction. Returns false if nothing is left. */
static bool take_step(const struct regression *r, double square)
{
    double curvature = 0;
    for (size_t k = 0; k < r->examples.count; k++) {
        r->products[k] = pla_score(row_at(r, k), r->direction);
        curvature += weight_at(r, k) * r->products[k] * r->products[k];
    }
    if (!(curvature > 0))
        return false;
    pla_add_scaled(r->w, square / curvature, r->direction, r->width);
    for (size_t k = 0; k < r->examples.count; k++)
        r->residuals[k] -= square / curvature * r->products[k];
    return true;
}

/* Once only rounding is left the steps wander off, so it keeps the w with the least gradient. */
static void solve(const struct regression *r, const struct pla_weights *weights, size_t vector)
{
    double square = find_gradient(r), least = square, total = 0;
    for (size_t k = 0; k < r->examples.count; k++)
        total += weight_at(r, k);
    memset(r->w, 0, r->width * sizeof *r->w);
    memcpy(r->direction, r->gradient, r->width * sizeof *r->direction);
    for (int step = 0, best_step = 0; step < MOST_STEPS && step < best_step + STEPS_WITHOUT_GAIN &&
                                      sqrt(least) > TOLERANCE * total && take_step(r, square);
         step++) {
        const double before = square;
        square = find_gradient(r);
        for (size_t j = 0; j < r->width; j++) {
            r->direction[j] = r->gradient[j] + square / before * r->direction[j];
            if (square < least)
                *pla_weight(weights, vector, j) = r->w[j];
        }
        best_step = square < least ? step : best_step;
        least = fmin(least, square);
    }
}

void pla_start_from_least_squares(struct pla_trainer *trainer, const double *row_weights)
{
    const size_t count = trainer->examples.count, padded = pla_padded(trainer->width);
    struct pla_matrix rows = *trainer->examples.rows;
    struct pla_standardiser standardiser = {};
    double *const values = pla_allocate(pla_matrix_size(&rows), sizeof *values);
    pla_standardiser_open(&standardiser, &rows, row_weights);
    pla_standardise(&standardiser, &rows, values, nullptr);
    rows.values = values;

    double *const vectors = pla_allocate(3 * padded + 2 * count, sizeof *vectors);
    struct regression r = {
        trainer->examples, trainer->width,   vectors + 3 * padded, vectors + 3 * padded + count,
        vectors,           vectors + padded, vectors + 2 * padded};
    r.examples.rows = &rows;
    for (size_t v = 0; v < trainer->weights.vectors; v++) {
        const size_t positive = trainer->classes == 2 ? 1 : v;
        for (size_t k = 0; k < count; k++)
            r.residuals[k] = rows.classes[pla_listed(r.examples.subset, k)] == positive ? 1 : -1;
        solve(&r, &trainer->weights, v);
    }
    pla_unscale_weights(&standardiser, &trainer->weights);
    pla_standardiser_close(&standardiser);
    free(vectors);
    free(values);
}
