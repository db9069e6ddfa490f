/* What is the best line? A direct search for the fewest errors on two classes. */
#ifndef PLA_REFINE_H
#define PLA_REFINE_H

#include "base/matrix.h"

/*
 * Replaces the weights with some that make no more errors, at the given cost for each class, or
 * with no costs at 1 each. Returns true if none can make fewer.
 */
bool pla_refine(const struct pla_matrix *rows, const double *costs, uint64_t seed, double *weights);

#endif
