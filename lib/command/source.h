/* Rows and models for a tool: the options that choose columns, and calls that exit on a fault. */
#ifndef PLA_SOURCE_H
#define PLA_SOURCE_H

#include "command/options.h"
#include "learn/scorer.h"
#include "rows/model.h"
#include "rows/reader.h"

/* -l, -x and --header */
extern const struct pla_option pla_row_options[];

/* A request for these files, as those options describe them. */
struct pla_request pla_request_for(struct pla_operands files);

/* Fills in the labels from the value of --labels and returns them, or NULL if it was not given. */
const struct pla_labels *pla_labels_option(struct pla_labels *labels, const char *list);

/* Returns false at the end of the input. */
bool pla_next_block(struct pla_reader *reader);
/*
 * Keeps all the rows, with their labels in order. There must be one, unless the request has a
 * model. `each_block` may be NULL.
 */
void pla_load_rows(struct pla_reader *reader, struct pla_request request,
                   void (*each_block)(const struct pla_reader *reader));
_Noreturn void pla_die_of_no_rows(const struct pla_reader *reader);
_Noreturn void pla_die_at_row(const struct pla_reader *reader, size_t row, const char *cause);

void pla_load_models(struct pla_models *models, const char *path);
void pla_require_one_model(const struct pla_models *models, const char *path);

/* Rows scored under the models of the first operand, for plapredict and plaerr. */
struct pla_scoring {
    struct pla_models models;
    struct pla_reader reader;
    struct pla_scorer scorer;
};

void pla_open_scoring(struct pla_scoring *scoring, struct pla_operands operands,
                      enum pla_labelling labelling);
/* Reads a block, with the scorer ready for it. Returns false at the end of the input. */
bool pla_next_to_score(struct pla_scoring *scoring);
/* The scores of each row of the block in turn. */
const double *pla_scores_at(struct pla_scoring *scoring, size_t row);
_Noreturn void pla_die_of_score(const struct pla_scoring *scoring);

#endif
