/* plascale's stored scalings. */
#ifndef PLA_SCALING_H
#define PLA_SCALING_H

#include "data/standardise.h"
#include "table.h"

#define PLA_METHOD_NAMES "standard|range|maxabs"

struct pla_scaling {
    struct pla_schema schema;
    struct pla_scale *scales; /* by column */
};

/* Fits a scaling to the rows that the reader has read. */
void pla_fit_scaling(struct pla_scaling *scaling, enum pla_method method,
                     const struct pla_reader *reader, const struct pla_column_moments *columns);
void pla_put_scaling(struct pla_text *text, const struct pla_scaling *scaling,
                     enum pla_method method);
void pla_restore_scaling(struct pla_scaling *scaling, const char *path);
uint32_t pla_scaling_digest(const struct pla_scaling *scaling);

/* These exit unless the reader's rows are like those that the scaling was fitted to. */
void pla_begin_scaling(const struct pla_scaling *scaling, const struct pla_reader *reader);
void pla_check_scaling_names(const struct pla_scaling *scaling, const struct pla_reader *reader);

/* A sparse row's columns are its indexes. One that the scaling lacks keeps its value. */
void pla_apply_scaling(const struct pla_scaling *scaling, struct pla_row row, double *out);

#endif
