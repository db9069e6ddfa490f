/* Gallant's pocket: it watches a trainer, and keeps the earliest weights with the fewest errors. */
#ifndef PLA_POCKET_H
#define PLA_POCKET_H

#include "score/score.h"

enum { PLA_BATCH_VECTORS = 32, PLA_MOST_BATCHES = 8, PLA_PRUNED_ROWS = 4 };

/*
 * pruning.c. Most candidates have many more errors than the best. That can be shown in single
 * precision, by counting only the rows that they are sure to get wrong.
 */
struct pla_pruner {
    float *rows; /* y * x at length 1 */
    size_t count, width;
};

/* Takes as many of the listed rows as memory should be spent on. They are dense, of two classes. */
void pla_pruner_fill(struct pla_pruner *pruner, const struct pla_matrix *rows,
                     const uint32_t *list);
/*
 * Sets to infinity the total of each candidate in a batch that is proved to make more errors than
 * the bound. Returns how many rows it looked at.
 */
size_t pla_prune(const struct pla_pruner *pruner, const struct pla_weights *candidates,
                 double bound, double *totals);

/* For each vector of a batch, counts the rows, a multiple of PLA_PRUNED_ROWS, that score below a
 * limit. */
typedef void pla_count_kernel(const float *rows, size_t count, size_t width, const float *weights,
                              float limit, uint32_t *totals);
PLA_DECLARE_KERNEL(pla_count_kernel, pla_count_below);

/* pocket.c */

enum pla_accept { PLA_ACCEPT_ANY, PLA_ACCEPT_NO_WORSE, PLA_ACCEPT_BETTER };

/* Candidates that are scored together. */
struct pla_batch {
    struct pla_scorer scorer;
    double *totals;
    size_t waiting, rows_counted;
    size_t bad_row; /* whose score overflowed, or PLA_NONE */
};

struct pla_pocket {
    struct pla_weights best;
    double errors;

    struct pla_trainer *trainer;
    struct pla_examples judged; /* all the rows, with the cost of an error on each */
    enum pla_accept accept;
    struct pla_batch batches[PLA_MOST_BATCHES];
    size_t batch_count, batch_size, waiting;
    size_t first_batch;                                    /* of those being judged */
    uint32_t recent[PLA_MOST_BATCHES * PLA_BATCH_VECTORS]; /* the row of each slot's last update */
    double bound;                /* a candidate with more errors is of no use */
    struct pla_weights accepted; /* to go back to, if updates can be refused */
    uint32_t *hardest_first;
    struct pla_pruner pruner;
    uint64_t rows_counted, next_ranking;
    bool ranking_is_stale;
};

/*
 * Starts from the trainer's weights. Costs are whole numbers by row, or NULL for ones. If
 * `is_prompt`, the best is up to date after every update. Overflow sets the trainer's state.
 */
void pla_pocket_open(struct pla_pocket *pocket, struct pla_trainer *trainer, enum pla_accept accept,
                     const double *costs, bool is_prompt);
/* Call after each update. It puts the weights back if the update is not accepted. */
void pla_pocket_consider(struct pla_pocket *pocket);
/* Gives the trainer the best weights, and frees the pocket. */
void pla_pocket_close(struct pla_pocket *pocket);

#endif
