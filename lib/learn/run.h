/* The one training loop. Variants are its rule; the pocket, traces and progress watch it. */
#ifndef PLA_RUN_H
#define PLA_RUN_H

#include "base/random.h"
#include "learn/mirror.h"
#include "learn/sieve.h"

#define PLA_UNLIMITED UINT64_MAX
enum { PLA_USUAL_EPOCHS = 1000 };

enum pla_order { PLA_CYCLIC, PLA_SHUFFLE, PLA_RESHUFFLE, PLA_RANDOM, PLA_RESTART };
enum pla_zero { PLA_ZERO_MISTAKE, PLA_ZERO_NEGATIVE, PLA_ZERO_POSITIVE };

struct pla_rule {
    double rate, margin;
    double aggressive;         /* the passive-aggressive limit C, or 0 */
    const double *class_rates; /* a factor for each class's step, or NULL */
    enum pla_order order;
    enum pla_zero zero;
    bool average, repeat;
    uint64_t epochs, updates, streak; /* limits */
    uint64_t seed;
};

#define PLA_TEXTBOOK_RULE                                                                          \
    {                                                                                              \
        .rate = 1, .epochs = PLA_UNLIMITED, .updates = PLA_UNLIMITED, .streak = PLA_UNLIMITED,     \
        .seed = 1                                                                                  \
    }

enum pla_state {
    PLA_RUNNING,
    PLA_CONVERGED,
    PLA_ON_STREAK,
    PLA_OUT_OF_EPOCHS, /* pla_run_epochs can go on from here */
    PLA_OUT_OF_UPDATES,
    PLA_OVERFLOWED,
    PLA_OUT_OF_MEMORY,
};

struct pla_run {
    struct pla_rule rule;
    size_t classes, width;
    struct pla_bank bank;
    enum pla_state state;
    uint64_t epoch, updates;
    size_t row; /* of the latest update, or of the overflow */

    /* Each may be NULL. `updated` may put back the weights that the update changed. */
    void (*updated)(void *watcher, struct pla_run *run);
    void (*epoch_ended)(void *watcher, uint64_t epoch, uint64_t mistakes);
    void *watcher;

    const struct pla_cpu *cpu;
    uint64_t visits, streak;
    size_t spacing; /* about how many rows have lately lain between mistakes */
    double *lag;    /* the sum of each update times the visits before it, for the average */
    double *scores;
    size_t room;
    uint32_t *order;
    struct pla_random random;
    struct pla_sieve sieve;
    struct pla_mirror mirror;
};

static inline bool pla_run_failed(const struct pla_run *run)
{
    return run->state == PLA_OVERFLOWED || run->state == PLA_OUT_OF_MEMORY;
}

/* These set run->state instead of failing. New columns have zero weights. */
void pla_run_open(struct pla_run *run, const struct pla_rule *rule, size_t classes);
void pla_run_widen(struct pla_run *run, size_t width);

/* Trains on all the rows until there is a reason to stop. */
void pla_run_epochs(struct pla_run *run, const struct pla_matrix *rows);
/* Visits some rows of a stream once, in order. */
void pla_run_block(struct pla_run *run, const struct pla_matrix *rows);
/* Would any row be updated on? */
bool pla_run_has_mistake(struct pla_run *run, const struct pla_matrix *rows);

/* Ends the run, leaving the average in the bank if the rule asks for it. */
void pla_run_finish(struct pla_run *run);
void pla_run_close(struct pla_run *run);

#endif
