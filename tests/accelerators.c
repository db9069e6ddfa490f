/*
 * Shows that each shortcut engages, and changes no weight. For each it prints a name and the share
 * of the plain loop's work that was left.
 */
#include <stdio.h>

#include "data/store.h"
#include "learn/accelerate.h"
#include "pocket/pocket.h"
#include "trainer.h"

enum { ROWS = 6000, WIDTH = 24 };

static double values[ROWS * WIDTH];
static uint16_t classes[ROWS];
static const struct pla_matrix rows = {ROWS, WIDTH, false, values, nullptr, nullptr, classes};

/* A row's class is the greatest of its first few values, but for some noise. */
static void make_rows(size_t class_count, double noise)
{
    struct pla_random random = {1};
    for (size_t i = 0; i < ROWS; i++) {
        for (size_t j = 0; j < WIDTH; j++)
            values[i * WIDTH + j] = pla_random_signed(&random);
        classes[i] = (uint16_t)(pla_random_unit(&random) < noise
                                    ? pla_random_below(&random, class_count)
                                    : pla_winner(values + i * WIDTH, class_count, false));
    }
}

/* The same values as sparse rows, each in one of a hundred columns of its own. */
static const struct pla_matrix *scattered_rows(void)
{
    static uint32_t columns[ROWS * WIDTH];
    static size_t starts[ROWS + 1];
    static const struct pla_matrix sparse = {
        ROWS, 100 * (size_t)WIDTH, true, values, columns, starts, classes};
    struct pla_random random = {2};
    for (size_t k = 0; k < PLA_COUNT(columns); k++) {
        columns[k] = (uint32_t)(k % WIDTH * 100 + pla_random_below(&random, 100));
        starts[k / WIDTH + 1] = k + 1;
    }
    return &sparse;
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
                     (struct pla_examples){&some, nullptr, count, nullptr});
    pla_trainer_open(&quick, &parameters, class_count, plain.examples);
    pla_accelerate(accelerator, &quick, nullptr);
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

/* The share of the pocket's work that was left to the reference sum. */
static double pocket_share(const struct pla_matrix *some, size_t class_count)
{
    struct pla_parameters parameters = {PLA_TEXTBOOK};
    struct pla_trainer trainer;
    struct pla_pocket pocket;
    parameters.updates = 4000;
    pla_trainer_open(&trainer, &parameters, class_count,
                     (struct pla_examples){some, nullptr, ROWS, nullptr});
    pla_pocket_open(&pocket, &trainer, PLA_ACCEPT_ANY, nullptr, false);
    trainer.observer = &pocket;
    trainer.on_update = consider;
    pla_train_epochs(&trainer);
    double share = (double)(pocket.running.close_calls + 1) / (double)ROWS;
    for (size_t b = 0; b < pocket.batch_count; b++)
        share += (double)pocket.batches[b].exact / (double)trainer.updates;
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
    printf("pruning %g\n", pocket_share(&rows, 2));
    make_rows(2, 0.2);
    visits = train_both_ways(&accelerator, 2, 90, 1000);
    printf("gram %g\n", accelerator.gram.margins ? (double)accelerator.exact / visits : 1);
    printf("running %g\n", pocket_share(scattered_rows(), 2));
    make_rows(5, 0.1);
    printf("pruning-classes %g\n", pocket_share(&rows, 5));
    return 0;
}
