/*
 * The search for mistakes among dense rows of two classes.
 *
 * These sums and the reference add the same n rounded products in different orders. Each is within
 * n * 2^-53 * A of their true sum, where A is at least the sum of their magnitudes. The doubt is
 * twice the greatest difference, and is infinite wherever the reference could overflow.
 */
#include "kernel/kernel.h"
#include "kernel/vector.h"

enum { LINE_DOUBLES = 8, DOUBLES_AHEAD = 1024, CACHED_DOUBLES = 1 << 16 };

INLINE doubles magnitude(doubles vector)
{
    return (doubles)((words)vector & ~SIGN_BIT);
}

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
    doubles bulk[2] = {0};
    UNROLLED
    for (int r = 0; r < LANES; r++) {
        const doubles products =
            load(weights + j) * (first ? load_first(x[r] + j, count) : load(x[r] + j));
        sums[r] = first ? products : sums[r] + products;
        bulk[r % 2] = r < 2 ? magnitude(products) : bulk[r % 2] + magnitude(products);
    }
    return bulk[0] + bulk[1];
}

/* Scores LANES rows at once, so that finding the first mistake takes no branch. */
INLINE size_t scan_list(const struct pla_scan *scan, const uint32_t *list, size_t from, size_t to,
                        bool *below)
{
    const struct pla_matrix *const rows = scan->rows;
    const size_t width = rows->width, whole = width / LANES * LANES,
                 ahead = fetching_distance(rows);
    const double rounding = (double)width * 0x1p-52;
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
        doubles sums[LANES],
            bulk = add_products(sums, x, scan->weights, whole, width - whole, true);
        for (size_t j = 0; j < whole; j += LANES)
            bulk += add_products(sums, x, scan->weights, j, LANES, false);
        if (fetch && !list)
            for (size_t j = 0; j < PLA_MIN(LANES * width, DOUBLES_AHEAD); j += LINE_DOUBLES)
                __builtin_prefetch(x[0] + ahead * width + j);
        for (size_t r = 0; fetch && list && r < LANES; r++) {
            const size_t i = list[from + ahead + r];
            __builtin_prefetch(rows->classes + i);
            for (size_t j = 0; j < PLA_MIN(width + LINE_DOUBLES - 1, 64); j += LINE_DOUBLES)
                __builtin_prefetch(rows->values + i * width + PLA_MIN(j, width - 1));
        }

        const doubles scores = sum_each(sums), doubt = sum_all(bulk + bulk) * rounding;
        const doubles as_positive = scores - scan->margin, as_negative = -scores - scan->margin;
        const unsigned right = (lane_bits((words)(as_positive > doubt)) & positive) |
                               (lane_bits((words)(as_negative > doubt)) & ~positive);
        const unsigned first = (unsigned)__builtin_ctz(~right);
        if (first < count) {
            const unsigned wrong = (lane_bits((words)(as_positive < -doubt)) & positive) |
                                   (lane_bits((words)(as_negative < -doubt)) & ~positive);
            *below = wrong >> first & 1;
            return from + first;
        }
    }
    return to;
}

static size_t scan(const struct pla_scan *scan, size_t from, size_t to, bool *below)
{
    return scan->list ? scan_list(scan, scan->list, from, to, below)
                      : scan_list(scan, NULL, from, to, below);
}

INLINE void add(double *padded, double step, const double *values, size_t size)
{
    size_t j = 0;
    for (; j + LANES <= size; j += LANES)
        store(padded + j, load(padded + j) + step * load(values + j));
    if (j < size)
        store(padded + j, load(padded + j) + step * load_first(values + j, size - j));
}

/* Returns a row's products summed down the lanes, and likewise their magnitudes. */
INLINE doubles sum_products(const double *weights, const double *x, size_t width,
                            const double *later, doubles *bulk)
{
    const size_t whole = width / LANES * LANES;
    doubles sum = load(weights + whole) * load_first(x + whole, width - whole);
    *bulk = magnitude(sum);
    size_t j = 0;
    for (; j + LANES < whole; j += 2 * LANES) {
        UNROLLED
        for (size_t k = 0; k < 2 * LANES; k += LINE_DOUBLES)
            __builtin_prefetch(later + j + k);
        const doubles a = load(weights + j) * load(x + j),
                      b = load(weights + j + LANES) * load(x + j + LANES);
        sum += a + b;
        *bulk += magnitude(a) + magnitude(b);
    }
    __builtin_prefetch(later + j);
    if (j < whole) {
        const doubles products = load(weights + j) * load(x + j);
        sum += products;
        *bulk += magnitude(products);
    }
    return sum;
}

/* A is LANES times the greatest lane of magnitudes, so a verdict must hold in every lane. */
INLINE size_t chase_list(const struct pla_scan *scan, const uint32_t *list, size_t from, size_t to,
                         struct pla_chase *chase)
{
    enum { EVERY_LANE = (1 << LANES) - 1 };
    const struct pla_matrix rows = *scan->rows;
    double *const weights = chase->weights;
    const size_t width = rows.width, ahead = fetching_distance(&rows);
    const double margin = scan->margin, rounding = (double)width * 0x1p-52;
    size_t count = 0;
    for (; from < to; from++) {
        const size_t i = pla_listed(list, from),
                     later = pla_listed(list, PLA_MIN(from + ahead, rows.count - 1));
        const double *const x = rows.values + i * width;
        const uint64_t class = rows.classes[i];
        if (list) {
            __builtin_prefetch(rows.classes + later);
            __builtin_prefetch(rows.values + later * width + width - 1);
        }
        doubles bulk;
        const doubles score =
            sum_all(sum_products(weights, x, width, rows.values + later * width, &bulk));
        const doubles lead = (doubles)((words)score ^ ~class << 63),
                      doubt = bulk * (2 * LANES) * rounding;
        if (lane_bits((words)(lead > margin + doubt)) == EVERY_LANE)
            continue;
        if (lane_bits((words)(lead < margin - doubt)) != EVERY_LANE)
            break;
        add(weights, chase->steps[class], x, width);
        chase->places[count++] = (uint32_t)from;
    }
    chase->count = count;
    return from;
}

static size_t chase(const struct pla_scan *scan, size_t from, size_t to, struct pla_chase *chase)
{
    return scan->list ? chase_list(scan, scan->list, from, to, chase)
                      : chase_list(scan, NULL, from, to, chase);
}

static double distance(const double *a, const double *b, size_t size)
{
    doubles sum = {0};
    for (size_t j = 0; j < size; j += LANES) {
        const doubles difference = load(a + j) - load(b + j);
        sum += difference * difference;
    }
    return sum_all(sum)[0];
}

const struct pla_scan_kernels NAMED(scan) = {scan, chase, add, distance};
