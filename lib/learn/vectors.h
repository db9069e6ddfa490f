/* Arithmetic on vectors, in a fixed order, so that it is the same on every CPU. */
#ifndef PLA_VECTORS_H
#define PLA_VECTORS_H

#include "base/matrix.h"

/* Faster than the reference sum, and so not for deciding a class. */
double pla_dot(const double *a, const double *b, size_t size);
/* padded += step * values */
void pla_add_scaled(double *padded, double step, const double *values, size_t size);
void pla_add_row(double *padded, double step, struct pla_row row);

/* The power of two that brings this size near 1. Multiplying by it changes no digits. */
double pla_factor_for(double size);
double pla_greatest(const double *values, size_t size); /* in magnitude */
/* Without overflow or underflow on the way. */
double pla_length(const double *values, size_t size);
/* Brings a vector that is not all zeros to length 1, and returns the length that it had. */
double pla_normalise(double *values, size_t size);

/* Squares in this range neither overflow nor lose precision that a proof relies on. */
static inline bool pla_is_moderate(double square)
{
    return square > 1e-60 && square < 1e60;
}

#endif
