#include "learn/triage.h"

#include <math.h>
#include <stdlib.h>

#include "learn/vectors.h"

enum { SPARE_FLOATS = 3 << 20, ROWS_AHEAD = 16, ROWS_BETWEEN_CHECKS = 128 * PLA_TRIAGE_ROWS };

/* Brings a vector to length 1; but to zeros, which prove nothing, if its size is extreme. */
static double factor_for(double square)
{
    return pla_is_moderate(square) ? 1 / sqrt(square) : 0;
}

void pla_triage_fill(struct pla_triage *triage, const struct pla_matrix *rows, const uint32_t *list)
{
    const size_t width = rows->width;
    if (!triage->rows) {
        /* Narrow rows have used their share of memory on being put in order. */
        const size_t floats = SPARE_FLOATS + rows->count * (PLA_MAX(width, 3) - 3);
        const size_t count = PLA_MIN(rows->count, floats / width);
        triage->count = count / PLA_TRIAGE_ROWS * PLA_TRIAGE_ROWS;
        triage->width = width;
        triage->rows = pla_allocate(triage->count, width * sizeof(float));
    }
    for (size_t k = 0; k < triage->count; k++) {
        const double *const x = pla_row_at(rows, list[k]).values;
        for (size_t j = 0; j < width && k + ROWS_AHEAD < triage->count; j += PLA_LANES)
            __builtin_prefetch(pla_row_at(rows, list[k + ROWS_AHEAD]).values + j);
        const double factor = pla_sign_at(rows, list[k]) * factor_for(pla_dot(x, x, width));
        for (size_t j = 0; j < width; j++)
            triage->rows[k * width + j] = (float)(x[j] * factor);
    }
}

/* Rounding moves the product of two vectors of length 1 by less than (width + 3) * 2^-24. */
size_t pla_triage_dismiss(const struct pla_triage *triage, const struct pla_bank *bank,
                          double bound, double *totals)
{
    const size_t width = triage->width;
    float *weights = pla_allocate_aligned(width, PLA_TRIAGE_LINES * sizeof *weights);
    for (size_t line = 0; line < bank->lines; line++) {
        const double *const w = bank->weights + line;
        double square = 0;
        for (size_t j = 0; j < width; j++)
            square += w[j * bank->stride] * w[j * bank->stride];
        const double factor = factor_for(square);
        for (size_t j = 0; j < width; j++)
            weights[j * PLA_TRIAGE_LINES + line] = (float)(w[j * bank->stride] * factor);
    }
    uint32_t errors[PLA_TRIAGE_LINES] = {0};
    size_t from = 0;
    for (size_t dismissed = 0; from < triage->count && dismissed < bank->lines;) {
        const size_t count = PLA_MIN(triage->count - from, ROWS_BETWEEN_CHECKS);
        pla_cpu()->rough->triage(triage->rows + from * width, count, width, weights,
                                 (float)(width + 3) * -0x1p-23F, errors);
        from += count;
        while (dismissed < bank->lines && errors[dismissed] > bound)
            dismissed++;
    }
    for (size_t line = 0; line < bank->lines; line++)
        totals[line] = errors[line] > bound ? INFINITY : 0;
    free(weights);
    return from;
}
