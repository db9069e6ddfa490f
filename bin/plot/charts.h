/* Pictures of columns of numbers. Each returns false if they span too wide a range to draw. */
#ifndef PLA_CHARTS_H
#define PLA_CHARTS_H

#include "base.h"
#include "matrix.h"

struct pla_chart {
    const struct pla_matrix *numbers; /* dense, and not empty */
    const struct pla_names *names;    /* of the columns, or none */
    const char *title;
    bool as_text;
};

/* Of the one column. */
bool pla_draw_histogram(struct pla_text *text, const struct pla_chart *chart);
/* Each column against the row's number, counted from 0. */
bool pla_draw_curves(struct pla_text *text, const struct pla_chart *chart);

#endif
