#include "data/rounding.h"
#include "data/vectors.h"
#include "pocket/pocket.h"

enum { SPARE_FLOATS = 3 << 20, ROWS_AHEAD = 16, ROWS_BETWEEN_CHECKS = 4 * PLA_TILE };

/* Brings a vector to length 1; but to zeros, which prove nothing, if its size is extreme. */
static double factor_for(double square)
{
    return pla_is_moderate(square) ? 1 / sqrt(square) : 0;
}

void pla_pruner_fill(struct pla_pruner *pruner, const struct pla_matrix *rows, size_t classes,
                     const uint32_t *list)
{
    const size_t width = rows->width, stored = width + (classes > 2);
    if (!pruner->rows) {
        /* The copy may take half as much as the rows, less the 12 bytes a row that orders take. */
        const size_t floats = SPARE_FLOATS + rows->count * (PLA_MAX(stored, 3) - 3);
        const size_t count = PLA_MIN(rows->count, floats / stored) / PLA_TILE * PLA_TILE;
        *pruner = (struct pla_pruner){pla_allocate_aligned(count, stored * sizeof(float)), count,
                                      width, classes};
    }
    for (size_t k = 0; k < pruner->count; k++) {
        const double *const x = pla_row_at(rows, list[k]).values;
        for (size_t j = 0; j < width && k + ROWS_AHEAD < pruner->count; j += PLA_LANES)
            __builtin_prefetch(pla_row_at(rows, list[k + ROWS_AHEAD]).values + j);
        const double factor =
            (classes > 2 ? 1 : pla_sign_at(rows, list[k])) * factor_for(pla_dot(x, x, width));
        const size_t place = k % PLA_TILE;
        float *const out = pruner->rows + (k - place) * stored + place;
        for (size_t j = 0; j < width; j++)
            out[j * PLA_TILE] = (float)(x[j] * factor);
        if (classes > 2)
            out[width * PLA_TILE] = rows->classes[list[k]];
    }
}

static double square_of(const struct pla_weights *weights, size_t vector, size_t width)
{
    double square = 0;
    for (size_t j = 0; j < width; j++)
        square += *pla_weight(weights, vector, j) * *pla_weight(weights, vector, j);
    return square;
}

static void narrow_vector(float *out, const struct pla_weights *weights, size_t vector,
                          size_t width, double square)
{
    const double factor = factor_for(square);
    for (size_t j = 0; j < width; j++)
        out[j] = (float)(*pla_weight(weights, vector, j) * factor);
}

static void narrow_two_classes(struct pla_float_batch *narrow, const struct pla_batch *batch,
                               size_t width)
{
    const struct pla_weights *const weights = &batch->scorer.weights;
    narrow->weights = pla_allocate(batch->waiting, width * sizeof(float));
    narrow->pairs = pla_allocate(batch->waiting, sizeof *narrow->pairs);
    for (size_t v = 0; v < batch->waiting; v++)
        narrow_vector(narrow->weights + v * width, weights, v, width, square_of(weights, v, width));
}

/* Which of the batch's vectors is the k-th of those that are scored. */
static size_t vector_at(const struct pla_float_batch *narrow, size_t k, size_t classes)
{
    return (PLA_MAX(k / 2, narrow->first) - narrow->first) * classes + narrow->pairs[k / 2][k % 2];
}

/* Scores are compared between vectors, so all are divided by the length of the longest. */
static void narrow_many_classes(struct pla_float_batch *narrow, const struct pla_batch *batch,
                                size_t width)
{
    const struct pla_weights *const weights = &batch->scorer.weights;
    const size_t classes = batch->scorer.classes;
    narrow->first = (classes - 1) / 2;
    narrow->count = narrow->first + batch->waiting;
    narrow->pairs = pla_allocate(narrow->count, sizeof *narrow->pairs);
    for (size_t c = 0; c < classes; c++)
        narrow->pairs[c / 2][c % 2] = (uint16_t)c;
    memcpy(narrow->pairs + narrow->first + 1, batch->changed + 1,
           (batch->waiting - 1) * sizeof *batch->changed);
    double square = 0;
    for (size_t k = 0; k < 2 * narrow->count; k++)
        square = fmax(square, square_of(weights, vector_at(narrow, k, classes), width));
    narrow->weights = pla_allocate(2 * narrow->count, width * sizeof(float));
    for (size_t k = 0; k < 2 * narrow->count; k++)
        narrow_vector(narrow->weights + k * width, weights, vector_at(narrow, k, classes), width,
                      square);
    narrow->scores = pla_allocate_aligned(classes, PLA_TILE * sizeof(float));
    narrow->error *= 2;
}

/* Rows and weights have at most length 1, so A in the bound of data/rounding.h is 1. */
size_t pla_prune(const struct pla_pruner *pruner, const struct pla_batch *batch, double bound)
{
    struct pla_float_batch narrow = {.error = (float)pla_rounding(pruner->width, PLA_FLOAT_UNIT)};
    (pruner->classes > 2 ? narrow_many_classes : narrow_two_classes)(&narrow, batch, pruner->width);
    uint32_t errors[PLA_BATCH_SIZE] = {};
    size_t from = 0;
    while (from < pruner->count) {
        /* Of two classes, only the candidates that are still in the running are scored. */
        size_t left = 0;
        for (size_t k = 0; k < batch->waiting; k++) {
            if (errors[k] <= bound && pruner->classes == 2)
                for (size_t place = left % 2; place < 2; place++)
                    narrow.pairs[left / 2][place] = (uint16_t)k;
            left += errors[k] <= bound;
        }
        if (!left)
            break;
        narrow.count = pruner->classes == 2 ? (left + 1) / 2 : narrow.count;
        const size_t to = PLA_MIN(pruner->count, from + ROWS_BETWEEN_CHECKS);
        PLA_KERNEL(pla_count_sure_errors)(pruner, from, to, &narrow, errors);
        from = to;
    }
    for (size_t k = 0; k < batch->waiting; k++)
        batch->totals[k] = errors[k];
    free(narrow.weights);
    free(narrow.pairs);
    free(narrow.scores);
    return from;
}
