/* The quantiles of a column of numbers, as round cuts, in bounded memory. */
#ifndef PLA_BINS_H
#define PLA_BINS_H

#include "encode/encoding.h"

enum { PLA_MOST_QUANTILES = 256 };

/* A weighted sample of the values, which is all of them if they are few. Start from all zeros. */
struct pla_reservoir {
    struct pla_draw {
        double value, weight, priority;
    } *draws;
    size_t count, room;
    double threshold; /* a value is kept if its priority is above this */
    struct pla_random random;
};

void pla_sample_value(struct pla_reservoir *reservoir, double value, double weight);
/* Gives the field up to bins - 1 cuts, and frees the reservoir. */
void pla_find_cuts(struct pla_field *field, struct pla_reservoir *reservoir, uint64_t bins);

#endif
