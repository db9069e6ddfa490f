#include "data/moments.h"

#include <math.h>

#include "allocate.h"

enum { CACHED_ROWS = 128 };

/* Welford's update, from an origin inside the data so that a large offset costs no digits. */
static inline void add_row(struct pla_column_moments *columns, struct pla_row row, double weight)
{
    for (size_t k = 0; k < row.size; k++) {
        struct pla_column_moments *const column = &columns[pla_column_at(row, k)];
        const double value = row.values[k];
        pla_add_to_sums(column, value, weight);
        const double offset = value - column->origin, from_mean = offset - column->mean;
        column->mean += from_mean * weight / column->count;
        column->squares += from_mean * weight * (offset - column->mean);
        column->non_zeros += weight * (value != 0);
    }
}

void pla_moments_add(struct pla_moments *moments, const struct pla_matrix *rows,
                     const double *weights)
{
    PLA_RESERVE(moments->columns, moments->room, rows->width);
    while (moments->width < rows->width)
        moments->columns[moments->width++] = (struct pla_column_moments){};
    size_t i = 0;
    for (; i < rows->count && (rows->sparse || weights || moments->rows == 0); i++) {
        moments->rows += weights ? weights[i] : 1;
        if (!weights)
            add_row(moments->columns, pla_row_at(rows, i), 1);
        else if (weights[i] > 0)
            add_row(moments->columns, pla_row_at(rows, i), weights[i]);
    }
    moments->rows += (double)(rows->count - i);
    for (; i < rows->count; i += CACHED_ROWS)
        PLA_KERNEL(pla_add_dense_rows)(moments->columns, pla_row_at(rows, i).values,
                                       PLA_MIN(rows->count - i, CACHED_ROWS), rows->width);
}

void pla_moments_finish(struct pla_moments *moments)
{
    for (size_t j = 0; j < moments->width; j++) {
        struct pla_column_moments *const column = &moments->columns[j];
        const double zeros = moments->rows - column->count, share = column->count / moments->rows;
        column->mean += column->origin;
        column->stored = column->count;
        if (zeros == 0)
            continue;
        column->squares += column->mean * column->mean * share * zeros;
        column->mean *= share;
        column->count = moments->rows;
        column->least = PLA_MIN(column->least, 0);
        column->greatest = PLA_MAX(column->greatest, 0);
    }
}

struct pla_column_moments *pla_moments_of(const struct pla_matrix *rows, const double *weights)
{
    struct pla_moments moments = {};
    pla_moments_add(&moments, rows, weights);
    pla_moments_finish(&moments);
    return moments.columns;
}

size_t pla_bias_column(const struct pla_column_moments *columns, size_t width)
{
    for (size_t j = 0; j < width; j++)
        if (pla_is_constant(&columns[j]) && columns[j].least != 0)
            return j;
    return PLA_NONE;
}
