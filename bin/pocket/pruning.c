#include "pocket/pocket.h"

enum { SPARE_FLOATS = 3 << 20, ROWS_AHEAD = 16, ROWS_BETWEEN_CHECKS = 128 * PLA_PRUNED_ROWS };

/* Brings a vector to length 1; but to zeros, which prove nothing, if its size is extreme. */
static double factor_for(double square)
{
    return pla_is_moderate(square) ? 1 / sqrt(square) : 0;
}

void pla_pruner_fill(struct pla_pruner *pruner, const struct pla_matrix *rows, const uint32_t *list)
{
    const size_t width = rows->width;
    if (!pruner->rows) {
        /* Narrow rows have used their share of memory on being put in order. */
        const size_t floats = SPARE_FLOATS + rows->count * (PLA_MAX(width, 3) - 3);
        const size_t count = PLA_MIN(rows->count, floats / width);
        pruner->count = count / PLA_PRUNED_ROWS * PLA_PRUNED_ROWS;
        pruner->width = width;
        pruner->rows = pla_allocate(pruner->count, width * sizeof(float));
    }
    for (size_t k = 0; k < pruner->count; k++) {
        const double *const x = pla_row_at(rows, list[k]).values;
        for (size_t j = 0; j < width && k + ROWS_AHEAD < pruner->count; j += PLA_LANES)
            __builtin_prefetch(pla_row_at(rows, list[k + ROWS_AHEAD]).values + j);
        const double factor = pla_sign_at(rows, list[k]) * factor_for(pla_dot(x, x, width));
        for (size_t j = 0; j < width; j++)
            pruner->rows[k * width + j] = (float)(x[j] * factor);
    }
}

/* Rows and weights both have length 1, so A in the bound on rounding is 1. */
size_t pla_prune(const struct pla_pruner *pruner, const struct pla_weights *candidates,
                 double bound, double *totals)
{
    const size_t width = pruner->width;
    float *weights = pla_allocate_aligned(width, PLA_BATCH_VECTORS * sizeof *weights);
    for (size_t v = 0; v < candidates->vectors; v++) {
        const double *const w = candidates->values + v;
        double square = 0;
        for (size_t j = 0; j < width; j++)
            square += w[j * candidates->column_stride] * w[j * candidates->column_stride];
        const double factor = factor_for(square);
        for (size_t j = 0; j < width; j++)
            weights[j * PLA_BATCH_VECTORS + v] = (float)(w[j * candidates->column_stride] * factor);
    }
    uint32_t errors[PLA_BATCH_VECTORS] = {0};
    size_t from = 0;
    for (size_t dismissed = 0; from < pruner->count && dismissed < candidates->vectors;) {
        const size_t count = PLA_MIN(pruner->count - from, ROWS_BETWEEN_CHECKS);
        PLA_KERNEL(pla_count_below)
        (pruner->rows + from * width, count, width, weights,
         (float)-pla_rounding(width, PLA_FLOAT_UNIT), errors);
        from += count;
        while (dismissed < candidates->vectors && errors[dismissed] > bound)
            dismissed++;
    }
    for (size_t v = 0; v < candidates->vectors; v++)
        totals[v] = errors[v] > bound ? INFINITY : 0;
    free(weights);
    return from;
}
