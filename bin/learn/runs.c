/*
 * Runs of neighbouring rows come faster from memory than single rows do. Shuffling only the runs
 * would cost accuracy if neighbours were alike, as in a sorted table.
 */
#include "learn/learner.h"

enum { FEWEST_RUNS = 1 << 14, LONGEST_RUN = 32 };

/* True if the class changes from row to row about as often as it would after a shuffle. */
static bool are_classes_mixed(const struct pla_matrix *rows)
{
    double sizes[PLA_MOST_CLASSES] = {}, changes = 0, expected = (double)rows->count;
    for (size_t i = 0; i < rows->count; i++) {
        sizes[rows->classes[i]]++;
        changes += i && rows->classes[i] != rows->classes[i - 1];
    }
    for (size_t c = 0; c < PLA_MOST_CLASSES; c++)
        expected -= sizes[c] * sizes[c] / (double)rows->count;
    return changes > 0.97 * expected;
}

static void shuffle_runs(struct pla_trainer *trainer, uint32_t *order, size_t run)
{
    const struct pla_examples *const examples = &trainer->examples;
    const size_t runs = examples->count / run;
    for (size_t r = 0; r < runs; r++)
        pla_shuffle_in(order, r, r, &trainer->random);
    /* Each run's number becomes its rows, from the end so that none is written over. */
    for (size_t k = runs * run; k < examples->count; k++)
        order[k] = (uint32_t)pla_listed(examples->subset, k);
    for (size_t r = runs; r-- > 0;)
        for (size_t k = 0, first = order[r] * run; k < run; k++)
            order[r * run + k] = (uint32_t)pla_listed(examples->subset, first + k);
}

void pla_train_in_runs(struct pla_trainer *trainer)
{
    const size_t run = PLA_MIN(trainer->examples.rows->count / FEWEST_RUNS, LONGEST_RUN);
    if (run < 2 || trainer->parameters.order != PLA_RESHUFFLE ||
        !are_classes_mixed(trainer->examples.rows)) {
        pla_train_epochs(trainer);
        return;
    }
    while (trainer->state == PLA_RUNNING && trainer->epoch < trainer->parameters.epochs) {
        shuffle_runs(trainer, trainer->shuffled, run);
        trainer->order = trainer->shuffled;
        pla_train_epoch(trainer);
    }
}
