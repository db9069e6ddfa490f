/* What platrain and plapocket share: their options, their start, and their trials. */
#ifndef PLA_LEARNER_H
#define PLA_LEARNER_H

#include "command/source.h"
#include "learn/run.h"

enum pla_start { PLA_FROM_ZEROS, PLA_FROM_ONES, PLA_FROM_RANDOM, PLA_FROM_MODEL };

struct pla_learner {
    struct pla_rule rule;
    const char *start_name, *label_list, *trace_path, *stats_path;
    uint64_t trials;
    bool multiclass, balance, verbose;

    enum pla_start start;
    struct pla_models start_model;
    struct pla_labels labels;
    struct pla_request request;
    struct pla_reader reader;
    const double *costs; /* of an error in each class, if balanced */
};

/* The options below fill this in. */
extern struct pla_learner pla_learner;
extern const struct pla_option pla_learner_options[];

/* Checks the options against each other, and reads any starting model. */
void pla_prepare_learner(struct pla_operands files);
/* Gives the run starting weights for all columns that have been read and that it lacks. */
void pla_start_weights(struct pla_run *run);
/* Exits if the run failed. `first_row` rows came before those that it was last given. */
void pla_check_run(const struct pla_run *run, uint64_t first_row);
/* That of the rows, or with no rows that of the starting model. */
const struct pla_form *pla_learned_form(void);

/* One run on all the rows. */
struct pla_trial {
    struct pla_run run;
    const struct pla_matrix *rows;
    struct pla_text refusal; /* why it ends with status 3, if it does */
    const char *remark;      /* more for --verbose to say */
};

/* The run's own `updated`, which a tool that replaces it must call. */
void pla_trace_update(void *watcher, struct pla_run *run);

/* Once the rows are loaded: has `learn` drive each trial's run, writes the results, and exits. */
_Noreturn void pla_run_trials(void (*learn)(struct pla_trial *trial));

/* Can the rows be learned from as they go by? */
bool pla_can_stream(void);
_Noreturn void pla_learn_from_stream(void);

#endif
