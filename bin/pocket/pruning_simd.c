/* Counts sure errors in single precision, for pruning.c. */
#include "pocket/pocket.h"
#include "vector.h"

/* Each lane is a row, and so many vectors of them are scored together. */
enum { FLOATS = 2 * LANES, GROUP = 4 };

/* Scores a group of rows under one weight vector, and then under another. */
INLINE void score_pair(floats *sums, const float *x, size_t width, const float *first,
                       const float *second)
{
    for (size_t j = 0; j < width; j++) {
        UNROLLED
        for (size_t k = 0; k < 2 * (size_t)GROUP; k++)
            sums[k] += load_floats(x + j * PLA_TILE + k % GROUP * FLOATS) *
                       (k < GROUP ? first : second)[j];
    }
}

INLINE uint32_t sum_of(counts some)
{
    uint32_t total = 0;
    for (size_t lane = 0; lane < FLOATS; lane++)
        total += some[lane];
    return total;
}

INLINE const float *group_at(const struct pla_pruner *pruner, size_t i)
{
    return pruner->rows + i / PLA_TILE * PLA_TILE * (pruner->width + (pruner->classes > 2)) +
           i % PLA_TILE;
}

static void count_two_classes(const struct pla_pruner *pruner, size_t from, size_t to,
                              const struct pla_float_batch *batch, const uint16_t pair[2],
                              uint32_t *totals)
{
    const size_t width = pruner->width;
    counts below[2] = {};
    for (size_t i = from; i < to; i += (size_t)GROUP * FLOATS) {
        floats sums[2 * GROUP] = {};
        score_pair(sums, group_at(pruner, i), width, batch->weights + pair[0] * width,
                   batch->weights + pair[1] * width);
        UNROLLED
        for (size_t k = 0; k < PLA_COUNT(sums); k++)
            below[k / GROUP] -= (counts)(sums[k] < -batch->error);
    }
    totals[pair[0]] += sum_of(below[0]);
    totals[pair[1]] += pair[1] == pair[0] ? 0 : sum_of(below[1]);
}

/* A row's own score is kept apart, and stands as minus infinity among those of its rivals. */
INLINE void keep_scores(floats *own, floats *rivals, const floats *scores, const float *truths,
                        float label)
{
    UNROLLED
    for (size_t g = 0; g < GROUP; g++) {
        const words is_own = (words)(load_floats(truths + g * FLOATS) == label);
        own[g] = (floats)choose(is_own, (words)scores[g], (words)own[g]);
        rivals[g] = (floats)choose(is_own, (words)((floats){} - INFINITY), (words)scores[g]);
    }
}

INLINE uint32_t count_beaten(const floats *own, const floats *rivals, size_t classes, float error)
{
    counts beaten[GROUP] = {}, all = {};
    for (size_t c = 0; c < classes; c++) {
        UNROLLED
        for (size_t g = 0; g < GROUP; g++)
            beaten[g] |= (counts)(rivals[c * GROUP + g] > own[g] + error);
    }
    UNROLLED
    for (size_t g = 0; g < GROUP; g++)
        all -= beaten[g];
    return sum_of(all);
}

static void count_many_classes(const float *x, size_t width, size_t classes,
                               const struct pla_float_batch *batch, uint32_t *totals)
{
    floats own[GROUP] = {}, *const rivals = (void *)batch->scores;
    for (size_t pair = 0; pair < batch->count; pair++) {
        const float *const weights = batch->weights + 2 * pair * width;
        floats sums[2 * GROUP] = {};
        score_pair(sums, x, width, weights, weights + width);
        UNROLLED
        for (size_t k = 0; k < 2; k++) {
            const uint16_t label = batch->pairs[pair][k];
            keep_scores(own, rivals + (size_t)label * GROUP, sums + k * GROUP, x + width * PLA_TILE,
                        label);
        }
        if (pair >= batch->first)
            totals[pair - batch->first] += count_beaten(own, rivals, classes, batch->error);
    }
}

void NAMED(pla_count_sure_errors)(const struct pla_pruner *pruner, size_t from, size_t to,
                                  const struct pla_float_batch *batch, uint32_t *totals)
{
    for (size_t pair = 0; pruner->classes == 2 && pair < batch->count; pair++)
        count_two_classes(pruner, from, to, batch, batch->pairs[pair], totals);
    for (size_t i = from; pruner->classes > 2 && i < to; i += (size_t)GROUP * FLOATS)
        count_many_classes(group_at(pruner, i), pruner->width, pruner->classes, batch, totals);
}
