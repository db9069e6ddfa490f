/*
 * Dual coordinate descent (Hsieh et al., 2008), whose cost follows the non-zeros. It keeps
 * w = sum of alpha * y * x with every alpha >= 0, and sets one alpha at a time so that its row has
 * y * score = 1. It stops when no step would change a score by more than a tolerance.
 */
#include <math.h>

#include "data/rounding.h"
#include "margin/margin.h"

enum { EPOCHS_PER_FULL_PASS = 10, FIRST_CHECK = 512 };
static constexpr double TOLERANCE = 1e-9;

struct descent {
    const struct pla_examples *examples;
    double *w, *alphas, *squares;
    uint32_t *order;
    size_t active; /* so many at the front of the order have an alpha above 0, or nearly need one */
    double work;
    struct pla_random random;
};

/* Visits the first `count` of the order, shuffled. Returns the greatest change in a row's score. */
static double run_epoch(struct descent *descent, size_t count)
{
    const struct pla_matrix *const rows = descent->examples->rows;
    uint32_t *const order = descent->order;
    double worst = 0;
    for (size_t place = 0; place < count; place++)
        pla_shuffle_in(order, place, order[place], &descent->random);
    descent->active = 0;
    for (size_t place = 0; place < count; place++) {
        const uint32_t k = order[place];
        const size_t i = pla_listed(descent->examples->subset, k);
        const double shortfall = 1 - pla_sign_at(rows, i) * pla_score_at(rows, i, descent->w);
        const double step = PLA_MAX(-descent->alphas[k], shortfall / descent->squares[k]);
        worst = PLA_MAX(worst, fabs(step) * descent->squares[k]);
        descent->alphas[k] += step;
        descent->work += 2 * (double)pla_row_at(rows, i).size + 8;
        if (step != 0)
            pla_add_row(descent->w, step * pla_sign_at(rows, i), pla_row_at(rows, i));
        if (descent->alphas[k] > 0 || shortfall > -worst) {
            order[place] = order[descent->active];
            order[descent->active++] = k;
        }
    }
    return worst;
}

bool pla_descend(const struct pla_examples *examples, double budget, double *w, double *alphas)
{
    const size_t count = examples->count;
    struct descent descent = {.examples = examples,
                              .squares = pla_allocate(count, sizeof(double)),
                              .order = pla_allocate(count, sizeof(uint32_t))};
    descent.w = w;
    descent.alphas = alphas;
    bool is_gaining = true;
    for (size_t k = 0; k < count; k++) {
        descent.order[k] = (uint32_t)k;
        descent.squares[k] =
            pla_squared_length(pla_row_at(examples->rows, pla_listed(examples->subset, k)));
        is_gaining &= pla_is_moderate(descent.squares[k]);
    }
    double worst = INFINITY, at_check = INFINITY;
    for (size_t epoch = 0, check = FIRST_CHECK;
         is_gaining && worst > TOLERANCE && descent.work < budget; epoch += EPOCHS_PER_FULL_PASS) {
        /* Rows far beyond the margin are looked at only now and then. */
        for (size_t k = 1;
             k < EPOCHS_PER_FULL_PASS && run_epoch(&descent, descent.active) > TOLERANCE; k++)
            continue;
        worst = run_epoch(&descent, count);
        /* On rows that do not separate, the changes never shrink. */
        if (epoch >= check) {
            is_gaining = worst < at_check / 2;
            at_check = worst;
            check *= 2;
        }
    }
    free(descent.order);
    free(descent.squares);
    return worst <= TOLERANCE;
}
