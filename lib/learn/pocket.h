/* Gallant's pocket: it watches a run, and keeps the earliest weights with the fewest errors. */
#ifndef PLA_POCKET_H
#define PLA_POCKET_H

#include "learn/run.h"
#include "learn/scorer.h"

enum pla_accept { PLA_ACCEPT_ANY, PLA_ACCEPT_NO_WORSE, PLA_ACCEPT_BETTER };

enum { PLA_POCKET_SLOTS = 32 };

struct pla_pocket {
    double *best; /* laid out as the run's bank */
    double errors;

    const struct pla_matrix *rows;
    enum pla_accept accept;
    size_t lines, stride;     /* of one model */
    struct pla_scorer scorer; /* of the candidates that wait in their slots */
    size_t slots, waiting;
    size_t recent[PLA_POCKET_SLOTS]; /* the row that each slot's candidate was updated on */
    double *accepted;                /* the weights to go back to */
    double *totals;
    uint32_t *hardest_first;
    uint64_t rows_counted;
    bool ranking_is_stale;
};

/* Starts from the run's weights. `costs` is as for the scorer. Overflow sets the run's state. */
void pla_pocket_open(struct pla_pocket *pocket, struct pla_run *run, const struct pla_matrix *rows,
                     enum pla_accept accept, const double *costs);
/* Call after each update. It puts the weights back if the update is not accepted. */
void pla_pocket_consider(struct pla_pocket *pocket, struct pla_run *run);
/* Gives the run the best weights, and frees the pocket. */
void pla_pocket_close(struct pla_pocket *pocket, struct pla_run *run);

#endif
