/*
 * Late in a long run the weights barely move, and most rows are far from the plane. Against anchor
 * weights a, a row has the slack (y * a.x - margin) / |x|, and by Cauchy-Schwarz it cannot be a
 * mistake while |w - a| is less than that. The sieve lists the other rows. It never changes an
 * answer, so it simply stays off where it does not pay or memory is short.
 */
#ifndef PLA_SIEVE_H
#define PLA_SIEVE_H

#include "kernel/kernel.h"

struct pla_sieve {
    bool on;
    uint32_t *places, *rows; /* where in the order each listed row is, and which row that is */
    size_t count, hint;
    uint64_t work; /* rows that the run has looked at */

    struct pla_scan scan;
    const struct pla_scan_kernels *kernels;
    double *anchor, anchor_length;
    float *slack;
    double reach; /* rows with more slack than this are not listed */
    uint64_t work_at_anchor;
};

/* The scan's list is the order of this epoch. */
void pla_sieve_begin_epoch(struct pla_sieve *sieve, const struct pla_scan *scan, bool reordered);
/* Call after each update. */
void pla_sieve_follow(struct pla_sieve *sieve, const double *weights);
/* How many listed rows come before this place in the order. */
size_t pla_sieve_place(const struct pla_sieve *sieve, size_t place);
void pla_sieve_free(struct pla_sieve *sieve);

#endif
