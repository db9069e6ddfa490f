/* The vector converter, in convert_simd.c. */
#ifndef PLA_CONVERT_H
#define PLA_CONVERT_H

#include "split.h"

/*
 * Converts the cells that are plain numbers, with `mark` before any fraction, or with no `values`
 * only checks them. Lists the other cells, and returns how many they are.
 */
typedef size_t pla_convert_kernel(const struct pla_cells *, char mark, double *values,
                                  uint32_t *misses);
PLA_DECLARE_KERNEL(pla_convert_kernel, pla_convert);

#endif
