/* Will PLA stop? The widest plane through the origin between two classes, or proof of none. */
#ifndef PLA_MARGIN_H
#define PLA_MARGIN_H

#include "matrix.h"

/* Budgets count multiplications, so that the answer does not depend on the machine's speed. */
#define PLA_WORK_PER_SECOND 1.5e9

enum pla_verdict { PLA_UNDECIDED, PLA_SEPARABLE, PLA_INSEPARABLE };

struct pla_separation {
    enum pla_verdict verdict;
    bool out_of_work; /* why the verdict or the widest plane is missing; otherwise, precision */

    /* If separable. The figures are those of these weights, which have length 1. */
    double *weights;
    bool widest;
    double margin, radius, bound;

    /* If inseparable: at most width + 1 rows, in order. */
    uint32_t *witnesses;
    size_t witness_count;
};

/* Of the listed rows, or with no list of the first `count`. */
void pla_find_margin(struct pla_separation *result, const struct pla_matrix *rows,
                     const uint32_t *list, size_t count, double budget);
void pla_separation_free(struct pla_separation *result);

#endif
