/* A value x becomes (x - centre) / scale. */
#ifndef PLA_STANDARDISE_H
#define PLA_STANDARDISE_H

#include "data/moments.h"
#include "data/store.h"
#include "weights.h"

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

#endif
