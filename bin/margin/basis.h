/* An orthonormal basis Q for a changing set of vectors N, with N = Q R. */
#ifndef PLA_BASIS_H
#define PLA_BASIS_H

#include "matrix.h"

struct pla_basis {
    size_t width, count;
    double **q; /* padded vectors */
    double **r; /* the columns of R; column k has k + 1 entries */
    size_t q_room, r_room;
    double work; /* multiplications so far */
};

/*
 * Splits a vector into its coordinates `along` the basis, and what is left, which replaces it.
 * `support` gives the columns where it may be non-zero. Returns the squared length of the rest.
 */
double pla_basis_split(struct pla_basis *basis, struct pla_row support, double *vector,
                       double *along);
/* Adds the vector that was just split. */
void pla_basis_add(struct pla_basis *basis, const double *rest, const double *along);
void pla_basis_drop(struct pla_basis *basis, size_t k);

/* Turns coordinates along Q into coefficients of N, in place. */
void pla_basis_solve(struct pla_basis *basis, double *along);
/* Adds to w the shortest vector whose products with N are `wanted`, which is used up. */
void pla_basis_reach(struct pla_basis *basis, double *wanted, double *w);
void pla_basis_free(struct pla_basis *basis);

#endif
