/* Sums in single precision, for callers that bound their error. */
#include "kernel/kernel.h"
#include "kernel/vector.h"

enum { TRIAGE_VECTORS = PLA_TRIAGE_LINES / 2 / LANES, TRIAGE_ROWS = LANES / 2 };

static void triage(const float *rows, size_t count, size_t width, const float *weights, float limit,
                   uint32_t *totals)
{
    counts below[TRIAGE_VECTORS];
    memcpy(below, totals, sizeof below);
    for (const float *x = rows; x < rows + count * width; x += TRIAGE_ROWS * width) {
        floats sums[TRIAGE_ROWS * TRIAGE_VECTORS] = {0};
        for (size_t j = 0; j < width; j++) {
            UNROLLED
            for (size_t k = 0; k < PLA_COUNT(sums); k++) {
                const floats some =
                    load_floats(weights + j * PLA_TRIAGE_LINES + k % TRIAGE_VECTORS * 2 * LANES);
                sums[k] += some * x[k / TRIAGE_VECTORS * width + j];
            }
        }
        UNROLLED
        for (size_t k = 0; k < PLA_COUNT(sums); k++)
            below[k % TRIAGE_VECTORS] -= (counts)(sums[k] < limit);
    }
    memcpy(totals, below, sizeof below);
}

INLINE doubles narrow_vector(doubles some, float *out)
{
    const few_floats rounded = __builtin_convertvector(some, few_floats);
    memcpy(out, &rounded, sizeof rounded);
    return some * some;
}

static double narrow(const double *values, size_t size, float *out)
{
    doubles even = {0}, odd = {0};
    size_t j = 0;
    for (; j + 2 * LANES <= size; j += 2 * LANES) {
        even += narrow_vector(load(values + j), out + j);
        odd += narrow_vector(load(values + j + LANES), out + j + LANES);
    }
    for (; j < size; j += LANES)
        even += narrow_vector(
            j + LANES <= size ? load(values + j) : load_first(values + j, size - j), out + j);
    return sum_all(even + odd)[0];
}

static double score(const float *row, const float *weights, size_t lines, size_t width,
                    const double *later, double *scores)
{
    enum { TOGETHER = 5 };
    const size_t stride = pla_float_stride(width);
    size_t fetched = 0;
    for (size_t line = 0; line < lines; line += TOGETHER) {
        const size_t last = PLA_MIN(lines - line, TOGETHER) - 1;
        floats sums[TOGETHER] = {0};
        for (size_t j = 0; j < stride; j += 2 * LANES) {
            __builtin_prefetch(later + fetched, 0, 2);
            fetched += fetched + LANES < width ? LANES : 0;
            UNROLLED
            for (size_t k = 0; k < TOGETHER; k++)
                sums[k] += load_floats(row + j) *
                           load_floats(weights + (line + PLA_MIN(k, last)) * stride + j);
        }
        UNROLLED
        for (size_t k = 0; k < TOGETHER; k++) {
            few_floats halves[2];
            memcpy(halves, &sums[k], sizeof halves);
            scores[line + PLA_MIN(k, last)] =
                sum_all(__builtin_convertvector(halves[0] + halves[1], doubles))[0];
        }
    }
    const size_t roundings = stride / 2 / LANES + 5;
    return (double)roundings * 0x1p-24;
}

const struct pla_rough_kernels NAMED(rough) = {triage, narrow, score};
