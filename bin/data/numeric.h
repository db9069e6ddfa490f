/* Arithmetic that several tools need: vectors, the statistics of columns, and sorting. */
#ifndef PLA_NUMERIC_H
#define PLA_NUMERIC_H

#include <math.h>

#include "weights.h"

/*
 * The one bound on rounding, which every shortcut rests on.
 *
 * Let A be at least the sum of |w[j] * x[j]|; by Cauchy-Schwarz, |w| * |x| will do. A rounding
 * changes a term by a share of at most u, which is 2^-53 for doubles and 2^-24 for floats. If a sum
 * takes each term through at most n additions, then in whatever order it adds them, and even if w,
 * x and their product are each rounded first, it is within about (n + 3) * u * A of the true score.
 * Two such sums therefore differ by less than pla_rounding(n, u) * A. So where a quick sum is that
 * far from a threshold, the reference sum lies on the same side of it.
 */
static inline double pla_rounding(size_t additions, double unit)
{
    return 2 * (double)(additions + 4) * unit;
}

#define PLA_DOUBLE_UNIT 0x1p-53
#define PLA_FLOAT_UNIT 0x1p-24

/* Squared lengths in this range are too far from overflow and underflow to upset that bound. */
static inline bool pla_is_moderate(double square)
{
    return square > 1e-60 && square < 1e60;
}

/* vectors.c. Each adds in a fixed order, so that it is the same on every CPU. */

/* Faster than the reference sum, and so not for deciding a class. */
double pla_dot(const double *a, const double *b, size_t size);
/* The power of two that brings this size near 1. Multiplying by it changes no digits. */
double pla_factor_for(double size);
double pla_greatest(const double *values, size_t size); /* in magnitude */
/* Without overflow or underflow on the way. */
double pla_length(const double *values, size_t size);
/* Brings a vector that is not all zeros to length 1, and returns the length that it had. */
double pla_normalise(double *values, size_t size);

/* moments.c: the mean, spread and range of each column, gathered in one pass. */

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

/* standardise.c: a value x becomes (x - centre) / scale. */

struct pla_scale {
    double centre, scale;
};

/* The last is for a column that cannot be shifted: it divides by the root of the mean square. */
enum pla_method { PLA_STANDARD, PLA_RANGE, PLA_MAXABS, PLA_ROOT_MEAN_SQUARE };

/* A constant column is brought to size 1 and never shifted, since it may be a bias. */
struct pla_scale pla_fit_scale(const struct pla_column_moments *column, enum pla_method method,
                               bool may_shift);
/* Writes a row's values, each under the scale of its column. */
void pla_scale_row(struct pla_row row, const struct pla_scale *scales, double *out);

/* Rows standardised for a learner. Columns are shifted only where a bias makes up for it. */
struct pla_standardiser {
    bool is_for_perceptron; /* set before opening: then zeros stay zeros wherever they are common */
    bool fills_columns; /* a column that some sparse rows lack is shifted, so they need a copy */
    struct pla_column_moments *moments;
    struct pla_scale *scales;
    size_t width, bias; /* the latter is a column, or PLA_NONE */
};

void pla_standardiser_open(struct pla_standardiser *standardiser, const struct pla_matrix *rows,
                           const double *weights);
struct pla_store;
/* Copies the rows. Sparse ones gain a zero in each shifted column that they lack. */
void pla_copy_for_standardising(const struct pla_standardiser *standardiser,
                                const struct pla_matrix *rows, struct pla_store *copy);
/* Writes the values of all the rows, which may replace their own, and any squared lengths. */
void pla_standardise(const struct pla_standardiser *standardiser, const struct pla_matrix *rows,
                     double *out, double *squares);
/* Turns weights for the standardised columns into weights for the original ones, in place. */
void pla_unscale_weights(const struct pla_standardiser *standardiser,
                         const struct pla_weights *weights);
void pla_standardiser_close(struct pla_standardiser *standardiser);

/* sort.c: a stable radix sort, for inner loops where qsort is several times slower. */

struct pla_keyed {
    uint64_t key;
    uint32_t item;
};

/* Keys that sort as the doubles do. */
static inline uint64_t pla_key_of(double value)
{
    uint64_t bits;
    value += 0; /* -0 and 0 are one key */
    memcpy(&bits, &value, sizeof bits);
    return bits ^ (-(bits >> 63) | UINT64_C(1) << 63);
}

static inline double pla_value_of(uint64_t key)
{
    double value;
    key ^= ((key >> 63) - 1) | UINT64_C(1) << 63;
    memcpy(&value, &key, sizeof value);
    return value;
}

/* Sorts by rising key. `spare` has room for as many items. */
void pla_sort(struct pla_keyed *items, struct pla_keyed *spare, size_t count);

#endif
