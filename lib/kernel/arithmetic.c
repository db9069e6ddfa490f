#include "base/rule.h"
#include "kernel/kernel.h"
#include "kernel/vector.h"

enum { ROWS_AHEAD = 8, LINE_DOUBLES = 8, PREFETCHED_DOUBLES = 64 };

INLINE doubles magnitude(doubles vector)
{
    return (doubles)((words)vector & ~SIGN_BIT);
}

/*
 * This sum and the reference add the same n rounded products in different orders. Each is within
 * n * 2^-53 * A of their true sum, where A is the sum of their magnitudes. The doubt is twice the
 * greatest difference, and is infinite wherever the reference could overflow.
 */
static size_t scan(const struct pla_scan *scan, size_t from, size_t to, bool *below)
{
    const struct pla_matrix *const rows = scan->rows;
    const size_t width = rows->width, whole = width / LANES * LANES;
    const double *const weights = scan->weights;
    const doubles last_weights = whole < width ? load(weights + whole) : (doubles){0};
    const double rounding = (double)width * 0x1p-52;
    for (; from < to; from++) {
        const size_t i = pla_listed(scan->list, from);
        const double *const x = rows->values + i * width;
        if (scan->list && from + ROWS_AHEAD < to) {
            const double *const later = rows->values + scan->list[from + ROWS_AHEAD] * width;
            for (size_t j = 0; j < width && j < PREFETCHED_DOUBLES; j += LINE_DOUBLES)
                __builtin_prefetch(later + j);
            __builtin_prefetch(later + width - 1);
        }
        doubles sum = last_weights * load_first(x + whole, width - whole);
        doubles bulk = magnitude(sum);
        for (size_t j = 0; j < whole; j += LANES) {
            const doubles products = load(weights + j) * load(x + j);
            sum += products;
            bulk += magnitude(products);
        }
        const pair sums = sum_both(sum, bulk);
        const double excess = sums[0] * pla_sign_at(rows, i) - scan->margin;
        const double doubt = (sums[1] + sums[1]) * rounding;
        if (!(excess > doubt)) {
            *below = excess < -doubt;
            break;
        }
    }
    return from;
}

static void add(double *padded, double step, const double *values, size_t size)
{
    size_t j = 0;
    for (; j + LANES <= size; j += LANES)
        store(padded + j, load(padded + j) + step * load(values + j));
    if (j < size)
        store(padded + j, load(padded + j) + step * load_first(values + j, size - j));
}

static double distance(const double *a, const double *b, size_t size)
{
    doubles sum = {0};
    for (size_t j = 0; j < size; j += LANES) {
        const doubles difference = load(a + j) - load(b + j);
        sum += difference * difference;
    }
    return sum_both(sum, sum)[0];
}

enum { TILE_ROWS = 4, TILE_VECTORS = LANES == 8 ? 4 : 2 };

/*
 * Each lane runs the reference sum for one line of weights, so there is nothing to prove.
 * Rows scored together have the same columns. Returns zeros, or NaN where a score overflowed.
 */
INLINE doubles score_tile(const struct pla_row *rows, int row_count, const double *weights,
                          int vector_count, size_t stride, double *scores)
{
    doubles sums[TILE_ROWS][TILE_VECTORS] = {0}, check = {0};
    for (size_t k = 0; k < rows[0].size; k++) {
        const size_t column = row_count == 1 ? pla_column_at(rows[0], k) : k;
        UNROLLED
        for (int v = 0; v < vector_count; v++) {
            const doubles some = load(weights + column * stride + (size_t)v * LANES);
            UNROLLED
            for (int r = 0; r < row_count; r++)
                sums[r][v] += some * rows[r].values[k];
        }
    }
    UNROLLED
    for (int r = 0; r < row_count; r++) {
        UNROLLED
        for (int v = 0; v < vector_count; v++) {
            store(scores + (size_t)r * stride + (size_t)v * LANES, sums[r][v]);
            check += sums[r][v] * 0;
        }
    }
    return check;
}

INLINE doubles score_rows(const struct pla_row *rows, int row_count, const struct pla_bank *bank,
                          double *scores)
{
    doubles check = {0};
    for (size_t line = 0; line < bank->lines;) {
        const size_t left = (bank->lines - line + LANES - 1) / LANES;
        const double *const weights = bank->weights + line;
        const size_t taken = left >= TILE_VECTORS ? TILE_VECTORS : left >= 2 ? 2 : 1;
        if (taken == TILE_VECTORS)
            check +=
                score_tile(rows, row_count, weights, TILE_VECTORS, bank->stride, scores + line);
        else if (taken == 2)
            check += score_tile(rows, row_count, weights, 2, bank->stride, scores + line);
        else
            check += score_tile(rows, row_count, weights, 1, bank->stride, scores + line);
        line += taken * LANES;
    }
    return check;
}

static bool score(const struct pla_matrix *rows, const uint32_t *list, size_t from, size_t to,
                  const struct pla_bank *bank, double *scores)
{
    if (bank->stride == 1) {
        double check = 0;
        for (; from < to; from++, scores++) {
            *scores = pla_score(pla_row_at(rows, pla_listed(list, from)), bank->weights);
            check += *scores * 0;
        }
        return check == 0;
    }
    doubles check = {0};
    struct pla_row tile[TILE_ROWS];
    for (; !rows->sparse && from + TILE_ROWS <= to; from += TILE_ROWS) {
        UNROLLED
        for (size_t r = 0; r < TILE_ROWS; r++)
            tile[r] = pla_row_at(rows, pla_listed(list, from + r));
        check += score_rows(tile, TILE_ROWS, bank, scores);
        scores += TILE_ROWS * bank->stride;
    }
    for (; from < to; from++, scores += bank->stride) {
        tile[0] = pla_row_at(rows, pla_listed(list, from));
        check += score_rows(tile, 1, bank, scores);
    }
    return sum_both(check, check)[0] == 0;
}

static void tally(const double *scores, size_t stride, const uint16_t *classes, size_t count,
                  const double costs[2], double *totals)
{
    for (size_t line = 0; line < stride; line += LANES) {
        doubles total = load(totals + line);
        for (size_t i = 0; i < count; i++) {
            const words positive = (words)PLA_IS_POSITIVE(load(scores + i * stride + line));
            const words cost = (words)((doubles){0} + costs[classes[i]]);
            total += (doubles)((positive ^ -(uint64_t)classes[i]) & cost);
        }
        store(totals + line, total);
    }
}

const struct pla_arithmetic_kernels NAMED(arithmetic) = {scan, add, distance, score, tally};
