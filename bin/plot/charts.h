/* Pictures of columns of numbers. */
#ifndef PLA_CHARTS_H
#define PLA_CHARTS_H

#include "plot/axis.h"
#include "table.h"

struct pla_chart {
    struct pla_figure figure;  /* with the title, and any names and scales that the user chose */
    struct pla_matrix numbers; /* dense, and not empty */
    struct pla_names names;    /* of those columns, or none */
    size_t against;            /* the column that is x, or PLA_NONE */
    uint32_t *groups;          /* of each row, or null if all are in one */
    struct pla_names group_names;
    uint64_t bins; /* 0 leaves the choice to the histogram */
    bool as_text;
};

enum { PLA_MOST_BINS = 1000 };

static inline size_t pla_group_count(const struct pla_chart *chart)
{
    return PLA_MAX(chart->group_names.count, 1);
}

static inline size_t pla_group_of(const struct pla_chart *chart, size_t i)
{
    return chart->groups ? chart->groups[i] : 0;
}

/* charts.c */

/* Reads up to `most` columns, and those named `against` and `by`, either of which may be null. */
void pla_read_chart(struct pla_chart *chart, struct pla_reader *reader, const char *against,
                    const char *by, size_t most);
/* Notes how many of the values the axes cannot show, and exits if that is all. */
void pla_note_unshown(struct pla_chart *chart, size_t shown, size_t all);

/* histogram.c and curves.c. Each returns false if the numbers span too wide a range to draw. */

bool pla_draw_histogram(struct pla_text *text, struct pla_chart *chart);
bool pla_draw_curves(struct pla_text *text, struct pla_chart *chart);

#endif
