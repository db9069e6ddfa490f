/* Scores in single precision, for a caller that bounds their error. */
#include "learn/accelerate.h"
#include "vector.h"

INLINE doubles narrow_vector(doubles some, float *out)
{
    const few_floats rounded = __builtin_convertvector(some, few_floats);
    memcpy(out, &rounded, sizeof rounded);
    return some * some;
}

double NAMED(pla_narrow)(const double *values, size_t size, float *out)
{
    doubles even = {}, odd = {};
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

size_t NAMED(pla_float_score)(const float *row, const float *weights, size_t vectors, size_t width,
                              struct pla_span later, double *scores)
{
    enum { TOGETHER = 5 };
    const size_t stride = pla_float_stride(width);
    /* The fetches are spread evenly over the steps. */
    const size_t steps = ((vectors - 1) / TOGETHER + 1) * (stride / 2 / LANES),
                 pace = later.size / steps;
    for (size_t first = 0; first < vectors; first += TOGETHER) {
        const size_t last = PLA_MIN(vectors - first, TOGETHER) - 1;
        floats sums[TOGETHER] = {};
        for (size_t j = 0; j < stride; j += 2 * LANES) {
            __builtin_prefetch(later.bytes, 0, 2);
            later.bytes += pace;
            UNROLLED
            for (size_t k = 0; k < TOGETHER; k++)
                sums[k] += load_floats(row + j) *
                           load_floats(weights + (first + PLA_MIN(k, last)) * stride + j);
        }
        UNROLLED
        for (size_t k = 0; k < TOGETHER; k++) {
            few_floats halves[2];
            memcpy(halves, &sums[k], sizeof halves);
            scores[first + PLA_MIN(k, last)] =
                sum_all(__builtin_convertvector(halves[0] + halves[1], doubles))[0];
        }
    }
    return stride / 2 / LANES + 1;
}
