/* Gallant's pocket: it watches a run, and keeps the earliest weights with the fewest errors. */
#ifndef PLA_POCKET_H
#define PLA_POCKET_H

#include "learn/run.h"
#include "learn/scorer.h"
#include "learn/triage.h"

enum pla_accept { PLA_ACCEPT_ANY, PLA_ACCEPT_NO_WORSE, PLA_ACCEPT_BETTER };

enum { PLA_BATCH_LINES = PLA_TRIAGE_LINES, PLA_MOST_BATCHES = 8 };

/* Candidates that are scored together. */
struct pla_batch {
    struct pla_scorer scorer;
    double *totals;
    size_t waiting, rows_counted;
    size_t bad_row; /* whose score overflowed, or SIZE_MAX */
};

struct pla_pocket {
    double *best; /* laid out as the run's bank */
    double errors;

    struct pla_run *run;
    const struct pla_matrix *rows;
    enum pla_accept accept;
    struct pla_batch batches[PLA_MOST_BATCHES];
    size_t batch_count, batch_size, waiting;
    size_t first_batch;                                  /* of those being judged */
    uint32_t recent[PLA_MOST_BATCHES * PLA_BATCH_LINES]; /* the row of each slot's last update */
    double bound;     /* a candidate with more errors is of no use */
    double *accepted; /* the weights to go back to */
    uint32_t *hardest_first;
    struct pla_triage triage;
    uint64_t rows_counted, next_ranking;
    bool ranking_is_stale;
};

/* Starts from the run's weights. `costs` is as for the scorer. Overflow sets the run's state. */
void pla_pocket_open(struct pla_pocket *pocket, struct pla_run *run, const struct pla_matrix *rows,
                     enum pla_accept accept, const double *costs);
/* Call after each update. It puts the weights back if the update is not accepted. */
void pla_pocket_consider(struct pla_pocket *pocket);
/* Gives the run the best weights, and frees the pocket. */
void pla_pocket_close(struct pla_pocket *pocket);

#endif
