/* The flat slice of feature space that a picture shows: origin + x * across + y * up. */
#ifndef PLA_VIEW_H
#define PLA_VIEW_H

#include "matrix.h"
#include "plot/axis.h"

enum pla_view_kind {
    PLA_ONE_FEATURE,
    PLA_TWO_FEATURES,
    PLA_PLANE_EDGE_ON, /* y is the distance from a model's plane */
    PLA_MAIN_DIRECTIONS,
};

struct pla_view {
    enum pla_view_kind kind;
    size_t width, columns[2]; /* those shown, for the first two kinds */
    double *origin, *across, *up;
    struct pla_point shift; /* the origin's products with the two directions */
};

/* Constant columns, such as a bias, are not features. `weights` is a two-class model, or null. */
void pla_choose_view(struct pla_view *view, const struct pla_matrix *rows, const double *weights);
struct pla_point pla_project(const struct pla_view *view, struct pla_row row);
/* The value in column j of the row that lies at a point of the view. */
double pla_unproject(const struct pla_view *view, struct pla_point point, size_t j);

#endif
