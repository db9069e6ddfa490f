/* Model files, as pla(5) describes them. A scaling is stored in the same way. */
#ifndef PLA_MODEL_H
#define PLA_MODEL_H

#include "schema.h"
#include "weights.h"

/* The update that a trace's model follows; both are 0 for the first, and outside traces. */
struct pla_step {
    uint64_t epoch, row;
};

/* Any number of models with one schema. Start from all zeros, then set any of the first four. */
struct pla_models {
    bool scaling;        /* expect a scaling: a line of centres and a line of scales */
    bool self_stating;   /* only in a trace does a model take the comments of the one before */
    bool are_only_drawn; /* the models to come predict nothing, so their rule for 0 may differ */
    void (*consume)(const struct pla_models *models); /* instead of keeping each */

    struct pla_schema schema;
    bool labels_stated, traced;
    size_t count, vectors;     /* of models, and of weight vectors in each */
    struct pla_matrix weights; /* a row for each vector, always stored as sparse */
    struct pla_step *steps;

    const char *first_file;
    size_t dense_width;
    double *values;
    uint32_t *columns;
    size_t *starts;
    size_t values_room, columns_room, starts_room, steps_room;
};

/* model_read.c */

/* Adds the one or more models of a file. */
void pla_read_models(struct pla_models *models, const char *path);
/* The same, for a file that must hold just one. */
void pla_read_model(struct pla_models *models, const char *path);
/*
 * Interleaves the vectors of the listed models, or with no list of the first `count`. The columns
 * are those of rows that fit the models and have this schema. The caller frees them.
 */
struct pla_weights pla_models_weights(const struct pla_models *models, const uint32_t *list,
                                      size_t count, const struct pla_schema *rows);

/* model_write.c */

/* The comments that a model with this schema needs; none in the usual case. */
void pla_put_model_comments(struct pla_text *text, const struct pla_schema *schema);
/*
 * The lines of one model, each ending with the step if there is one. For a sparse schema, `order`
 * is from pla_indexes_in_order. Returns false, and adds nothing, if a weight is not finite.
 */
bool pla_put_weights(struct pla_text *text, const struct pla_schema *schema, const uint32_t *order,
                     const struct pla_weights *weights, const struct pla_step *step);
/* Writes a whole model to standard output, or exits if a weight is not finite. */
void pla_write_model(const struct pla_schema *schema, const struct pla_weights *weights);

#endif
