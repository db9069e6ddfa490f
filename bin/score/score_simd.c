/* Reference scores, for many rows or many weight vectors at once. */
#include "score/score.h"
#include "vector.h"

enum { TILE_ROWS = 4, TILE_VECTORS = LANES == 8 ? 4 : 2, TILES_AHEAD = 2 };

struct tile {
    struct pla_row rows[TILE_ROWS];
    const double *later[TILE_ROWS]; /* rows to fetch meanwhile */
};

/*
 * Each lane runs the reference sum for one weight vector, so there is nothing to prove.
 * Rows scored together have the same columns. Returns zeros, or NaN where a score overflowed.
 */
INLINE doubles score_tile(const struct tile *tile, int row_count, const double *weights,
                          int vector_count, size_t stride, double *scores)
{
    const struct pla_row *const rows = tile->rows;
    doubles sums[TILE_ROWS][TILE_VECTORS] = {}, check = {};
    for (size_t k = 0; k < rows[0].size; k++) {
        if (row_count > 1)
            __builtin_prefetch(tile->later[k % (size_t)row_count] + k);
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

INLINE doubles score_rows(const struct pla_matrix *rows, const uint32_t *list, size_t from,
                          size_t end, int row_count, const struct pla_weights *matrix,
                          double *scores)
{
    struct tile tile;
    UNROLLED
    for (size_t r = 0; r < (size_t)row_count; r++) {
        tile.rows[r] = pla_row_at(rows, pla_listed(list, from + r));
        tile.later[r] =
            pla_row_at(rows, pla_listed(list, PLA_MIN(from + r + TILES_AHEAD * (size_t)row_count,
                                                      end - 1)))
                .values;
    }
    doubles check = {};
    for (size_t first = 0; first < matrix->vectors;) {
        const size_t left = (matrix->vectors - first + LANES - 1) / LANES;
        const double *const weights = matrix->values + first;
        const size_t taken = left >= TILE_VECTORS ? TILE_VECTORS : left >= 2 ? 2 : 1;
        if (taken == TILE_VECTORS)
            check += score_tile(&tile, row_count, weights, TILE_VECTORS, matrix->column_stride,
                                scores + first);
        else if (taken == 2)
            check +=
                score_tile(&tile, row_count, weights, 2, matrix->column_stride, scores + first);
        else
            check +=
                score_tile(&tile, row_count, weights, 1, matrix->column_stride, scores + first);
        first += taken * LANES;
    }
    return check;
}

/*
 * For a single weight vector. One sum waits on each addition, so those of several rows run side by
 * side.
 */
INLINE bool score_singly(const struct pla_matrix *rows, const uint32_t *list, size_t from,
                         size_t to, const double *weights, double *scores)
{
    const size_t count = to - from;
    size_t k = 0;
    for (; !rows->sparse && k + TILE_ROWS <= count; k += TILE_ROWS) {
        double sums[TILE_ROWS] = {};
        for (size_t j = 0; j < rows->width; j++) {
            UNROLLED
            for (size_t r = 0; r < TILE_ROWS; r++)
                sums[r] +=
                    weights[j] * rows->values[pla_listed(list, from + k + r) * rows->width + j];
        }
        memcpy(scores + k, sums, sizeof sums);
    }
    for (; k < count; k++)
        scores[k] = pla_score_at(rows, pla_listed(list, from + k), weights);
    bool finite = true;
    for (k = 0; k < count; k++)
        finite &= __builtin_isfinite(scores[k]) != 0;
    return finite;
}

bool NAMED(pla_score_rows)(const struct pla_matrix *rows, const uint32_t *list, size_t from,
                           size_t to, const struct pla_weights *matrix, double *scores)
{
    if (matrix->column_stride == 1)
        return list ? score_singly(rows, list, from, to, matrix->values, scores)
                    : score_singly(rows, nullptr, from, to, matrix->values, scores);
    if (matrix->sparse) {
        bool finite = true;
        for (; from < to; from++, scores += matrix->column_stride)
            finite &= pla_scores(pla_row_at(rows, pla_listed(list, from)), matrix, scores);
        return finite;
    }
    doubles check = {};
    const size_t end = list ? to : rows->count;
    while (from < to) {
        const size_t left = rows->sparse ? 1 : to - from, taken = left >= TILE_ROWS ? TILE_ROWS
                                                                  : left >= 2       ? 2
                                                                                    : 1;
        if (taken == TILE_ROWS)
            check += score_rows(rows, list, from, end, TILE_ROWS, matrix, scores);
        else if (taken == 2)
            check += score_rows(rows, list, from, end, 2, matrix, scores);
        else
            check += score_rows(rows, list, from, end, 1, matrix, scores);
        from += taken;
        scores += taken * matrix->column_stride;
    }
    return sum_all(check)[0] == 0;
}

void NAMED(pla_tally)(const struct pla_scorer *scorer, const struct pla_examples *examples,
                      size_t from, size_t to, double *totals)
{
    const size_t stride = scorer->weights.column_stride, classes = scorer->classes;
    const size_t each = pla_vectors_for(classes), models = scorer->weights.vectors / each;
    /* Two-class models are judged a vector at a time, and others one by one. */
    const bool side_by_side = classes == 2 && stride > 1, last_wins = scorer->weights.last_wins;
    for (size_t model = 0; model < models; model += side_by_side ? LANES : 1) {
        const double *scores = scorer->scores + model * each;
        doubles total = side_by_side ? load(totals + model) : (doubles){totals[model]};
        for (size_t k = from; k < to; k++, scores += stride) {
            const size_t i = pla_listed(examples->subset, k);
            const uint64_t truth = examples->rows->classes[i];
            const words cost =
                (words)((doubles){} + (examples->weights ? examples->weights[i] : 1));
            const size_t predicted = classes == 2 ? PLA_IS_POSITIVE(*scores, last_wins)
                                                  : pla_winner(scores, classes, last_wins);
            const words wrong = side_by_side
                                    ? (words)PLA_IS_POSITIVE(load(scores), last_wins) ^ -truth
                                    : (words){} - (predicted != truth);
            total += (doubles)(wrong & cost);
        }
        if (side_by_side)
            store(totals + model, total);
        else
            totals[model] = total[0];
    }
}
