/* The mean, spread and range of each column, gathered in one pass. */
#ifndef PLA_MOMENTS_H
#define PLA_MOMENTS_H

#include "base/matrix.h"

struct pla_column_moments {
    double count, mean, squares; /* the last: the sum of squared distances from the mean */
    double least, greatest;
    double origin; /* the first value; `mean` counts from it until the end */
};

struct pla_moments {
    struct pla_column_moments *columns;
    size_t width, room;
    double rows;
};

void pla_moments_add(struct pla_moments *moments, const struct pla_matrix *rows);
/* Call once at the end. It counts the zeros that sparse rows leave out. */
void pla_moments_finish(struct pla_moments *moments);

static inline bool pla_is_constant(const struct pla_column_moments *column)
{
    return column->least == column->greatest;
}

/* Of the rows themselves, not an estimate for others: it divides by their number. */
double pla_deviation(const struct pla_column_moments *column);

/* All three steps at once. The caller frees the result. */
struct pla_column_moments *pla_moments_of(const struct pla_matrix *rows);
/* The first column that is constant and not zero, or SIZE_MAX. */
size_t pla_bias_column(const struct pla_column_moments *columns, size_t width);

#endif
