/* The confusion matrix of one model, and the measures that follow from it. */
#ifndef PLA_REPORT_H
#define PLA_REPORT_H

#include <stdint.h>

#include "base/sort.h"
#include "rows/names.h"

struct pla_report {
    size_t classes;
    uint64_t *counts;         /* by true class, then predicted class */
    struct pla_keyed *ranked; /* of two classes: each row's score and true class */
    size_t rows, room;
};

void pla_report_open(struct pla_report *report, size_t classes);
void pla_report_add(struct pla_report *report, const double *scores, size_t truth);
/* A table in aligned columns, then a line for each overall figure. */
void pla_put_report(struct pla_text *text, struct pla_report *report,
                    const struct pla_names *labels);

#endif
