/* Will PLA stop? The widest plane through the origin between two classes, or proof of none. */
#ifndef PLA_MARGIN_H
#define PLA_MARGIN_H

#include "perceptron.h"

/* Budgets count multiplications, so that the answer does not depend on the machine's speed. */
constexpr double PLA_WORK_PER_SECOND = 1.5e9;

enum pla_verdict { PLA_UNDECIDED, PLA_SEPARABLE, PLA_INSEPARABLE };

struct pla_separation {
    enum pla_verdict verdict;
    bool out_of_work; /* why the verdict or the widest plane is missing; otherwise, precision */

    /* If separable. The figures are those of these weights, of length 1 but for a free bias. */
    double *weights;
    bool widest;
    double margin, radius, bound;

    /* If inseparable: at most width + 1 rows, in order. */
    uint32_t *witnesses;
    size_t witness_count;
    bool within_rounding; /* they show it only if a column that nearly depends on others does so */
};

/* The weight of the column `free_bias`, if any, costs nothing, as in a support vector machine. */
void pla_find_margin(struct pla_separation *result, const struct pla_examples *examples,
                     size_t free_bias, double budget);
void pla_separation_free(struct pla_separation *result);

struct pla_scaled_examples {
    const struct pla_examples *examples;
    const double *sizes;   /* the greatest magnitude in each column */
    const double *factors; /* powers of two that the columns are then multiplied by */
    double budget;         /* that is left */
};

enum { PLA_MOST_BASIS_VALUES = 1 << 27 };

/*
 * active_set.c: writes weights for the unscaled rows, and returns true if they leave none violated.
 * Otherwise it may note in the result that the rows are inseparable, or that the budget ran out.
 */
bool pla_solve_active_set(struct pla_separation *result, struct pla_scaled_examples *scaled,
                          double *weights);

/*
 * descent.c: a quick try for wide sparse rows, from zeros in `w` and in the examples' `alphas`.
 * Returns true if w is then the shortest with every y * score >= 1.
 */
bool pla_descend(const struct pla_examples *examples, double budget, double *w, double *alphas);

#endif
