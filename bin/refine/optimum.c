/*
 * Any line can be slid and turned, with no point changing sides, until it all but touches exactly
 * one point. So it is enough to turn a line about each point, look in each gap between the
 * directions of the others, and put the pivot on its cheaper side. Directions that differ by no
 * more than the rounding of the coordinates count as one, and unless such points are exactly in
 * line the result is not called the best.
 */
#include "data/sort.h"
#include "data/vectors.h"
#include "margin/proof.h"
#include "refine/search.h"

enum { MOST_POINTS = 5000 };

struct point {
    double x, y;
    double costs[2]; /* of the negative rows here, and of the positive ones */
};

struct plane {
    struct pla_search *search;
    size_t columns[2]; /* PLA_NONE where there is none */
    double factors[2];
    struct point *points;
    size_t count;
    struct pla_residues *residues; /* by point */
    struct pla_keyed *turns;
    double *changes;      /* by point: what passing it does to the errors */
    double *error_bounds; /* by point: how vague its direction is */
    double total;
    double least; /* errors seen in any gap */
    bool vague;   /* a gap may have been missed */
};

static int by_place(const void *a, const void *b)
{
    const struct point *const p = a, *const q = b;
    return p->x != q->x ? (p->x > q->x) - (p->x < q->x) : (p->y > q->y) - (p->y < q->y);
}

static bool choose_columns(struct plane *plane)
{
    const struct pla_search *const search = plane->search;
    size_t found = 0;
    for (size_t j = 0; j < search->rows->width; j++) {
        if (pla_is_constant(&search->standardiser.moments[j]))
            continue;
        if (found == 2)
            return false;
        plane->columns[found] = j;
        plane->factors[found++] = pla_factor_for(search->standardiser.scales[j].scale);
    }
    return search->standardiser.bias != PLA_NONE;
}

static void gather_points(struct plane *plane)
{
    const struct pla_matrix *const rows = plane->search->rows;
    struct point *const points = plane->points = pla_allocate(rows->count, sizeof *points);
    for (size_t i = 0; i < rows->count; i++) {
        const struct pla_row row = pla_row_at(rows, i);
        for (size_t k = 0; k < row.size; k++) {
            if (pla_column_at(row, k) == plane->columns[0])
                points[i].x = row.values[k] * plane->factors[0];
            if (pla_column_at(row, k) == plane->columns[1])
                points[i].y = row.values[k] * plane->factors[1];
        }
        plane->total += points[i].costs[rows->classes[i]] = pla_cost_at(plane->search, i);
    }
    qsort(points, rows->count, sizeof *points, by_place);
    for (size_t i = 0; i < rows->count; i++) {
        if (!plane->count || by_place(&points[plane->count - 1], &points[i])) {
            points[plane->count++] = points[i];
            continue;
        }
        points[plane->count - 1].costs[0] += points[i].costs[0];
        points[plane->count - 1].costs[1] += points[i].costs[1];
    }
}

/* `turn` runs from 0 to 2 as a direction goes from east through north to west. */
static void offer_line(const struct plane *plane, const struct point *pivot, double turn,
                       double left)
{
    struct pla_search *const search = plane->search;
    const double sign = turn < 0 ? -left : left, dx = 1 - (turn < 0 ? turn + 2 : turn);
    const double normal[2] = {-sign * (1 - fabs(dx)), sign * dx};
    double nearest = 1;
    for (const struct point *p = plane->points; p < plane->points + plane->count; p++)
        if (p != pivot)
            nearest =
                fmin(nearest, fabs(normal[0] * (p->x - pivot->x) + normal[1] * (p->y - pivot->y)));
    const double offset = (pivot->costs[1] > pivot->costs[0] ? nearest : -nearest) / 2 -
                          normal[0] * pivot->x - normal[1] * pivot->y;
    double *const weights = search->scratch;
    memset(weights, 0, search->rows->width * sizeof *weights);
    weights[search->standardiser.bias] =
        offset / search->standardiser.moments[search->standardiser.bias].least;
    for (size_t axis = 0; axis < 2; axis++)
        if (plane->columns[axis] != PLA_NONE)
            weights[plane->columns[axis]] = normal[axis] * plane->factors[axis];
    pla_offer(search, weights);
}

/* Sorts the other points by direction. Returns the errors before the first if left is positive. */
static double sort_directions(struct plane *plane, const struct point *pivot)
{
    double errors = 0;
    size_t count = 0;
    for (size_t k = 0; k < plane->count; k++) {
        const struct point *const p = &plane->points[k];
        if (p == pivot)
            continue;
        const double dx = p->x - pivot->x, dy = p->y - pivot->y,
                     nearness = 1 / (fabs(dx) + fabs(dy));
        const int behind = (dy < 0) | ((dy == 0) & (dx < 0));
        const double turn = 1 - (1 - 2 * behind) * dx * nearness;
        /* Adding 4 gives all keys one exponent, which spreads them evenly for the sort. */
        plane->turns[count++] = (struct pla_keyed){pla_key_of(turn + 4), (uint32_t)k};
        plane->changes[k] = p->costs[!behind] - p->costs[behind];
        plane->error_bounds[k] =
            0x1p-50 * (2 + (fabs(p->x) + fabs(p->y) + fabs(pivot->x) + fabs(pivot->y)) * nearness);
        errors += p->costs[behind];
    }
    pla_sort(plane->turns, plane->turns + count, count);
    return errors;
}

static void turn_about(struct plane *plane, const struct point *pivot)
{
    const size_t count = plane->count - 1;
    const double own = fmin(pivot->costs[0], pivot->costs[1]);
    const double others = plane->total - pivot->costs[0] - pivot->costs[1];
    double errors = sort_directions(plane, pivot);
    for (size_t k = 0; k < count; k++) {
        errors += k ? plane->changes[plane->turns[k - 1].item] : 0;
        const double fewest = own + PLA_MIN(errors, others - errors);
        const struct pla_keyed before = plane->turns[k ? k - 1 : count - 1],
                               after = plane->turns[k];
        const double from = pla_value_of(before.key) - (k ? 4 : 6),
                     to = pla_value_of(after.key) - 4;
        if (to - from <= plane->error_bounds[before.item] + plane->error_bounds[after.item]) {
            plane->vague = plane->vague || !pla_are_in_line(&plane->residues[pivot - plane->points],
                                                            &plane->residues[before.item],
                                                            &plane->residues[after.item]);
        } else if (fewest < plane->search->errors) {
            plane->least = fmin(plane->least, fewest);
            offer_line(plane, pivot, (from + to) / 2, errors <= others - errors ? 1 : -1);
        }
    }
}

bool pla_try_every_line(struct pla_search *search)
{
    struct plane plane = {.search = search,
                          .columns = {PLA_NONE, PLA_NONE},
                          .factors = {1, 1},
                          .least = search->errors};
    if (!choose_columns(&plane))
        return false;
    gather_points(&plane);
    const bool feasible = plane.count <= MOST_POINTS;
    if (feasible) {
        plane.turns = pla_allocate(2 * plane.count, sizeof *plane.turns);
        plane.changes = pla_allocate(2 * plane.count, sizeof *plane.changes);
        plane.error_bounds = plane.changes + plane.count;
        plane.residues = pla_allocate(plane.count, sizeof *plane.residues);
        for (size_t k = 0; k < plane.count; k++)
            plane.residues[k] = pla_residues_of(plane.points[k].x / plane.factors[0],
                                                plane.points[k].y / plane.factors[1]);
        for (size_t k = 0; k < plane.count; k++)
            turn_about(&plane, &plane.points[k]);
        if (plane.count == 1) {
            plane.least = fmin(plane.points->costs[0], plane.points->costs[1]);
            offer_line(&plane, plane.points, 1, 1);
        }
        search->floor = plane.vague ? 0 : plane.least;
    }
    free(plane.points);
    free(plane.turns);
    free(plane.changes);
    free(plane.residues);
    return feasible && search->errors <= search->floor;
}
