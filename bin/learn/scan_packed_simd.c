/* The scan of scan_simd.c for packed rows. It scores them under the weights as floats. */
#define MOST_LANES 4 /* with mistakes close together, a larger batch would mostly be wasted */
#include "data/unpack.h"
#include "learn/accelerate.h"

enum { FLOATS = 2 * LANES, LINE_FLOATS = 16, FLOATS_AHEAD = 1024 };

typedef uint16_t few_classes __attribute__((vector_size(2 * FLOATS)));

/* y * score for a batch of rows. Whatever follows a row meets the zeros that pad the weights. */
INLINE floats margins_of(const float *x, const uint16_t *classes, const float *weights,
                         size_t width)
{
    floats sums[FLOATS];
    UNROLLED
    for (size_t r = 0; r < FLOATS; r++)
        sums[r] = load_floats(weights) * load_floats(x + r * width);
    for (size_t j = FLOATS; j < width; j += FLOATS) {
        UNROLLED
        for (size_t r = 0; r < FLOATS; r++)
            sums[r] += load_floats(weights + j) * load_floats(x + r * width + j);
    }
    few_classes positive;
    memcpy(&positive, classes, sizeof positive);
    const counts sign_bits = ~__builtin_convertvector(positive, counts) << 31;
    return (floats)((counts)sum_each_float(sums) ^ sign_bits);
}

/* padded += step * x, exactly */
INLINE void add_packed(double *padded, double step, const float *x, size_t width, double scale)
{
    size_t j = 0;
    for (; j + LANES <= width; j += LANES)
        store(padded + j, load(padded + j) + step * unpack(x + j, scale));
    const words inside =
        (words)((integers)widen((const uint32_t[]){0, 1, 2, 3}) < (int64_t)(width - j));
    if (j < width)
        store(padded + j,
              load(padded + j) + step * (doubles)((words)unpack(x + j, scale) & inside));
}

size_t NAMED(pla_scan_packed)(struct pla_trainer *trainer, const uint32_t *, size_t from, size_t to,
                              bool *below)
{
    struct pla_accelerator *const accelerator = trainer->accelerator;
    const struct pla_packing packing = accelerator->packed_data->store.packing;
    const uint16_t *const classes = trainer->examples.rows->classes;
    const size_t width = trainer->width, stride = pla_float_stride(width);
    const double margin = trainer->parameters.margin, rate = trainer->parameters.rate;
    const float high = (float)(margin + accelerator->error),
                low = (float)(margin - accelerator->error);
    float *const weights = accelerator->floats;
    *below = false;
    while (from + FLOATS <= to) {
        const float *x = packing.floats + from * width;
        const floats margins = margins_of(x, classes + from, weights, width);
        for (size_t j = 0; j < PLA_MIN(FLOATS * width, FLOATS_AHEAD); j += LINE_FLOATS)
            __builtin_prefetch(x + FLOATS_AHEAD + j);
        /* Each float has a bit for each of its bytes. */
        const size_t first =
            (size_t)__builtin_ctzll(~byte_bits((bytes)(margins > high))) / sizeof(float);
        if (first == FLOATS) {
            from += FLOATS;
            continue;
        }
        from += first;
        x += first * width;
        const bool is_wrong = byte_bits((bytes)(margins < low)) >> first * sizeof(float) & 1;
        if (!is_wrong || !accelerator->updates_left) {
            *below = is_wrong;
            return from;
        }
        /* The floats get the update too, so that the next batch need not wait for the exact one. */
        const float *const steps = accelerator->steps + classes[from] * stride;
        for (size_t j = 0; j < width; j += FLOATS) {
            const floats sum =
                load_floats(weights + j) + load_floats(steps + j) * load_floats(x + j);
            memcpy(weights + j, &sum, sizeof sum);
        }
        const double step = rate * (2 * classes[from] - 1);
        add_packed(trainer->weights.values, step, x, width, packing.scale);
        if (trainer->parameters.average)
            add_packed(trainer->lag.values,
                       step * (double)(trainer->visits + from - accelerator->place), x, width,
                       packing.scale);
        trainer->updates++;
        accelerator->updates_left--;
        from++;
    }
    return from; /* rows too few for a batch count as close calls */
}
