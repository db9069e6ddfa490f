#include "learn/sieve.h"

#include <math.h>
#include <stdlib.h>

#include "base/rule.h"
#include "learn/vectors.h"

enum {
    FEWEST_ROWS = 1024,
    PASSES_PER_ANCHOR = 12, /* an anchor costs about three passes over the rows */
};

static bool allocate(struct pla_sieve *sieve)
{
    const struct pla_matrix *const rows = sieve->scan.rows;
    if (!sieve->kernels) {
        const size_t most_listed = rows->count / 2 + 1;
        sieve->kernels = pla_cpu()->scan;
        sieve->anchor = malloc(pla_padded(rows->width) * sizeof *sieve->anchor);
        sieve->slack = malloc(rows->count * sizeof *sieve->slack);
        sieve->places = malloc((sieve->scan.list ? 2 : 1) * most_listed * sizeof *sieve->places);
        sieve->rows =
            sieve->places && sieve->scan.list ? sieve->places + most_listed : sieve->places;
    }
    return sieve->anchor && sieve->slack && sieve->places;
}

static bool drop_anchor(struct pla_sieve *sieve)
{
    const struct pla_matrix *const rows = sieve->scan.rows;
    const double square =
        pla_squared_length((struct pla_row){sieve->scan.weights, NULL, rows->width});
    if (!pla_is_moderate(square) || !allocate(sieve))
        return false;
    memcpy(sieve->anchor, sieve->scan.weights, pla_padded(rows->width) * sizeof *sieve->anchor);
    sieve->anchor_length = sqrt(square);
    for (size_t i = 0; i < rows->count; i++) {
        const struct pla_row row = pla_row_at(rows, i);
        const double lead = pla_sign_at(rows, i) * pla_score(row, sieve->anchor);
        const double row_square = pla_squared_length(row);
        const bool clear = lead > sieve->scan.margin && pla_is_moderate(row_square);
        sieve->slack[i] = clear ? (float)((lead - sieve->scan.margin) / sqrt(row_square)) : 0;
    }
    sieve->reach = 0;
    return true;
}

static void list_rows(struct pla_sieve *sieve)
{
    const size_t count = sieve->scan.rows->count, most = count / 2;
    const uint32_t *const order = sieve->scan.list;
    const float *const slack = sieve->slack;
    /* A little more, to cover the rounding of slack and reach to float. */
    const float reach = (float)(sieve->reach * 1.001);
    size_t listed = 0;
    for (size_t place = 0; place < count && listed < most; place++) {
        sieve->places[listed] = (uint32_t)place;
        listed += slack[pla_listed(order, place)] <= reach;
    }
    for (size_t k = 0; order && k < listed; k++)
        sieve->rows[k] = order[sieve->places[k]];
    sieve->count = listed;
    sieve->on = listed < most;
}

/*
 * Rounding moves the scores under a and w by at most width * 2^-53 * |x| * (|a| + |w|), which
 * counts here as extra drift.
 */
void pla_sieve_follow(struct pla_sieve *sieve, const double *weights)
{
    const size_t width = sieve->scan.rows->width;
    double drift = sqrt(sieve->kernels->distance(weights, sieve->anchor, pla_padded(width)));
    drift += (drift + sieve->anchor_length) * (double)(width + 8) * 0x1p-50 + 1e-35;
    if (drift <= sieve->reach)
        return;
    sieve->reach = 1.25 * drift;
    sieve->on = sieve->reach < 1e35;
    if (sieve->on)
        list_rows(sieve);
}

void pla_sieve_begin_epoch(struct pla_sieve *sieve, const struct pla_scan *scan, bool reordered)
{
    const uint64_t interval = PASSES_PER_ANCHOR * (uint64_t)scan->rows->count;
    if (scan->rows->count < FEWEST_ROWS)
        return;
    sieve->scan = *scan;
    /* While it does not pay, it is tried ever more rarely. */
    if (sieve->work >= sieve->work_at_anchor + interval + (sieve->on ? 0 : sieve->work / 8)) {
        sieve->work_at_anchor = sieve->work;
        sieve->on = drop_anchor(sieve);
        if (sieve->on)
            pla_sieve_follow(sieve, scan->weights);
    } else if (sieve->on && reordered) {
        list_rows(sieve);
    }
}

size_t pla_sieve_place(const struct pla_sieve *sieve, size_t place)
{
    const size_t hint = sieve->hint;
    if (place == sieve->scan.rows->count)
        return sieve->count;
    if (hint > 0 && hint <= sieve->count && sieve->places[hint - 1] + 1 == place)
        return hint;
    size_t low = 0, high = sieve->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (sieve->places[middle] < place)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void pla_sieve_free(struct pla_sieve *sieve)
{
    free(sieve->anchor);
    free(sieve->slack);
    free(sieve->places);
}
