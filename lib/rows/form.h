/* What rows and a model must agree on. The reader learns it from rows; a model file states it. */
#ifndef PLA_FORM_H
#define PLA_FORM_H

#include "rows/indexes.h"
#include "rows/labels.h"

struct pla_form {
    struct pla_labels labels;
    bool biased; /* the first column always holds the bias */
    double bias;
    struct pla_names names; /* of the features; none if unknown */
    bool sparse;
    size_t width; /* in columns, whether dense or sparse */
    struct pla_indexes indexes;
};

/* The sparse index of a column. Dense features count from 1, after any bias at 0. */
static inline uint32_t pla_index_at(const struct pla_form *form, size_t column)
{
    return form->sparse ? form->indexes.of_column[column] : (uint32_t)column + !form->biased;
}

/* The index that the first column of a dense row stands for. */
uint32_t pla_first_index(const struct pla_form *form);
/* How many features the dense rows for this form have. */
size_t pla_dense_width(const struct pla_form *form);
/* Gives the same columns to sparse rows as the form has. */
void pla_copy_indexes(struct pla_indexes *to, const struct pla_form *form);
void pla_form_free(struct pla_form *form);

#endif
