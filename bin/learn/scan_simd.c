/*
 * The search for mistakes among dense rows of two classes. For A in the bound on rounding it takes
 * twice the sum of the products' sizes, which is infinite wherever the reference could overflow.
 */
#include "learn/accelerate.h"
#include "vector.h"

enum { LINE_DOUBLES = 8, DOUBLES_AHEAD = 1024, CACHED_DOUBLES = 1 << 16 };

/* How many places ahead to fetch rows, or 0 if they all stay in the cache. */
INLINE size_t fetching_distance(const struct pla_matrix *rows)
{
    return rows->count * rows->width > CACHED_DOUBLES
               ? DOUBLES_AHEAD / (rows->width + 2 * LINE_DOUBLES) + LANES
               : 0;
}

/* Adds the products of one stretch of columns for LANES rows, and returns their magnitudes. */
INLINE doubles add_products(doubles *sums, const double *const *x, const double *weights, size_t j,
                            size_t count, bool first)
{
    doubles sizes[2] = {0};
    UNROLLED
    for (int r = 0; r < LANES; r++) {
        const doubles products =
            load(weights + j) * (first ? load_first(x[r] + j, count) : load(x[r] + j));
        sums[r] = first ? products : sums[r] + products;
        sizes[r % 2] = r < 2 ? magnitude(products) : sizes[r % 2] + magnitude(products);
    }
    return sizes[0] + sizes[1];
}

/* Scores LANES rows at once, so that finding the first mistake takes no branch. */
INLINE size_t scan_list(const struct pla_trainer *trainer, const uint32_t *list, size_t from,
                        size_t to, bool *below)
{
    const struct pla_matrix *const rows = trainer->examples.rows;
    const double *const weights = trainer->weights.values, margin = trainer->parameters.margin;
    const size_t width = rows->width, whole = width / LANES * LANES,
                 ahead = fetching_distance(rows);
    const double rounding = pla_rounding(width, PLA_DOUBLE_UNIT);
    for (; from < to; from += LANES) {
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
        doubles sums[LANES], sizes = add_products(sums, x, weights, whole, width - whole, true);
        for (size_t j = 0; j < whole; j += LANES)
            sizes += add_products(sums, x, weights, j, LANES, false);
        if (fetch && !list)
            for (size_t j = 0; j < PLA_MIN(LANES * width, DOUBLES_AHEAD); j += LINE_DOUBLES)
                __builtin_prefetch(x[0] + ahead * width + j);
        for (size_t r = 0; fetch && list && r < LANES; r++) {
            const size_t i = list[from + ahead + r];
            __builtin_prefetch(rows->classes + i);
            for (size_t j = 0; j < PLA_MIN(width + LINE_DOUBLES - 1, 64); j += LINE_DOUBLES)
                __builtin_prefetch(rows->values + i * width + PLA_MIN(j, width - 1));
        }

        const doubles scores = sum_each(sums), error = sum_all(sizes + sizes) * rounding;
        const doubles as_positive = scores - margin, as_negative = -scores - margin;
        const unsigned right = (lane_bits((words)(as_positive > error)) & positive) |
                               (lane_bits((words)(as_negative > error)) & ~positive);
        const unsigned first = (unsigned)__builtin_ctz(~right);
        if (first < count) {
            const unsigned wrong = (lane_bits((words)(as_positive < -error)) & positive) |
                                   (lane_bits((words)(as_negative < -error)) & ~positive);
            *below = wrong >> first & 1;
            return from + first;
        }
    }
    return to;
}

size_t NAMED(pla_scan)(const struct pla_trainer *trainer, const uint32_t *list, size_t from,
                       size_t to, bool *below)
{
    return list ? scan_list(trainer, list, from, to, below)
                : scan_list(trainer, NULL, from, to, below);
}

double NAMED(pla_distance)(const double *a, const double *b, size_t size)
{
    doubles sum = {0};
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
