/* For kernels that read packed values. */
#ifndef PLA_UNPACK_H
#define PLA_UNPACK_H

#include "data/packing.h"
#include "vector.h"

/* Adding and taking away 1.5 * 2^52 rounds to a whole number. */
INLINE doubles unpack(const float *packed, double scale)
{
    few_floats some;
    memcpy(&some, packed, sizeof some);
    const doubles near = __builtin_convertvector(some, doubles);
    return scale > 1 ? (near * scale + 0x1.8p52 - 0x1.8p52) / scale : near;
}

#endif
