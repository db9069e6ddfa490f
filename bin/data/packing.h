/*
 * Numbers of up to seven digits can be held as floats, which halves the memory that training reads.
 * No digit is lost, since rounding a float to the table's decimal places gives the double back.
 * Each value is checked for that as it is packed. A -0 may become 0, which changes no score.
 */
#ifndef PLA_PACKING_H
#define PLA_PACKING_H

#include "matrix.h"

struct pla_packing {
    float *floats; /* null unless the values are packed */
    double scale;  /* 10 to the decimal places; with 1 the floats are the values themselves */
    double greatest_square; /* of a row's length */
};

enum { PLA_SPARE_FLOATS = 16 }; /* zeros after the last value, which kernels may read */

/* Writes dense rows as floats from this place on. Returns false if a value would not come back. */
typedef bool pla_pack_kernel(struct pla_packing *packing, size_t from,
                             const struct pla_matrix *rows);
PLA_DECLARE_KERNEL(pla_pack_kernel, pla_pack);

typedef void pla_unpack_kernel(const struct pla_packing *packing, size_t from, double *values,
                               size_t size);
PLA_DECLARE_KERNEL(pla_unpack_kernel, pla_unpack);

#endif
