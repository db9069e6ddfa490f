/* The pass over all the rows that running.c makes for each candidate. */
#include "pocket/pocket.h"
#include "vector.h"

size_t NAMED(pla_count_by_sign)(const struct pla_running_scores *running, double offset,
                                double rounding, double *errors)
{
    const double *const scores = running->scores, *const sizes = running->sizes,
                        *const costs = running->costs;
    const size_t count = running->judged.rows->count;
    doubles totals[PLA_LANES / LANES] = {};
    const bool last_wins = running->last_wins;
    size_t close = 0;
    for (size_t first = 0; first < count; first += PLA_LANES) {
        unsigned clear = 0;
        UNROLLED
        for (size_t k = 0; k < PLA_COUNT(totals); k++) {
            const size_t i = first + k * LANES;
            const doubles score = load(scores + i) + offset;
            const words is_clear = (words)(magnitude(score) >= rounding * load(sizes + i));
            totals[k] += (doubles)((words)PLA_IS_POSITIVE(score, last_wins) & is_clear &
                                   (words)load(costs + i));
            clear |= lane_bits(is_clear) << k * LANES;
        }
        for (unsigned left = clear ^ ((1U << PLA_LANES) - 1); left; left &= left - 1)
            running->close[close++] = (uint32_t)first + (uint32_t)__builtin_ctz(left);
    }
    for (size_t k = 0; k < PLA_COUNT(totals); k++)
        *errors -= sum_all(totals[k])[0];
    return close;
}
