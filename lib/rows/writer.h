/* The one writer: rows and models as text that awk, sort and shuf can take. */
#ifndef PLA_WRITER_H
#define PLA_WRITER_H

#include "rows/model.h"

/* The "# columns:" line of rows, if they have names. The label's name may be NULL. */
void pla_put_row_names(struct pla_text *text, const struct pla_names *names, const char *label);

/* A sparse row's columns are its indexes. An empty label is none. False if a value is not finite.
 */
bool pla_put_row(struct pla_text *text, struct pla_row row, struct pla_span label);

/* A row whose features are text already, and follow the text `first`. */
void pla_put_spelled_row(struct pla_text *text, struct pla_span first, struct pla_span features,
                         struct pla_span label, bool sparse);

/* The comments that a model of this form needs; none in the usual case. */
void pla_put_model_comments(struct pla_text *text, const struct pla_form *form);

/*
 * The lines of one model, each ending with the step if there is one. For a sparse form, `order`
 * is from pla_indexes_in_order. Returns false, and adds nothing, if a weight is not finite.
 */
bool pla_put_weights(struct pla_text *text, const struct pla_form *form, const uint32_t *order,
                     const struct pla_bank *bank, const struct pla_step *step);

/* Comments and weights together. */
bool pla_put_model(struct pla_text *text, const struct pla_form *form, const struct pla_bank *bank);

#endif
