/* A direct search for the line with the fewest errors on two classes. */
#ifndef PLA_REFINE_H
#define PLA_REFINE_H

#include "perceptron.h"

/*
 * Replaces the weights with some that make no more errors on the examples, whose weights are the
 * costs of those errors, in whole numbers. Returns true if none can make fewer.
 */
bool pla_refine(const struct pla_examples *examples, uint64_t seed,
                const struct pla_weights *weights);

#endif
