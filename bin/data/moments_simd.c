/* The update of moments.c for dense rows, with a column in each lane. It gives the same digits. */
#include "data/moments.h"
#include "vector.h"

/* The fields of struct pla_column_moments, in their order. */
enum { COUNT, SUM, LEAST, GREATEST, MEAN, SQUARES, STORED, NON_ZEROS, ORIGIN, FIELDS };
static_assert(sizeof(struct pla_column_moments) == FIELDS * sizeof(double), "a field is missing");

INLINE void add_values(doubles *m, doubles values)
{
    const doubles one = (doubles){} + 1, offset = values - m[ORIGIN], from_mean = offset - m[MEAN];
    m[COUNT] += one;
    m[SUM] += values;
    m[LEAST] = (doubles)choose((words)(m[LEAST] < values), (words)m[LEAST], (words)values);
    m[GREATEST] = (doubles)choose((words)(m[GREATEST] > values), (words)m[GREATEST], (words)values);
    m[MEAN] += from_mean / m[COUNT];
    m[SQUARES] += from_mean * (offset - m[MEAN]);
    m[NON_ZEROS] += (doubles)((words)(values != 0) & (words)one);
}

void NAMED(pla_add_dense_rows)(struct pla_column_moments *columns, const double *values,
                               size_t count, size_t width)
{
    for (size_t j = 0; j < width; j += LANES) {
        const size_t lanes = PLA_MIN(width - j, LANES);
        double by_lane[LANES][FIELDS] = {}, by_field[FIELDS][LANES];
        doubles moments[FIELDS];
        memcpy(by_lane, columns + j, lanes * sizeof *columns);
        for (size_t k = 0; k < (size_t)FIELDS * LANES; k++)
            by_field[k / LANES][k % LANES] = by_lane[k % LANES][k / LANES];
        memcpy(moments, by_field, sizeof moments);
        for (const double *x = values + j; x < values + count * width; x += width) {
            __builtin_prefetch(x + count * width);
            add_values(moments, lanes == LANES ? load(x) : load_first(x, lanes));
        }
        memcpy(by_field, moments, sizeof moments);
        for (size_t k = 0; k < (size_t)FIELDS * LANES; k++)
            by_lane[k % LANES][k / LANES] = by_field[k / LANES][k % LANES];
        memcpy(columns + j, by_lane, lanes * sizeof *columns);
    }
}
