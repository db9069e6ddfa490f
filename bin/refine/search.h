/* What the parts of the search share: the problem, an easier form of it, and the best so far. */
#ifndef PLA_SEARCH_H
#define PLA_SEARCH_H

#include "data/standardise.h"
#include "random.h"

struct pla_search {
    const struct pla_matrix *rows;
    const double *costs; /* by row; null means 1 */
    struct pla_standardiser standardiser;
    struct pla_random random;

    double *best; /* weights for the original columns */
    double errors;
    bool last_wins;
    double floor; /* no weights make fewer errors */

    /* The rows standardised and, if narrow, decorrelated: z = mixing * (x - centre) / scale. */
    struct pla_matrix whitened;
    double *values, *mixing, *scratch;
};

static inline double pla_cost_at(const struct pla_search *search, size_t i)
{
    return search->costs ? search->costs[i] : 1;
}

void pla_search_open(struct pla_search *search, const struct pla_matrix *rows, const double *costs);
void pla_search_close(struct pla_search *search);

/* Fills a matrix of padded rows that decorrelates dense rows, each counted by its emphasis. */
void pla_find_mixing(const struct pla_matrix *rows, const double *emphasis, double *mixing);

/* Keeps weights that are clear of every row and make no more errors. */
bool pla_offer(struct pla_search *search, double *weights);
/* The same, for weights of the whitened columns. */
bool pla_offer_whitened(struct pla_search *search, const double *weights);

/* optimum.c: tries every line, given a bias and at most two features. True if it has the best. */
bool pla_try_every_line(struct pla_search *search);
/* anneal.c: searches by simulated annealing, for any rows. */
void pla_anneal(struct pla_search *search);

#endif
