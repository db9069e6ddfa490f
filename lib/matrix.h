/* Rows of numbers in memory, dense or sparse. */
#ifndef PLA_MATRIX_H
#define PLA_MATRIX_H

#include "cpu.h"

struct pla_matrix {
    size_t count, width;
    bool sparse;
    const double *values;
    const uint32_t *columns; /* sparse: the column of each value */
    const size_t *starts;    /* sparse: row i holds the values from starts[i] to starts[i + 1] */
    const uint16_t *classes; /* of each row, where known; of two, 1 is the positive class */
};

struct pla_row {
    const double *values;
    const uint32_t *columns; /* null if dense */
    size_t size;
};

static inline struct pla_row pla_row_at(const struct pla_matrix *rows, size_t i)
{
    if (!rows->sparse)
        return (struct pla_row){rows->values + i * rows->width, nullptr, rows->width};
    const size_t start = rows->starts[i];
    return (struct pla_row){rows->values + start, rows->columns + start,
                            rows->starts[i + 1] - start};
}

static inline size_t pla_column_at(struct pla_row row, size_t k)
{
    return row.columns ? row.columns[k] : k;
}

/* How many values are stored. */
static inline size_t pla_matrix_size(const struct pla_matrix *rows)
{
    if (rows->sparse && rows->count)
        return rows->starts[rows->count] - rows->starts[0];
    return rows->count * rows->width;
}

/* y: -1 or 1, where there are two classes. */
static inline double pla_sign_at(const struct pla_matrix *rows, size_t i)
{
    return 2 * rows->classes[i] - 1;
}

/* The k-th row of a list; no list means all rows in order. */
static inline size_t pla_listed(const uint32_t *list, size_t k)
{
    return list ? list[k] : k;
}

static inline double pla_squared_length(struct pla_row row)
{
    double sum = 0;
    for (size_t k = 0; k < row.size; k++)
        sum += row.values[k] * row.values[k];
    return sum;
}

/* Arrays that vector kernels update are padded with zeros to a multiple of this many doubles. */
enum { PLA_LANES = 8 };

static inline size_t pla_padded(size_t count)
{
    return (count + PLA_LANES - 1) / PLA_LANES * PLA_LANES;
}

/* add_simd.c: padded += step * values */
typedef void pla_add_kernel(double *padded, double step, const double *values, size_t size);
PLA_DECLARE_KERNEL(pla_add_kernel, pla_add_scaled);
#define pla_add_scaled PLA_KERNEL(pla_add_scaled)

/* padded += step * row */
static inline void pla_add_row(double *padded, double step, struct pla_row row)
{
    if (!row.columns && row.size)
        pla_add_scaled(padded, step, row.values, row.size);
    for (size_t k = 0; row.columns && k < row.size; k++)
        padded[row.columns[k]] += step * row.values[k];
}

#endif
