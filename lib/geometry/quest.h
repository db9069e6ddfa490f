/* What the searches behind pla_refine share: the problem, its tidier form, and the best so far. */
#ifndef PLA_QUEST_H
#define PLA_QUEST_H

#include "base/random.h"
#include "learn/moments.h"

struct pla_quest {
    const struct pla_matrix *rows;
    double costs[2];
    struct pla_column_moments *moments;
    size_t bias; /* its column, or SIZE_MAX */
    struct pla_random random;

    double *best; /* weights for the original columns */
    double errors;
    double floor; /* no weights make fewer errors */

    /* The rows standardised and, if narrow, made uncorrelated: z = mixing * (x - centre) / scale.
     */
    struct pla_matrix tidy;
    double *values, *centres, *scales, *mixing, *scratch;
};

void pla_quest_open(struct pla_quest *quest, const struct pla_matrix *rows, const double *costs);
void pla_quest_close(struct pla_quest *quest);

/* Fills the padded lines of a matrix that makes dense rows uncorrelated, each counted by its
 * emphasis. */
void pla_find_mixing(const struct pla_matrix *rows, const double *emphasis, double *mixing);

/* Keeps weights that are clear of every row and make no more errors, as the rule counts them. */
bool pla_offer(struct pla_quest *quest, const double *weights);
/* The same, for weights of the tidy columns. */
bool pla_offer_tidy(struct pla_quest *quest, const double *weights);

/* optimum.c: tries every line, given a bias and at most two features. True if it has found the
 * best. */
bool pla_try_every_line(struct pla_quest *quest);
/* anneal.c: for any rows. */
void pla_anneal(struct pla_quest *quest);

#endif
