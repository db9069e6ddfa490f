/* Products and lengths. Each adds in a fixed order, so that it is the same on every CPU. */
#ifndef PLA_VECTORS_H
#define PLA_VECTORS_H

#include "macros.h"

/* Faster than the reference sum, and so not for deciding a class. */
double pla_dot(const double *a, const double *b, size_t size);
/* The power of two that brings this size near 1. Multiplying by it changes no digits. */
double pla_factor_for(double size);
double pla_greatest(const double *values, size_t size); /* in magnitude */
/* Without overflow or underflow on the way. */
double pla_length(const double *values, size_t size);
/* Brings a vector that is not all zeros to length 1, and returns the length that it had. */
double pla_normalise(double *values, size_t size);

#endif
