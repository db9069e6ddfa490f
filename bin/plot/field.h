/* A model's scores over the plotting area, and the regions where each class wins. */
#ifndef PLA_FIELD_H
#define PLA_FIELD_H

#include "plot/axis.h"

/* Places here are shares of the two axes. The grid reaches one step beyond the area all round. */
enum {
    PLA_GRID_COLUMNS = 163,
    PLA_GRID_ROWS = 123,
    PLA_GRID_NODES = PLA_GRID_COLUMNS * PLA_GRID_ROWS
};

struct pla_slope {
    double x, y, offset;
};

struct pla_score_field {
    size_t classes;
    bool last_wins;
    struct pla_slope *slopes; /* a line's score is slope.x * x + slope.y * y + offset; or else */
    double *grid;             /* each node's scores, row by row from the bottom */
};

/* Closed loops, to be filled by the even-odd rule. They may pass outside the area. */
struct pla_region {
    struct pla_corner {
        struct pla_point at;
        bool begins_loop;
    } *corners;
    size_t count, room;
};

struct pla_point pla_grid_node(size_t node);
size_t pla_field_winner(const struct pla_score_field *field, struct pla_point at);
/* Replaces the region's contents. */
void pla_find_region(struct pla_region *region, const struct pla_score_field *field, size_t class);
/* The ends of the line where a slope's score is 0, if that crosses the area. */
bool pla_find_segment(struct pla_slope slope, struct pla_point ends[2]);

#endif
