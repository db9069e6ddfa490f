/* What platrain, plapocket and plafit share: their options, their rows, and their start. */
#ifndef PLA_LEARNER_H
#define PLA_LEARNER_H

#include "data/dataset.h"
#include "data/standardise.h"
#include "model.h"
#include "perceptron.h"

enum pla_start {
    PLA_FROM_ZEROS,
    PLA_FROM_ONES,
    PLA_FROM_RANDOM,
    PLA_FROM_LEAST_SQUARES,
    PLA_FROM_MODEL,
    PLA_FROM_TYPED_WEIGHTS,
};

enum pla_held_out { PLA_PREDICTIONS, PLA_REPORT, PLA_ROC, PLA_ERROR_RATE };

struct pla_learner {
    struct pla_parameters parameters;
    const char *start_name, *label_list, *class_weight_list;
    struct pla_output trace, stats;
    uint64_t trials, folds;
    enum pla_held_out held_out;
    bool balance, verbose;

    enum pla_start start;
    struct pla_models start_model;
    double *typed_weights;
    size_t typed_count;
    struct pla_names weighted_labels; /* those of --class-weight, with their factors */
    double *class_weights;
    struct pla_dataset data;
    struct pla_names ids; /* for --held-out predictions */

    const struct pla_matrix *training_rows;      /* the data's own, unless they are standardised */
    const struct pla_standardiser *standardiser; /* if they are */
    bool gives_log_odds;
};

/* The options that choose the classes and judge a model, and those that vary the textbook's run. */
extern const struct pla_option pla_learner_options[], pla_run_options[];

#define PLA_ORDER_NAMES "cyclic|shuffle|reshuffle|random|restart"
#define PLA_ZERO_NAMES "mistake|negative|positive"

/*
 * Returns the learner that those options describe, with the tool's own parameters. It checks the
 * options against each other, and reads any starting model.
 */
struct pla_learner *pla_open_learner(const struct pla_parameters *parameters,
                                     struct pla_operands files);
void pla_load_learner(struct pla_learner *learner);
/* That of the rows, with what only the learner and its starting model know. */
struct pla_schema pla_learned_schema(const struct pla_learner *learner);
/* Gives the trainer starting weights for all columns that have been read and that it lacks. */
void pla_start_weights(const struct pla_learner *learner, struct pla_trainer *trainer,
                       size_t known);
/* Exits if training failed. `first_row` rows came before those that it was last given. */
void pla_check_trainer(const struct pla_learner *learner, const struct pla_trainer *trainer,
                       uint64_t first_row);

/* least_squares.c: sets the trainer's weights to those of linear regression on its examples. */
void pla_start_from_least_squares(struct pla_trainer *trainer, const double *row_weights);

/* weighting.c */

#define PLA_NO_WEIGHT "every row has the weight 0, so there is nothing to learn from"

void pla_parse_class_weights(struct pla_learner *learner);
/* Exits unless each label of --class-weight is one of the rows'. */
void pla_check_class_weights(const struct pla_learner *learner);
/*
 * The examples to train on: the rows that count for something and are not in the fold held out,
 * each with its own weight times its class's. Any array may be null. Free them with
 * pla_examples_free.
 */
struct pla_examples pla_choose_examples(const struct pla_learner *learner,
                                        const struct pla_matrix *rows, const double *row_weights,
                                        const uint32_t *folds, size_t held_out);
void pla_examples_free(struct pla_examples *examples);
/* An empty class counts as one row, so that it can be divided by. Sets the size of them all. */
double *pla_class_sizes(const struct pla_examples *examples, const double *row_weights,
                        size_t classes, double *total);
/* The cost of an error on each row as a whole number, so totals are exact; null if all are 1. */
double *pla_error_costs(const struct pla_learner *learner, const struct pla_examples *examples);

/* folds.c: cross-validation. */

/* Deals the rows of each class in turn to the folds, in an order that the seed fixes. */
uint32_t *pla_deal_folds(const struct pla_learner *learner);
/* Writes what --held-out asks for, from each row's scores under the model that did not see it. */
void pla_write_held_out(const struct pla_learner *learner, const struct pla_schema *schema,
                        const double *scores);

/* trials.c: one run on the rows in memory, for a seed or for a fold. */

struct pla_trial {
    struct pla_trainer trainer;
    const struct pla_learner *learner;
    struct pla_text refusal; /* why it ends with status 3, if it does */
    const char *remark;      /* more for --verbose to say */
};

static inline struct pla_step pla_step_of(const struct pla_trainer *trainer)
{
    return (struct pla_step){trainer->epoch, trainer->updates ? trainer->mistake.row + 1 : 0};
}

/* Adds a model to a trace, as the result of this step. Returns false if a weight is not finite. */
bool pla_trace(struct pla_output *trace, const struct pla_weights *weights, struct pla_step step);
/* The trainer's own `on_update`, which a tool that replaces it must call. */
void pla_trace_update(struct pla_trainer *trainer);
/* Has `learn` drive each trial's trainer, writes the results, and exits. */
[[noreturn]] void pla_run_trials(struct pla_learner *learner,
                                 void (*learn)(struct pla_trial *trial));

/* convergence.c: after the usual epochs, trains on if PLA is sure to stop soon, or says why not. */
void pla_go_on_or_give_up(struct pla_trial *trial);

/* runs.c: as pla_train_epochs, but it may reshuffle a large table in runs of rows. */
void pla_train_in_runs(struct pla_trainer *trainer);

/* calibrate.c: multiplies the trainer's weights so that their scores are log-odds. */
void pla_calibrate(struct pla_trainer *trainer);

/* visits.c: makes the trainer run the plain loop, and write a line for each row that it visits. */
void pla_list_visits(struct pla_trial *trial, struct pla_output *output);

/* stream.c */

/* True if the rows can be learned from as they go by. */
bool pla_can_stream(const struct pla_learner *learner);
/* Writes the model at the end, and after every so many rows unless that is 0. */
[[noreturn]] void pla_learn_from_stream(struct pla_learner *learner, uint64_t every);

#endif
