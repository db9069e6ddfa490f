#include "plot/view.h"

#include <stdlib.h>

#include "data/moments.h"
#include "data/vectors.h"
#include "perceptron.h"

enum { SAMPLED_VALUES = 1 << 20, FEWEST_SAMPLED_ROWS = 500, POWER_STEPS = 200 };

/* The direction of greatest variance normal to the unit `other`, by power iteration on a sample. */
static void find_main_direction(const struct pla_view *view, const struct pla_matrix *rows,
                                const struct pla_column_moments *columns, const double *other,
                                double *direction)
{
    const size_t width = rows->width;
    const size_t stride =
        PLA_MIN(pla_matrix_size(rows) / SAMPLED_VALUES, rows->count / FEWEST_SAMPLED_ROWS) + 1;
    double *next = pla_allocate(pla_padded(width), sizeof *next);
    struct pla_random random = {};
    for (size_t j = 0; j < width; j++)
        next[j] = pla_is_constant(&columns[j]) ? 0 : pla_random_signed(&random);
    for (int step = 0; step < POWER_STEPS; step++) {
        const double before = pla_normalise(next, width);
        pla_add_scaled(next, -pla_dot(next, other, width), other, width);
        /* With no variance left, any direction at right angles will do. */
        if (!(before > 0) || !(pla_normalise(next, width) > 1e-9))
            break;
        memcpy(direction, next, width * sizeof *next);
        memset(next, 0, width * sizeof *next);
        const double centre = pla_dot(view->origin, direction, width);
        double total = 0;
        for (size_t i = 0; i < rows->count; i += stride) {
            const double along = pla_score(pla_row_at(rows, i), direction) - centre;
            pla_add_row(next, along, pla_row_at(rows, i));
            total += along;
        }
        for (size_t j = 0; j < width; j++)
            next[j] = pla_is_constant(&columns[j]) ? 0 : next[j] - total * view->origin[j];
    }
    free(next);
}

/* Makes the plane's normal point up, with the origin on the plane. False if there is no plane. */
static bool stand_on_plane(struct pla_view *view, const struct pla_matrix *rows,
                           const struct pla_column_moments *columns, const double *weights)
{
    double score = 0;
    for (size_t j = 0; j < view->width; j++) {
        view->up[j] = pla_is_constant(&columns[j]) ? 0 : weights[j];
        score += weights[j] * view->origin[j];
    }
    const double length = pla_normalise(view->up, view->width);
    if (length == 0)
        return false;
    find_main_direction(view, rows, columns, view->up, view->across);
    pla_add_scaled(view->origin, -score / length, view->up, view->width);
    return true;
}

void pla_choose_view(struct pla_view *view, const struct pla_matrix *rows, const double *weights)
{
    const size_t width = rows->width, padded = pla_padded(width);
    struct pla_column_moments *columns = pla_moments_of(rows, nullptr);
    *view = (struct pla_view){.width = width, .columns = {width - 1}};
    view->origin = pla_allocate(3 * padded, sizeof *view->origin);
    view->across = view->origin + padded;
    view->up = view->across + padded;
    size_t varying = 0;
    for (size_t j = 0; j < width; j++) {
        view->origin[j] = columns[j].mean;
        if (!pla_is_constant(&columns[j]) && varying++ < 2)
            view->columns[varying - 1] = j;
    }
    if (varying <= 2) {
        view->kind = varying == 2 ? PLA_TWO_FEATURES : PLA_ONE_FEATURE;
        for (size_t k = 0; k < PLA_MAX(varying, 1); k++) {
            (k ? view->up : view->across)[view->columns[k]] = 1;
            view->origin[view->columns[k]] = 0;
        }
    } else if (weights && stand_on_plane(view, rows, columns, weights)) {
        view->kind = PLA_PLANE_EDGE_ON;
    } else {
        view->kind = PLA_MAIN_DIRECTIONS;
        find_main_direction(view, rows, columns, view->up, view->across);
        find_main_direction(view, rows, columns, view->across, view->up);
    }
    view->shift = (struct pla_point){pla_dot(view->origin, view->across, width),
                                     pla_dot(view->origin, view->up, width)};
    free(columns);
}

struct pla_point pla_project(const struct pla_view *view, struct pla_row row)
{
    return (struct pla_point){pla_score(row, view->across) - view->shift.x,
                              pla_score(row, view->up) - view->shift.y};
}

double pla_unproject(const struct pla_view *view, struct pla_point point, size_t j)
{
    return view->origin[j] + point.x * view->across[j] + point.y * view->up[j];
}
