/* The scores and errors of one or many models. */
#ifndef PLA_SCORE_H
#define PLA_SCORE_H

#include "data/classes.h"
#include "data/sort.h"
#include "model.h"
#include "perceptron.h"

/* scorer.c */

struct pla_scorer {
    alignas(128) struct pla_weights weights; /* interleaved: the vectors of each model in turn */
    size_t classes;
    double *scores;   /* a column stride for each row of the latest batch */
    size_t batch;     /* the most rows in one */
    size_t first_row; /* of the latest */
    size_t bad_row;   /* whose score overflowed */
};

void pla_scorer_open(struct pla_scorer *scorer, struct pla_weights weights, size_t classes);
void pla_scorer_close(struct pla_scorer *scorer);

/* The scores of rows 0, 1, 2 ... in turn, or null if they overflowed. */
const double *pla_next_scores(struct pla_scorer *scorer, const struct pla_matrix *rows, size_t i);
/*
 * The one error counter. It adds the weights of the wrong examples in [from, to), in their order,
 * to a total for each model; there is room for a stride of those. Returns false if a score
 * overflowed.
 */
bool pla_add_errors(struct pla_scorer *scorer, const struct pla_examples *examples, size_t from,
                    size_t to, double *totals);
/* The errors of one model in any layout, or infinity if a score overflowed. */
double pla_errors_of(const struct pla_weights *model, size_t classes,
                     const struct pla_examples *examples);
/* Copies a model's weights for the columns of a row; a dense row needs no values. */
void pla_copy_weights(struct pla_row row, const struct pla_weights *to,
                      const struct pla_weights *from);
struct pla_weights pla_interleaved_copy(const struct pla_weights *model, size_t width);

/* score_simd.c */

/* Writes the reference scores of the listed rows [from, to). Returns false if one overflowed. */
typedef bool pla_score_kernel(const struct pla_matrix *rows, const uint32_t *list, size_t from,
                              size_t to, const struct pla_weights *interleaved, double *scores);
PLA_DECLARE_KERNEL(pla_score_kernel, pla_score_rows);

/* The second half of pla_add_errors, for the batch that has just been scored. */
typedef void pla_tally_kernel(const struct pla_scorer *scorer, const struct pla_examples *examples,
                              size_t from, size_t to, double *totals);
PLA_DECLARE_KERNEL(pla_tally_kernel, pla_tally);

/* model_reader.c: rows that are scored as they are read. */

struct pla_model_reader {
    struct pla_reader reader;
    const struct pla_models *models;
    const uint32_t *list; /* of the `count` models to score, or null for the first ones */
    size_t count;
    struct pla_classifier classifier;
    struct pla_weights weights;
    struct pla_scorer scorers[PLA_MOST_THREADS];
};

/* Sets the hooks by which its reader fits rows to these models. */
void pla_score_with(struct pla_model_reader *scoring, const struct pla_models *models,
                    const uint32_t *list, size_t count);
/* The same, for the models of the first operand and the rows of the others. */
void pla_open_model_reader(struct pla_model_reader *scoring, struct pla_operands operands,
                           bool is_one_model, bool needs_labels);
/* Checks a block against the models and finds its classes. Returns the scorer for it. */
struct pla_scorer *pla_prepare_block(struct pla_model_reader *scoring, struct pla_block *block);
/* The scores of each of its rows in turn, and then null. An overflow ends the block. */
const double *pla_scores_at(struct pla_scorer *scorer, struct pla_block *block, size_t i);
void pla_refuse_overflow(const struct pla_scorer *scorer, struct pla_block *block);

/* steps.c: counts the runs in a file of traces, and the steps of each. A lone model is a run. */
struct pla_run_counter {
    uint64_t run, step;
};

/* Begins the next model's line in a table of run, step and this value, with the header if due. */
void pla_put_run_and_step(struct pla_text *text, struct pla_run_counter *counter,
                          struct pla_step step, const char *value);

/* probability.c, for a model whose scores are log-odds. */

/* Writes exp(factor * score) for each score, over their sum. Returns the logarithm of that sum. */
double pla_softmax(const double *scores, size_t count, double factor, double *chances);
/* Appends a tab and the probability of the positive class, or of each class in turn. */
void pla_put_probabilities(struct pla_text *text, const double *scores, size_t classes);
double pla_log_loss(const double *scores, size_t classes, size_t truth);

/* report.c: the confusion matrix and the ROC curve of one model, and the measures from them. */

struct pla_report {
    const struct pla_schema *model;
    size_t classes;
    uint64_t *counts;         /* by true class, then predicted class */
    struct pla_keyed *ranked; /* of two classes: each row's score and true class */
    size_t rows, room;
    double loss;
};

void pla_report_open(struct pla_report *report, const struct pla_schema *model);
void pla_report_add(struct pla_report *report, const double *scores, size_t truth);
/* A table in aligned columns, then a line for each overall figure. */
void pla_write_report(struct pla_report *report);
/* Exits unless there are two. */
void pla_check_roc_classes(size_t classes);
void pla_write_roc(struct pla_report *report);

#endif
