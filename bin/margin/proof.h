/*
 * Checks of an answer against the rows. Inequalities allow for every rounding error. Equalities, of
 * the numbers as written or as doubles, are tested modulo a prime, which errs about once in 2^61.
 */
#ifndef PLA_PROOF_H
#define PLA_PROOF_H

#include "matrix.h"

/* Is the true score's sign certain, and is its size more than `clearance` of its terms' sizes? */
bool pla_is_clear(struct pla_row row, const double *weights, double clearance);

/*
 * Do the listed rows y * x, with some positive coefficients, add up to zero? Then no plane
 * separates them. False means only that this could not be shown. Adds its cost to *work.
 * Unless `exactly`, columns beyond the number of rows less one are trusted to depend on the others.
 */
bool pla_prove_inseparable(const struct pla_matrix *rows, const uint32_t *list, size_t count,
                           bool exactly, double *work);

/* A point, as pla_are_in_line needs it. */
struct pla_residues {
    uint64_t x[2], y[2];
};

struct pla_residues pla_residues_of(double x, double y);
bool pla_are_in_line(const struct pla_residues *a, const struct pla_residues *b,
                     const struct pla_residues *c);

#endif
