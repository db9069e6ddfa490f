#include "data/rounding.h"
#include "data/vectors.h"
#include "learn/accelerate.h"

/* An anchor costs about three passes over the rows. */
enum { PASSES_PER_ANCHOR = 8 };

static bool set_anchor(struct pla_screening *screening, const struct pla_trainer *trainer)
{
    const struct pla_matrix *const rows = trainer->examples.rows;
    const double *const weights = trainer->weights.values, margin = trainer->parameters.margin;
    const double square = pla_squared_length((struct pla_row){weights, nullptr, rows->width});
    if (!pla_is_moderate(square))
        return false;
    if (!screening->anchor) {
        const size_t most_listed = trainer->examples.count / 2 + 1;
        screening->anchor = pla_allocate(pla_padded(rows->width), sizeof *screening->anchor);
        screening->slack = pla_allocate(rows->count, sizeof *screening->slack);
        screening->places =
            pla_allocate((trainer->order ? 2 : 1) * most_listed, sizeof *screening->places);
        screening->rows = screening->places + (trainer->order ? most_listed : 0);
    }
    memcpy(screening->anchor, weights, rows->width * sizeof *weights);
    screening->anchor_length = sqrt(square);
    for (size_t i = 0; i < rows->count; i++) {
        const struct pla_row row = pla_row_at(rows, i);
        const double excess =
            pla_sign_at(rows, i) * pla_dot(row.values, weights, row.size) - margin;
        const double row_square = pla_dot(row.values, row.values, row.size);
        screening->slack[i] =
            excess > 0 && pla_is_moderate(row_square) ? (float)(excess / sqrt(row_square)) : 0;
    }
    screening->reach = 0;
    return true;
}

/* Screening turns itself off if it would list half of the rows. */
static void list_rows(struct pla_screening *screening, const struct pla_trainer *trainer)
{
    const size_t count = trainer->examples.count, most = count / 2;
    const uint32_t *const order = trainer->order;
    const float *const slack = screening->slack;
    /* A little more, to cover the rounding of slack and reach to float. */
    const float reach = (float)(screening->reach * 1.001);
    size_t listed = 0;
    for (size_t place = 0; place < count && listed < most; place++) {
        screening->places[listed] = (uint32_t)place;
        listed += slack[pla_listed(order, place)] <= reach;
    }
    for (size_t k = 0; order && k < listed; k++)
        screening->rows[k] = order[screening->places[k]];
    screening->count = listed;
    screening->on = listed < most;
}

/* The rounding of the scores under a and under w counts as extra drift. */
void pla_screen_update(struct pla_screening *screening, const struct pla_trainer *trainer)
{
    const size_t width = trainer->width;
    double drift = sqrt(
        PLA_KERNEL(pla_distance)(trainer->weights.values, screening->anchor, pla_padded(width)));
    drift += 2 * (drift + screening->anchor_length) * pla_rounding(width, PLA_DOUBLE_UNIT) + 1e-35;
    if (drift <= screening->reach)
        return;
    screening->reach = 1.25 * drift;
    screening->on = screening->reach < 1e35;
    if (screening->on)
        list_rows(screening, trainer);
}

void pla_screen_epoch(struct pla_screening *screening, const struct pla_trainer *trainer)
{
    const uint64_t interval = PASSES_PER_ANCHOR * (uint64_t)trainer->examples.count;
    const enum pla_order order = trainer->parameters.order;
    if (trainer->examples.count < PLA_MANY_ROWS)
        return;
    /* While it does not pay, it is tried ever more rarely. */
    if (screening->work >=
        screening->work_at_anchor + interval + (screening->on ? 0 : screening->work / 8)) {
        screening->work_at_anchor = screening->work;
        screening->on = set_anchor(screening, trainer);
        if (screening->on)
            pla_screen_update(screening, trainer);
    } else if (screening->on && (order == PLA_RESHUFFLE || order == PLA_RANDOM)) {
        list_rows(screening, trainer);
    }
}

size_t pla_screened_place(const struct pla_screening *screening, size_t place)
{
    const size_t hint = screening->hint;
    if (hint > 0 && hint <= screening->count && screening->places[hint - 1] + 1 == place)
        return hint;
    size_t low = 0, high = screening->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (screening->places[middle] < place)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
