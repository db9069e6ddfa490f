/*
 * Dual coordinate descent (Hsieh et al., 2008), whose cost follows the non-zeros. It keeps
 * w = sum of alpha * y * x with every alpha >= 0, and sets one alpha at a time so that its row has
 * y * score = 1. No plane's margin exceeds |w| / (sum of alpha), which tells when to stop.
 */
#include <math.h>

#include "data/numeric.h"
#include "margin/margin.h"
#include "perceptron.h"

enum { MOST_EPOCHS = 2000 };

bool pla_descend(const struct pla_examples *examples, double budget, double *w, double *alphas)
{
    const struct pla_matrix *const rows = examples->rows;
    uint32_t *const order = pla_allocate(examples->count, sizeof *order);
    double *const squares = pla_allocate(examples->count, sizeof *squares), worst = INFINITY;
    struct pla_random random = {0};
    bool usable = true;
    for (size_t k = 0; k < examples->count; k++) {
        squares[k] = pla_squared_length(pla_row_at(rows, pla_listed(examples->subset, k)));
        usable &= pla_is_moderate(squares[k]);
    }
    const double epochs = fmin(MOST_EPOCHS, budget / 4 / (double)(pla_matrix_size(rows) + 1));
    for (size_t epoch = 0; usable && worst > 1e-11 && (double)epoch < epochs; epoch++) {
        for (size_t k = 0; k < examples->count; k++)
            pla_shuffle_in(order, k, k, &random);
        worst = 0;
        for (size_t place = 0; place < examples->count; place++) {
            const size_t k = order[place], i = pla_listed(examples->subset, k);
            const struct pla_row row = pla_row_at(rows, i);
            const double shortfall = 1 - pla_sign_at(rows, i) * pla_score_at(rows, i, w);
            const double step = PLA_MAX(-alphas[k], shortfall / squares[k]);
            worst = PLA_MAX(worst, fabs(step) * squares[k]);
            alphas[k] += step;
            if (step != 0)
                pla_add_row(w, step * pla_sign_at(rows, i), row);
        }
    }
    free(order);
    free(squares);
    return worst <= 1e-11;
}
