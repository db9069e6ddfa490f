/* The mean, spread and range of each column, gathered in one pass. */
#ifndef PLA_MOMENTS_H
#define PLA_MOMENTS_H

#include <math.h>

#include "matrix.h"

/* A row of weight k counts as k rows, so every count here is a sum of weights. */
struct pla_column_moments {
    double count, sum, least, greatest;
    double mean, squares; /* the latter: the sum of squared distances from the mean */
    double stored;        /* how many of the values were not left out of sparse rows */
    double non_zeros;
    double origin; /* the first value; `mean` counts from it until the end */
};

/* This much is enough for the range and for pla_mean_of_sums. The weight is above 0. */
static inline void pla_add_to_sums(struct pla_column_moments *column, double value, double weight)
{
    if (column->count == 0)
        column->origin = column->least = column->greatest = value;
    column->count += weight;
    column->sum += weight * value;
    column->least = PLA_MIN(column->least, value);
    column->greatest = PLA_MAX(column->greatest, value);
}

/* Rounding must not take a mean outside the range, or a constant column would seem to vary. */
static inline double pla_mean_of_sums(const struct pla_column_moments *column)
{
    const double mean = column->sum / column->count;
    return isfinite(mean) ? PLA_MIN(PLA_MAX(mean, column->least), column->greatest) : mean;
}

struct pla_moments {
    struct pla_column_moments *columns;
    size_t width, room;
    double rows;
};

/* moments_simd.c: adds rows of weight 1 to columns that have had a value already. */
typedef void pla_moments_kernel(struct pla_column_moments *columns, const double *values,
                                size_t count, size_t width);
PLA_DECLARE_KERNEL(pla_moments_kernel, pla_add_dense_rows);

/* With no weights, each is 1. */
void pla_moments_add(struct pla_moments *moments, const struct pla_matrix *rows,
                     const double *weights);
/* Call once at the end. It counts the zeros that sparse rows leave out. */
void pla_moments_finish(struct pla_moments *moments);
/* Both steps at once. The caller frees the result. */
struct pla_column_moments *pla_moments_of(const struct pla_matrix *rows, const double *weights);

static inline bool pla_is_constant(const struct pla_column_moments *column)
{
    return column->least == column->greatest;
}

/* Values that differ only past their fourteenth digit differ by rounding, which is no spread. */
static inline bool pla_has_spread(const struct pla_column_moments *column)
{
    return column->greatest - column->least > 0x1p-45 * fabs(column->greatest);
}

/* The first column that is constant and not zero, or PLA_NONE. */
size_t pla_bias_column(const struct pla_column_moments *columns, size_t width);

#endif
