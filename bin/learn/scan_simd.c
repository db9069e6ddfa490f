/* The search for mistakes among dense rows of two classes. */
#include "data/vectors.h"
#include "learn/accelerate.h"
#include "vector.h"

enum { LINE_DOUBLES = 8 };

/* Scores LANES rows at once, so that finding the first mistake takes no branch. */
INLINE size_t scan_list(struct pla_trainer *trainer, const uint32_t *list, size_t from, size_t to,
                        bool *below, bool may_update)
{
    const struct pla_matrix *const rows = trainer->examples.rows;
    struct pla_accelerator *const accelerator = trainer->accelerator;
    double *const weights = trainer->weights.values;
    const double margin = trainer->parameters.margin;
    const double high = margin + accelerator->error, low = margin - accelerator->error;
    const size_t width = rows->width, whole = width / LANES * LANES, ahead = accelerator->ahead;
    const double steps[2] = {-trainer->parameters.rate, trainer->parameters.rate};
    while (from < to) {
        const size_t count = PLA_MIN(to - from, LANES);
        const double *x[LANES];
        unsigned positive = 0;
        UNROLLED
        for (size_t r = 0; r < LANES; r++) {
            const size_t i =
                pla_listed(list, __builtin_expect(count == LANES, 1) ? from + r : from + r % count);
            x[r] = rows->values + i * width;
            positive |= (unsigned)rows->classes[i] << r;
        }
        const bool fetch = ahead && from + ahead + LANES <= to;
        doubles sums[LANES];
        UNROLLED
        for (size_t r = 0; r < LANES; r++)
            sums[r] = load(weights + whole) * load_first(x[r] + whole, width - whole);
        for (size_t j = 0; j < whole; j += LANES) {
            UNROLLED
            for (size_t r = 0; r < LANES; r++)
                sums[r] += load(weights + j) * load(x[r] + j);
        }
        if (fetch && !list)
            for (size_t j = 0; j < PLA_MIN(LANES * width, PLA_DOUBLES_AHEAD); j += LINE_DOUBLES)
                __builtin_prefetch(x[0] + ahead * width + j);
        for (size_t r = 0; fetch && list && r < LANES; r++) {
            const size_t i = list[from + ahead + r];
            __builtin_prefetch(rows->classes + i);
            for (size_t j = 0; j < PLA_MIN(width + LINE_DOUBLES - 1, 64); j += LINE_DOUBLES)
                __builtin_prefetch(rows->values + i * width + PLA_MIN(j, width - 1));
        }

        const doubles scores = sum_each(sums);
        const unsigned right = (lane_bits((words)(scores > high)) & positive) |
                               (lane_bits((words)(scores < -high)) & ~positive);
        const unsigned first = (unsigned)__builtin_ctz(~right);
        if (first >= count) {
            from += LANES;
            continue;
        }
        const unsigned wrong = (lane_bits((words)(scores < low)) & positive) |
                               (lane_bits((words)(scores > -low)) & ~positive);
        from += first;
        if (!(wrong >> first & 1) || !may_update || !accelerator->updates_left) {
            *below = wrong >> first & 1;
            return from;
        }
        const double step = steps[positive >> first & 1];
        const double *const row = rows->values + pla_listed(list, from) * width;
        add_scaled(weights, step, row, width);
        if (trainer->parameters.average)
            add_scaled(trainer->lag.values,
                       step * (double)(trainer->visits + from - accelerator->place), row, width);
        trainer->updates++;
        accelerator->updates_left--;
        from++;
    }
    return to;
}

size_t NAMED(pla_scan)(struct pla_trainer *trainer, const uint32_t *list, size_t from, size_t to,
                       bool *below)
{
    /* Each loop is quicker where the compiler knows these. */
    const struct pla_accelerator *const accelerator = trainer->accelerator;
    if (!list)
        return scan_list(trainer, nullptr, from, to, below, accelerator->updates_left);
    return accelerator->updates_left ? scan_list(trainer, list, from, to, below, true)
                                     : scan_list(trainer, list, from, to, below, false);
}

double NAMED(pla_distance)(const double *a, const double *b, size_t size)
{
    doubles sum = {};
    for (size_t j = 0; j < size; j += LANES) {
        const doubles difference = load(a + j) - load(b + j);
        sum += difference * difference;
    }
    return sum_all(sum)[0];
}

size_t NAMED(pla_first_at_most)(const double *values, size_t from, size_t to, double limit)
{
    /* Whole stretches are tested at once, since a loop that stops exactly is mispredicted. */
    enum { STRETCH = 32 };
    size_t at = from / LANES * LANES;
    for (uint64_t passed = (UINT64_C(1) << (from - at)) - 1; at < to; at += STRETCH, passed = 0) {
        UNROLLED
        for (size_t k = 0; k < STRETCH; k += LANES)
            passed |= (uint64_t)lane_bits((words)(load(values + at + k) > limit)) << k;
        if (passed != UINT32_MAX)
            return PLA_MIN(at + (size_t)__builtin_ctzll(~passed), to);
    }
    return to;
}

double NAMED(pla_greatest_of)(const double *values, size_t size)
{
    enum { CHAINS = 4 };
    doubles greatest[CHAINS] = {};
    size_t k = 0;
    for (; k + CHAINS * (size_t)LANES <= size; k += CHAINS * (size_t)LANES) {
        UNROLLED
        for (size_t c = 0; c < CHAINS; c++) {
            const doubles some = magnitude(load(values + k + c * LANES));
            greatest[c] =
                (doubles)choose((words)(some > greatest[c]), (words)some, (words)greatest[c]);
        }
    }
    double lanes[CHAINS * LANES];
    memcpy(lanes, greatest, sizeof lanes);
    return fmax(pla_greatest(lanes, PLA_COUNT(lanes)), pla_greatest(values + k, size - k));
}
