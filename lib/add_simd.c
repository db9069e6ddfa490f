#include "matrix.h"
#include "vector.h"

void NAMED(pla_add_scaled)(double *padded, double step, const double *values, size_t size)
{
    add_scaled(padded, step, values, size);
}
