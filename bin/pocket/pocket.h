/* Gallant's pocket: it watches a trainer, and keeps the earliest weights with the fewest errors. */
#ifndef PLA_POCKET_H
#define PLA_POCKET_H

#include "score/score.h"

enum { PLA_BATCH_SIZE = 128, PLA_MOST_BATCHES = 8 };

/* Candidates that are scored together. */
struct pla_batch {
    struct pla_scorer scorer;
    uint16_t changed[PLA_BATCH_SIZE][2]; /* the classes of the update that led to each */
    double *totals;
    size_t waiting, rows_counted;
    uint64_t exact; /* candidates in all that were left to the reference sum */
    size_t bad_row; /* whose score overflowed, or PLA_NONE */
};

/*
 * pruning.c, for dense rows. Most candidates have many more errors than the best. That can be shown
 * in single precision, by counting only the rows that they are sure to get wrong.
 */
enum { PLA_TILE = 64 };

/*
 * The rows have length 1, and lie in tiles of PLA_TILE rows, column by column. Of two classes, each
 * is y * x. Of more, their classes are a last column.
 */
struct pla_pruner {
    float *rows;
    size_t count, width, classes;
};

/* Takes as many of the listed rows as memory should be spent on. */
void pla_pruner_fill(struct pla_pruner *pruner, const struct pla_matrix *rows, size_t classes,
                     const uint32_t *list);
/*
 * Sets each candidate's total to the errors that it is sure to make, and stops once all are above
 * the bound. Returns how many rows it looked at.
 */
size_t pla_prune(const struct pla_pruner *pruner, const struct pla_batch *batch, double bound);

/*
 * A batch in single precision, whose vectors are scored in pairs. Of two classes, each vector is a
 * candidate. Of more, all those of the first candidate come first, and then the two that each later
 * one changes.
 */
struct pla_float_batch {
    float *weights;
    float error;          /* the most that a margin can be out by */
    uint16_t (*pairs)[2]; /* of candidates, or of classes */
    size_t count, first;  /* of pairs; the first candidate is whole after pair `first` */
    float *scores;        /* room for those of a tile */
};

/* Adds each candidate's sure errors on the rows [from, to), which are whole tiles. */
typedef void pla_count_kernel(const struct pla_pruner *pruner, size_t from, size_t to,
                              const struct pla_float_batch *batch, uint32_t *totals);
PLA_DECLARE_KERNEL(pla_count_kernel, pla_count_sure_errors);

/*
 * running.c, for sparse rows of two classes. An update changes the scores of only those rows that
 * share a column with its own, and an inverted index finds them. The bias is added when counting.
 */
struct pla_running_scores {
    struct pla_examples judged;
    size_t *starts; /* column j has the rows and values from starts[j] to starts[j + 1] */
    uint32_t *rows;
    double *values;
    size_t bias, longest; /* a column, or PLA_NONE; and the most values in a row */
    double bias_value, greatest;

    double *weights;                /* that the scores are for */
    double *scores, *sizes, *costs; /* by row; the last is y times the cost of an error */
    double positive_cost;           /* of all the positive rows */
    uint32_t *close;                /* room to list rows */
    double additions, total_change; /* since the scores were last worked out */
    size_t close_calls;             /* likewise */
    bool has_whole_values, is_whole, last_wins;
};

/* Returns false if this way would be slow. It must be closed either way. */
bool pla_running_open(struct pla_running_scores *running, struct pla_examples judged,
                      const struct pla_weights *weights);
/* Call when the weights have changed in the columns of this row. */
void pla_running_follow(struct pla_running_scores *running, struct pla_row row,
                        const double *weights);
/* Lowers *bad_row to the first row whose score overflows, if there is one. */
double pla_running_errors(struct pla_running_scores *running, size_t *bad_row);
void pla_running_close(struct pla_running_scores *running);

/*
 * Takes from *errors the costs of the rows whose score plus the offset is clearly positive. Lists
 * those where it is nearer to 0 than `rounding` times their size, and returns how many they are.
 */
typedef size_t pla_sign_kernel(const struct pla_running_scores *running, double offset,
                               double rounding, double *errors);
PLA_DECLARE_KERNEL(pla_sign_kernel, pla_count_by_sign);

/* pocket.c */

enum pla_accept { PLA_ACCEPT_ANY, PLA_ACCEPT_NO_WORSE, PLA_ACCEPT_BETTER };

struct pla_pocket {
    struct pla_weights best;
    double errors;

    struct pla_trainer *trainer;
    struct pla_examples judged; /* all the rows, with the cost of an error on each */
    enum pla_accept accept;
    struct pla_batch batches[PLA_MOST_BATCHES];
    size_t batch_count, batch_size, waiting;
    size_t first_batch;                                 /* of those being judged */
    uint32_t recent[PLA_MOST_BATCHES * PLA_BATCH_SIZE]; /* the row of each slot's last update */
    double bound;                /* a candidate with more errors is of no use */
    struct pla_weights accepted; /* to go back to, if updates can be refused */
    uint32_t *hardest_first;
    struct pla_pruner pruner;
    uint64_t rows_counted, next_ranking;
    bool ranking_is_stale;
    struct pla_running_scores running; /* if it has scores, there are no batches */
    uint32_t *since_best;              /* the rows of the updates that the best has yet to get */
    size_t since_count, since_room;
};

/*
 * Starts from the trainer's weights. Costs are whole numbers by row, or null for ones. If
 * `is_prompt`, the best is up to date after every update. Overflow sets the trainer's state.
 */
void pla_pocket_open(struct pla_pocket *pocket, struct pla_trainer *trainer, enum pla_accept accept,
                     const double *costs, bool is_prompt);
/* Call after each update. It puts the weights back if the update is not accepted. */
void pla_pocket_consider(struct pla_pocket *pocket);
/* Gives the trainer the best weights, and frees the pocket. */
void pla_pocket_close(struct pla_pocket *pocket);

#endif
