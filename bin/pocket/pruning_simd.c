/* Counts sure errors in single precision, for pruning.c. */
#include "pocket/pocket.h"
#include "vector.h"

enum { TILE_VECTORS = PLA_BATCH_VECTORS / 2 / LANES, TILE_ROWS = LANES / 2 };

void NAMED(pla_count_below)(const float *rows, size_t count, size_t width, const float *weights,
                            float limit, uint32_t *totals)
{
    counts below[TILE_VECTORS];
    memcpy(below, totals, sizeof below);
    for (const float *x = rows; x < rows + count * width; x += TILE_ROWS * width) {
        floats sums[TILE_ROWS * TILE_VECTORS] = {0};
        for (size_t j = 0; j < width; j++) {
            UNROLLED
            for (size_t k = 0; k < PLA_COUNT(sums); k++) {
                const floats some =
                    load_floats(weights + j * PLA_BATCH_VECTORS + k % TILE_VECTORS * 2 * LANES);
                sums[k] += some * x[k / TILE_VECTORS * width + j];
            }
        }
        UNROLLED
        for (size_t k = 0; k < PLA_COUNT(sums); k++)
            below[k % TILE_VECTORS] -= (counts)(sums[k] < limit);
    }
    memcpy(totals, below, sizeof below);
}
