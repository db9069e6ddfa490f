/* Checks of an answer against the rows, with every rounding error accounted for. */
#ifndef PLA_PROOF_H
#define PLA_PROOF_H

#include "base/matrix.h"

/* Is the true score's sign certain, and is its size more than `clearance` of its terms' sizes? */
bool pla_is_clear(struct pla_row row, const double *weights, double clearance);

/*
 * Do the listed rows y * x, with some positive coefficients, add up to zero? Then no plane
 * separates them. False means only that this could not be shown. Adds its cost to *work.
 */
bool pla_prove_inseparable(const struct pla_matrix *rows, const uint32_t *list, size_t count,
                           double *work);

#endif
