/* An axis with round ticks, and what every kind of picture has. */
#ifndef PLA_AXIS_H
#define PLA_AXIS_H

#include "text.h"

struct pla_point {
    double x, y;
};

struct pla_axis {
    double low, high;
    const char *name; /* null for an axis that means nothing, and has no ticks */
    bool whole;       /* ticks only at whole numbers */
    bool log;         /* places on it, such as low and high, are the values' logarithms */
    bool is_fixed;    /* the user chose low and high, so the data cannot move them */
};

struct pla_figure {
    struct pla_axis x, y;
    const char *title;     /* may be null */
    struct pla_text notes; /* lines to put under the picture */
};

enum { PLA_MOST_TICKS = 24 };

struct pla_ticks {
    size_t count;
    double values[PLA_MOST_TICKS];
    char texts[PLA_MOST_TICKS][32];
};

/* Empties it and gives it this name, but keeps any range and name that the user chose. */
void pla_axis_open(struct pla_axis *axis, const char *name);
/* Not finite for a value that a logarithmic axis cannot show. */
double pla_axis_place(const struct pla_axis *axis, double value);
bool pla_axis_shows(const struct pla_axis *axis, double place);
bool pla_figure_shows(const struct pla_figure *figure, struct pla_point at);
void pla_axis_include(struct pla_axis *axis, double value);
/* Widens it by this share at each end, and to some width if it has none. False if too wide. */
bool pla_axis_pad(struct pla_axis *axis, double share);
/* 0 at the low end, and 1 at the high one. */
double pla_axis_share(const struct pla_axis *axis, double value);
double pla_axis_value(const struct pla_axis *axis, double share);

/* The least of 1, 2 and 5 times a power of ten that is at least `least`. */
double pla_round_step(double least);
/* At most about `wanted`, which is at most 20. */
struct pla_ticks pla_ticks_of(const struct pla_axis *axis, double wanted);

#endif
