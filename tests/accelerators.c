/*
 * Shows that each shortcut engages, and changes no weight. For each it prints a name and the share
 * of the plain loop's work that was left.
 */
#include <stdio.h>

#include "learn/accelerate.h"
#include "pocket/pocket.h"

enum { ROWS = 6000, WIDTH = 24 };

static double values[ROWS * WIDTH];
static uint16_t classes[ROWS];
static const struct pla_matrix rows = {ROWS, WIDTH, false, values, NULL, NULL, classes};

/* A row's class is the greatest of its first few values, but for some noise. */
static void make_rows(size_t class_count, double noise)
{
    struct pla_random random = {1};
    for (size_t i = 0; i < ROWS; i++) {
        for (size_t j = 0; j < WIDTH; j++)
            values[i * WIDTH + j] = pla_random_signed(&random);
        classes[i] = (uint16_t)(pla_random_unit(&random) < noise
                                    ? pla_random_below(&random, class_count)
                                    : pla_winner(values + i * WIDTH, class_count));
    }
}

/* Trains with and without the accelerator, which is left open. Returns the rows visited. */
static double train_both_ways(struct pla_accelerator *accelerator, size_t class_count, size_t count,
                              uint64_t epochs)
{
    struct pla_parameters parameters = {PLA_TEXTBOOK};
    struct pla_trainer plain, quick;
    struct pla_matrix some = pla_slice(&rows, 0, count);
    parameters.epochs = epochs;
    pla_trainer_open(&plain, &parameters, class_count,
                     (struct pla_examples){&some, NULL, count, NULL});
    pla_trainer_open(&quick, &parameters, class_count, plain.examples);
    pla_accelerate(accelerator, &quick);
    pla_train_epochs(&plain);
    pla_train_epochs(&quick);
    if (plain.visits != quick.visits ||
        memcmp(plain.weights.values, quick.weights.values,
               plain.weights.room * plain.weights.vectors * sizeof(double)) != 0)
        exit(1);
    pla_accelerator_close(accelerator);
    pla_trainer_close(&plain);
    pla_trainer_close(&quick);
    return (double)plain.visits;
}

static void consider(struct pla_trainer *trainer)
{
    pla_pocket_consider(trainer->observer);
}

static double pruned_share(void)
{
    struct pla_parameters parameters = {PLA_TEXTBOOK};
    struct pla_trainer trainer;
    struct pla_pocket pocket;
    parameters.updates = 4000;
    pla_trainer_open(&trainer, &parameters, 2, (struct pla_examples){&rows, NULL, ROWS, NULL});
    pla_pocket_open(&pocket, &trainer, PLA_ACCEPT_ANY, NULL, false);
    trainer.observer = &pocket;
    trainer.on_update = consider;
    pla_train_epochs(&trainer);
    const double share = pocket.pruner.rows ? (double)(pocket.rows_counted * pocket.batch_size) /
                                                  ROWS / (double)trainer.updates
                                            : 1;
    pla_pocket_close(&pocket);
    pla_trainer_close(&trainer);
    return share;
}

int main(void)
{
    struct pla_accelerator accelerator;
    make_rows(2, 0);
    double visits = train_both_ways(&accelerator, 2, ROWS, 100);
    printf("scan %g\nscreening %g\n", (double)accelerator.exact / visits,
           (double)accelerator.screening.work / visits);
    make_rows(5, 0.1);
    visits = train_both_ways(&accelerator, 5, ROWS, 3);
    printf("float32 %g\n", accelerator.floats ? (double)accelerator.exact / visits : 1);
    make_rows(2, 0.1);
    printf("pruning %g\n", pruned_share());
    return 0;
}
