/*
 * The sample is Duffield, Lund and Thorup's priority sampling (2007): a value's priority is its
 * weight over a uniform random number, and one that is kept stands for at least the threshold.
 */
#include "encode/bins.h"

#include <stdio.h>

enum { MOST_DRAWS = 4096 };

void pla_sample_value(struct pla_reservoir *reservoir, double value, double weight)
{
    const double chance = 1 - pla_random_unit(&reservoir->random);
    if (weight <= reservoir->threshold * chance)
        return;
    PLA_RESERVE(reservoir->draws, reservoir->room, reservoir->count + 1);
    reservoir->draws[reservoir->count++] = (struct pla_draw){value, weight, weight / chance};
    while (reservoir->count == MOST_DRAWS) {
        double least = INFINITY;
        size_t kept = 0;
        for (size_t k = 0; k < MOST_DRAWS; k++)
            least = fmin(least, reservoir->draws[k].priority);
        reservoir->threshold = 1.5 * least;
        for (size_t k = 0; k < MOST_DRAWS; k++)
            if (reservoir->draws[k].priority > reservoir->threshold)
                reservoir->draws[kept++] = reservoir->draws[k];
        reservoir->count = kept;
    }
}

static int by_value(const void *left, const void *right)
{
    const struct pla_draw *const a = left, *const b = right;
    return a->value != b->value ? (a->value > b->value) - (a->value < b->value)
                                : (a->weight > b->weight) - (a->weight < b->weight);
}

/* Leaves the distinct values in order, each with the weight of those up to it. Returns how many. */
static size_t accumulate(struct pla_reservoir *reservoir)
{
    struct pla_draw *const draws = reservoir->draws;
    size_t distinct = 0;
    double total = 0;
    if (draws)
        qsort(draws, reservoir->count, sizeof *draws, by_value);
    for (size_t k = 0; k < reservoir->count; k++) {
        total += fmax(draws[k].weight, reservoir->threshold);
        distinct += !distinct || draws[k].value != draws[distinct - 1].value;
        draws[distinct - 1] = (struct pla_draw){draws[k].value, total, 0};
    }
    return distinct;
}

/* The number in [low, high) that has the fewest digits and is near the target, which lies there. */
static double roundest(double low, double target, double high)
{
    if (low <= 0 && high > 0)
        return 0;
    for (int digits = 0;; digits++) {
        for (int try = 0; try < 2; try++) {
            char text[PLA_NUMBER_ROOM];
            snprintf(text, sizeof text, "%.*e", digits, try ? low / 2 + high / 2 : target);
            const double value = strtod(text, nullptr);
            if (value >= low && value < high)
                return value;
        }
    }
}

/* The first of the values at which the weight reaches this much, but never the last. */
static size_t place_of(const struct pla_draw *draws, size_t count, double weight)
{
    size_t place = 0;
    while (place + 2 < count && draws[place].weight < weight)
        place++;
    return place;
}

void pla_find_cuts(struct pla_field *field, struct pla_reservoir *reservoir, uint64_t bins)
{
    const size_t count = accumulate(reservoir);
    const struct pla_draw *const draws = reservoir->draws;
    /* A cut between a column's only two values would repeat the column. */
    for (size_t bin = 1, next = 0; bin < bins && count > 2; bin++) {
        /* To be round, a cut may move by a quarter of a bin. */
        const double size = draws[count - 1].weight / (double)bins;
        const size_t low = place_of(draws, count, size * ((double)bin - 0.25)),
                     middle = place_of(draws, count, size * (double)bin),
                     high = place_of(draws, count, size * ((double)bin + 0.25));
        if (middle < next)
            continue;
        const double cut =
            roundest(draws[PLA_MAX(low, next)].value, draws[middle].value, draws[high + 1].value);
        pla_add_cut(field, cut);
        while (draws[next].value <= cut)
            next++;
    }
    free(reservoir->draws);
    *reservoir = (struct pla_reservoir){};
}
