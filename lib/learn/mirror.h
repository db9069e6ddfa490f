/*
 * With several classes and wide rows, the run's bank is too large for the nearest cache, and an
 * update touches all of it. For one sweep the mirror holds the weights instead, class by class,
 * with a copy in single precision that settles nearly every row. It never changes an answer.
 */
#ifndef PLA_MIRROR_H
#define PLA_MIRROR_H

#include "base/rule.h"
#include "kernel/kernel.h"

struct pla_mirror {
    bool ahead; /* it has updates that the bank lacks */
    const struct pla_bank *bank;
    const struct pla_cpu *cpu;
    size_t width, stride;
    double *weights, *squares; /* a stride for each class, and its squared length; NULL if off */
    double *scores;
    float *rough; /* the weights again, and then a row */
};

enum pla_proof { PLA_UNPROVED, PLA_PROVED_RIGHT, PLA_PROVED_WRONG };

/* Takes the bank's weights. It stays off where it would not pay or memory is short. */
void pla_mirror_open(struct pla_mirror *mirror, const struct pla_bank *bank,
                     const struct pla_matrix *rows);
/* Brings the bank up to date. */
void pla_mirror_flush(struct pla_mirror *mirror);
void pla_mirror_close(struct pla_mirror *mirror);

/*
 * Does the row's class lead by more than the margin, or by less? If less, gives the best rival.
 * Meanwhile it fetches a later row.
 */
enum pla_proof pla_mirror_judge(struct pla_mirror *mirror, const double *row, const double *later,
                                size_t truth, double margin, size_t *rival);
/* Adds step * row to a class. */
void pla_mirror_add(struct pla_mirror *mirror, size_t line, double step, const double *row);

#endif
