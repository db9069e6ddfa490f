/* What the searches of accelerate.h share among themselves. */
#ifndef PLA_LEARN_SEARCH_H
#define PLA_LEARN_SEARCH_H

#include "learn/accelerate.h"

/* search_dense.c, search_float32.c and search_sparse.c */
pla_mistake_finder pla_find_among_two_classes, pla_find_in_float32, pla_find_among_sparse;

/* What a quick score shows about a row. */
enum pla_finding { PLA_RIGHT, PLA_WRONG, PLA_TOO_CLOSE };

/* Judges row i by the trainer's scores, whose differences may be out by `error`. */
enum pla_finding pla_judge_scores(struct pla_trainer *trainer, size_t i, double error);
/* True if nothing watches or varies the single updates, or can end the epoch at one. */
bool pla_are_updates_plain(const struct pla_trainer *trainer);
/* Stops packing if that no longer pays. */
void pla_review_packing(struct pla_trainer *trainer);
struct pla_row pla_copy_packed_row(const struct pla_trainer *trainer, size_t i);

/* Passive-aggressive steps and repeats use the size of the margin, which only the reference has. */
static inline bool pla_confirm_mistake(struct pla_trainer *trainer, size_t i,
                                       enum pla_finding finding)
{
    struct pla_accelerator *const accelerator = trainer->accelerator;
    if (finding == PLA_RIGHT)
        return false;
    trainer->mistake.row = i;
    trainer->mistake.x = accelerator->packed_data ? pla_copy_packed_row(trainer, i)
                                                  : pla_row_at(trainer->examples.rows, i);
    if (finding == PLA_WRONG && trainer->parameters.aggressive == 0 && !trainer->parameters.repeat)
        return true;
    accelerator->exact++;
    return pla_is_mistake(trainer, i, trainer->mistake.x);
}

#endif
