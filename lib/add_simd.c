#include "matrix.h"
#include "vector.h"

void NAMED(pla_add_scaled)(double *padded, double step, const double *values, size_t size)
{
    size_t j = 0;
    /* Rolled up, the loop is so short that its speed depends on where the linker puts it. */
#pragma GCC unroll 4
    for (; j + LANES <= size; j += LANES)
        store(padded + j, load(padded + j) + step * load(values + j));
    if (j < size)
        store(padded + j, load(padded + j) + step * load_first(values + j, size - j));
}
