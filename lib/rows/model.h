/* Model files, as pla(5) describes them. A scaling is stored in the same way. */
#ifndef PLA_MODEL_H
#define PLA_MODEL_H

#include "kernel/kernel.h"
#include "rows/form.h"

/* The update that a trace's model follows; both are 0 for the first, and outside traces. */
struct pla_step {
    uint64_t epoch, row;
};

/* Any number of models of one form. Start from all zeros, then set any of the first four. */
struct pla_models {
    bool scaling;      /* expect a scaling: a line of centres and a line of scales */
    bool self_stating; /* only in a trace does a model take the comments of the one before */
    void (*consume)(const struct pla_models *models, void *context); /* instead of keeping each */
    void *context;

    struct pla_form form;
    bool labels_stated, traced;
    size_t count, lines;       /* of models, and of lines in each */
    struct pla_matrix weights; /* a row a line, always stored as sparse */
    struct pla_step *steps;

    size_t dense_width;
    double *values;
    uint32_t *columns;
    size_t *starts;
    size_t values_room, columns_room, starts_room, steps_room;
};

/* Adds the one or more models of a file. */
bool pla_models_read(struct pla_models *models, const char *path, struct pla_fault *fault);
/*
 * Lays the lines of the listed models, or with no list of all, side by side. The columns are those
 * of a reader whose rows fit the models, and has this form. The caller frees the weights.
 */
struct pla_bank pla_models_bank(const struct pla_models *models, const uint32_t *list, size_t count,
                                const struct pla_form *rows);
void pla_models_free(struct pla_models *models);

#endif
