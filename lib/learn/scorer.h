/* Scores and errors of one or many models, whose lines lie side by side in a bank. */
#ifndef PLA_SCORER_H
#define PLA_SCORER_H

#include "kernel/kernel.h"

struct pla_scorer {
    struct pla_bank bank;
    size_t classes;
    const double *costs; /* of an error in each class; NULL means 1 */
    double *scores;      /* a stride for each row of the latest batch */
    size_t batch;        /* the most rows in one */
    size_t first_row;    /* of the latest */
    size_t bad_row;      /* whose score overflowed */
};

void pla_scorer_open(struct pla_scorer *scorer, struct pla_bank bank, size_t classes);
void pla_scorer_close(struct pla_scorer *scorer);

/* The scores of rows 0, 1, 2 ... in turn, or NULL if one in its batch overflowed. */
const double *pla_next_scores(struct pla_scorer *scorer, const struct pla_matrix *rows, size_t i);
/*
 * Adds the errors on the listed rows [from, to) to one total for each model; there is room for a
 * stride of them. Returns false if a score overflowed.
 */
bool pla_add_errors(struct pla_scorer *scorer, const struct pla_matrix *rows, const uint32_t *list,
                    size_t from, size_t to, double *totals);

/* The errors of one model, or infinity if a score overflowed. */
double pla_errors_of(const struct pla_bank *model, size_t classes, const struct pla_matrix *rows,
                     const double *costs);

/*
 * For classes of unequal size, gives each a step factor of rows / (classes * size), and an error
 * cost inverse to its size. Costs are whole numbers, so they add up exactly in any order.
 */
void pla_balance(const struct pla_matrix *rows, size_t classes, double *rates, double *costs);

#endif
