/* The perceptron's types. perceptron.c has the algorithm, and trainer.c its upkeep. */
#ifndef PLA_PERCEPTRON_H
#define PLA_PERCEPTRON_H

#include "random.h"
#include "weights.h"

constexpr uint64_t PLA_UNLIMITED = UINT64_MAX;
enum { PLA_MOST_CLASSES = 4096, PLA_USUAL_EPOCHS = 1000 };

/* Two classes share one weight vector; more have one each. */
static inline size_t pla_vectors_for(size_t classes)
{
    return classes == 2 ? 1 : classes;
}

/* A macro, so that it serves a vector of scores too. No double lies between -2^-1074 and 0. */
#define PLA_IS_POSITIVE(score, last_wins) ((score) > ((last_wins) ? -0x1p-1074 : 0))

/* The functional margin: how far the true class's score is ahead of its best rival's. */
struct pla_margin {
    double size;
    size_t rival;
};

double pla_score(struct pla_row row, const double *weights);
double pla_score_at(const struct pla_matrix *rows, size_t i, const double *weights);
/* Writes the row's score under each weight vector. Returns false if one overflowed. */
bool pla_scores(struct pla_row row, const struct pla_weights *weights, double *scores);
size_t pla_winner(const double *scores, size_t classes, bool last_wins);
struct pla_margin pla_margin_of(const double *scores, size_t classes, size_t truth);

enum pla_order { PLA_CYCLIC, PLA_SHUFFLE, PLA_RESHUFFLE, PLA_RANDOM, PLA_RESTART };
enum pla_zero { PLA_ZERO_MISTAKE, PLA_ZERO_NEGATIVE, PLA_ZERO_POSITIVE };

/* These are platrain's options, which platrain(1) describes. */
struct pla_parameters {
    double rate, margin;
    double aggressive; /* the passive-aggressive limit C, or 0 */
    enum pla_order order;
    enum pla_zero zero;
    bool average, repeat, dual;
    uint64_t epochs, updates, streak; /* limits */
    uint64_t seed;
};

#define PLA_TEXTBOOK                                                                               \
    .rate = 1, .epochs = PLA_UNLIMITED, .updates = PLA_UNLIMITED, .streak = PLA_UNLIMITED, .seed = 1

/* What to learn from: `count` of the rows, which a subset lists unless they are the first ones. */
struct pla_examples {
    const struct pla_matrix *rows;
    const uint32_t *subset;
    size_t count;
    const double *weights; /* by row, a factor for its steps; null means 1 */
};

struct pla_mistake {
    size_t row;
    struct pla_row x;
    struct pla_margin margin;
    double step; /* of the update that it led to */
};

enum pla_state {
    PLA_RUNNING,
    PLA_CONVERGED,
    PLA_ON_STREAK,
    PLA_OUT_OF_EPOCHS, /* training can go on from here */
    PLA_OUT_OF_UPDATES,
    PLA_OVERFLOWED,
    PLA_OUT_OF_MEMORY,
};

struct pla_trainer;

/*
 * Returns the place of the first mistake in [from, to) of the trainer's order, and sets
 * trainer->mistake. Returns `to` if there is none, or if a score overflows. An accelerator may
 * instead make and count the update itself, and go on.
 */
typedef size_t pla_mistake_finder(struct pla_trainer *trainer, size_t from, size_t to);

struct pla_trainer {
    struct pla_parameters parameters;
    struct pla_examples examples;
    size_t classes, width;
    struct pla_weights weights;
    enum pla_state state;
    uint64_t epoch, updates, visits, streak;
    struct pla_mistake mistake; /* the latest, or the row that overflowed */
    const uint32_t *order;      /* the rows of this epoch; null means 0, 1, 2 ... */

    /* The plain search, unless an accelerator stands in for it. It must find the same mistakes. */
    pla_mistake_finder *find_mistake;
    void *accelerator;

    /* Each may be null. `on_update` may put back the weights, and then sets the step to 0. */
    void (*on_update)(struct pla_trainer *trainer);
    void (*on_epoch)(const struct pla_trainer *trainer, uint64_t mistakes);
    void *observer;

    struct pla_weights lag; /* for the average: the sum of each update times the visits before it */
    double *scores;
    double dual_values[2]; /* what an update adds in the dual form, as a sparse row */
    uint32_t dual_columns[2];
    uint32_t *shuffled;
    struct pla_random random;
};

/* A failure sets trainer->state. */

pla_mistake_finder pla_find_mistake;
/* True if training would update on row i, which is x. Sets trainer->mistake. */
bool pla_is_mistake(struct pla_trainer *trainer, size_t i, struct pla_row x);
/* True if it would update on any example. */
bool pla_has_mistake(struct pla_trainer *trainer);
/* Visits each example once, in the trainer's order. A stream gets a call for each block. */
void pla_train_pass(struct pla_trainer *trainer);
/* Counts such a pass as an epoch, and notes if PLA has converged. */
void pla_train_epoch(struct pla_trainer *trainer);
/* Trains until there is a reason to stop. */
void pla_train_epochs(struct pla_trainer *trainer);
/* Ends the training, and leaves the average in the weights if that was asked for. */
void pla_train_finish(struct pla_trainer *trainer);

static inline bool pla_has_failed(const struct pla_trainer *trainer)
{
    return trainer->state == PLA_OVERFLOWED || trainer->state == PLA_OUT_OF_MEMORY;
}

#endif
