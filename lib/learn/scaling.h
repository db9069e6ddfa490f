/* A scaling turns each value x into (x - centre) / scale. */
#ifndef PLA_SCALING_H
#define PLA_SCALING_H

#include "learn/moments.h"
#include "rows/model.h"

enum pla_method { PLA_STANDARD, PLA_RANGE, PLA_MAXABS };
#define PLA_METHOD_NAMES "standard|range|maxabs"

struct pla_scaling {
    struct pla_form form;
    struct pla_bank bank; /* a line of centres, and a line of scales */
};

bool pla_fit_scaling(struct pla_scaling *scaling, enum pla_method method,
                     const struct pla_form *form, const struct pla_column_moments *columns,
                     struct pla_fault *fault);
void pla_put_scaling(struct pla_text *text, const struct pla_scaling *scaling,
                     enum pla_method method);
/* Returns false if a scale is 0. */
bool pla_restore_scaling(struct pla_scaling *scaling, const struct pla_models *stored);
bool pla_scaling_fits(const struct pla_scaling *scaling, const struct pla_form *rows,
                      struct pla_fault *fault);

/* A sparse row's columns are its indexes. One that the scaling lacks keeps its value. */
void pla_scale_row(const struct pla_scaling *scaling, struct pla_row row, double *out);

#endif
