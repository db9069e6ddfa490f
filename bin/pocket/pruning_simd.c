/* Counts sure errors in single precision, for pruning.c. */
#include "pocket/pocket.h"
#include "vector.h"

enum { FLOATS = 2 * LANES };

/* Each lane is a candidate. */
static void count_two_classes(const float *rows, const float *end, size_t width,
                              const struct pla_float_batch *batch, uint32_t *totals)
{
    enum { VECTORS = PLA_BATCH_SIZE / FLOATS, ROWS = LANES / 2 };
    counts below[VECTORS];
    memcpy(below, totals, sizeof below);
    for (const float *x = rows; x < end; x += ROWS * width) {
        floats sums[ROWS * VECTORS] = {0};
        for (size_t j = 0; j < width; j++) {
            UNROLLED
            for (size_t k = 0; k < PLA_COUNT(sums); k++)
                sums[k] += load_floats(batch->weights + j * PLA_BATCH_SIZE + k % VECTORS * FLOATS) *
                           x[k / VECTORS * width + j];
        }
        UNROLLED
        for (size_t k = 0; k < PLA_COUNT(sums); k++)
            below[k % VECTORS] -= (counts)(sums[k] < -batch->error);
    }
    memcpy(totals, below, sizeof below);
}

/* With more classes each lane is a row, and so many vectors of them go through a batch together. */
enum { GROUP = 4 };

/* A row's own score is kept apart, and stands as minus infinity among those of its rivals. */
INLINE void keep_scores(floats *own, floats *rivals, const floats *scores, const float *truths,
                        float label)
{
    UNROLLED
    for (size_t g = 0; g < GROUP; g++) {
        const words is_own = (words)(load_floats(truths + g * FLOATS) == label);
        own[g] = (floats)choose(is_own, (words)scores[g], (words)own[g]);
        rivals[g] = (floats)choose(is_own, (words)((floats){0} - INFINITY), (words)scores[g]);
    }
}

INLINE uint32_t count_beaten(const floats *own, const floats *rivals, size_t classes, float error)
{
    counts beaten[GROUP] = {0}, all = {0};
    for (size_t c = 0; c < classes; c++) {
        UNROLLED
        for (size_t g = 0; g < GROUP; g++)
            beaten[g] |= (counts)(rivals[c * GROUP + g] > own[g] + error);
    }
    uint32_t total = 0;
    UNROLLED
    for (size_t g = 0; g < GROUP; g++)
        all -= beaten[g];
    for (size_t lane = 0; lane < FLOATS; lane++)
        total += all[lane];
    return total;
}

static void count_many_classes(const float *x, size_t width, size_t classes,
                               const struct pla_float_batch *batch, uint32_t *totals)
{
    floats own[GROUP] = {0}, *const rivals = (void *)batch->scores;
    for (size_t pair = 0; pair < batch->pairs; pair++) {
        const float *const weights = batch->weights + 2 * pair * width;
        floats sums[2 * GROUP] = {0};
        for (size_t j = 0; j < width; j++) {
            UNROLLED
            for (size_t k = 0; k < PLA_COUNT(sums); k++)
                sums[k] += load_floats(x + j * PLA_TILE + k % GROUP * FLOATS) *
                           weights[k / GROUP * width + j];
        }
        UNROLLED
        for (size_t k = 0; k < 2; k++) {
            const uint16_t label = batch->classes[pair][k];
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
    const size_t width = pruner->width;
    if (pruner->classes == 2) {
        count_two_classes(pruner->rows + from * width, pruner->rows + to * width, width, batch,
                          totals);
        return;
    }
    for (size_t i = from; i < to; i += (size_t)GROUP * FLOATS)
        count_many_classes(pruner->rows + i / PLA_TILE * PLA_TILE * (width + 1) + i % PLA_TILE,
                           width, pruner->classes, batch, totals);
}
