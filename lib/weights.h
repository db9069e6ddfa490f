/* A weight matrix: the weight vectors of one model or of several. */
#ifndef PLA_WEIGHTS_H
#define PLA_WEIGHTS_H

#include "matrix.h"

/* The weights that are stored for one column. Any others are 0. */
struct pla_weight_column {
    double *values;
    uint32_t *vectors; /* that each belongs to, rising; null if all are stored, or none */
    uint32_t size;
};

/*
 * Dense storage is one array, with the vectors one after another or interleaved. But sparse rows
 * leave most weights at 0 if there are many vectors, so then each column lists its own.
 */
struct pla_weights {
    double *values;
    size_t vectors;
    size_t column_stride, vector_stride;
    bool last_wins; /* a tie goes to the last class, so a score of 0 is positive */
    bool sparse;
    struct pla_weight_column *columns; /* if sparse */
    size_t room;                       /* for columns */
};

enum { PLA_MOST_DENSE_VECTORS = 32 };

/* An empty matrix in which the weights of one column lie together. */
static inline struct pla_weights pla_interleaved(size_t vectors, bool for_sparse_rows)
{
    return (struct pla_weights){.vectors = vectors,
                                .column_stride = vectors == 1 ? 1 : pla_padded(vectors),
                                .vector_stride = 1,
                                .sparse = for_sparse_rows && vectors > PLA_MOST_DENSE_VECTORS};
}

/* Borrows an array as interleaved vectors with no padding. */
static inline struct pla_weights pla_weights_at(double *values, size_t vectors)
{
    return (struct pla_weights){
        .values = values, .vectors = vectors, .column_stride = vectors, .vector_stride = 1};
}

/* Makes room for `width` columns, of which the new are zeros. Returns false if memory ran out. */
bool pla_try_to_widen(struct pla_weights *weights, size_t width);
/* The same, but it exits. */
void pla_widen(struct pla_weights *weights, size_t width);
void pla_multiply_weights(const struct pla_weights *weights, size_t width, double factor);
void pla_weights_free(struct pla_weights *weights);

/* Returns where a sparse column stores a vector's weight, having added a 0 for it if need be. */
double *pla_stored_weight(struct pla_weight_column *column, size_t vector, size_t vectors);
double pla_weight_of(const struct pla_weights *weights, size_t vector, size_t column);

/* For changing a weight. */
static inline double *pla_weight(const struct pla_weights *weights, size_t vector, size_t column)
{
    if (weights->sparse)
        return pla_stored_weight(&weights->columns[column], vector, weights->vectors);
    return weights->values + vector * weights->vector_stride + column * weights->column_stride;
}

/* For going through all that may not be 0. Its values lie a vector stride apart. */
static inline struct pla_weight_column pla_weights_in(const struct pla_weights *weights,
                                                      size_t column)
{
    if (weights->sparse)
        return weights->columns[column];
    return (struct pla_weight_column){pla_weight(weights, 0, column), nullptr,
                                      (uint32_t)weights->vectors};
}

#endif
