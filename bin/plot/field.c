#include "plot/field.h"

#include <math.h>
#include <stdlib.h>

#include "perceptron.h"

struct pla_point pla_grid_node(size_t node)
{
    const size_t row = node / PLA_GRID_COLUMNS, column = node % PLA_GRID_COLUMNS;
    return (struct pla_point){((double)column - 1) / (PLA_GRID_COLUMNS - 3),
                              ((double)row - 1) / (PLA_GRID_ROWS - 3)};
}

static double height_at(struct pla_slope slope, struct pla_point at)
{
    return slope.x * at.x + slope.y * at.y + slope.offset;
}

size_t pla_field_winner(const struct pla_score_field *field, struct pla_point at)
{
    const size_t vectors = pla_vectors_for(field->classes);
    if (field->grid) {
        const size_t column = (size_t)(at.x * (PLA_GRID_COLUMNS - 3) + 1.5),
                     row = (size_t)(at.y * (PLA_GRID_ROWS - 3) + 1.5);
        return pla_winner(field->grid + (row * PLA_GRID_COLUMNS + column) * vectors, field->classes,
                          field->last_wins);
    }
    double *scores = pla_allocate(vectors, sizeof *scores);
    for (size_t v = 0; v < vectors; v++)
        scores[v] = height_at(field->slopes[v], at);
    const size_t winner = pla_winner(scores, field->classes, field->last_wins);
    free(scores);
    return winner;
}

static void add_corner(struct pla_region *region, struct pla_point at, bool begins_loop)
{
    PLA_RESERVE(region->corners, region->room, region->count + 1);
    region->corners[region->count++] = (struct pla_corner){at, begins_loop};
}

/* Where the height passes 0 between two points whose heights lie on either side of it. */
static struct pla_point crossing(struct pla_point a, double height_a, struct pla_point b,
                                 double height_b)
{
    const double share = height_a / (height_a - height_b), t = isfinite(share) ? share : 0.5;
    return (struct pla_point){a.x + t * (b.x - a.x), a.y + t * (b.y - a.y)};
}

bool pla_find_segment(struct pla_slope slope, struct pla_point ends[2])
{
    static const struct pla_point square[] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}};
    size_t found = 0;
    for (size_t k = 0; k < 4 && found < 2; k++) {
        const double from = height_at(slope, square[k]), to = height_at(slope, square[k + 1]);
        if ((from > 0) != (to > 0))
            ends[found++] = crossing(square[k], from, square[k + 1], to);
    }
    return found == 2;
}

/* Sutherland and Hodgman: keeps the part of a convex loop above 0, or with `ties` not below it. */
static void clip(struct pla_region *region, struct pla_slope slope, bool ties)
{
    const size_t count = region->count;
    for (size_t k = 0; k < count; k++) {
        const struct pla_point a = region->corners[k].at, b = region->corners[(k + 1) % count].at;
        const double from = height_at(slope, a), to = height_at(slope, b);
        const bool inside = ties ? from >= 0 : from > 0;
        if (inside)
            add_corner(region, a, region->count == count);
        if (inside != (ties ? to >= 0 : to > 0))
            add_corner(region, crossing(a, from, b, to), region->count == count);
    }
    region->count -= count;
    memmove(region->corners, region->corners + count, region->count * sizeof *region->corners);
}

static void find_polygon(struct pla_region *region, const struct pla_score_field *field,
                         size_t class)
{
    const size_t corners[] = {0, PLA_GRID_COLUMNS - 1, PLA_GRID_NODES - 1,
                              PLA_GRID_NODES - PLA_GRID_COLUMNS};
    const struct pla_slope two[] = {{0, 0, 0}, field->slopes[0]};
    const struct pla_slope *const slopes = field->classes == 2 ? two : field->slopes,
                                  own = slopes[class];
    for (size_t k = 0; k < PLA_COUNT(corners); k++)
        add_corner(region, pla_grid_node(corners[k]), k == 0);
    for (size_t other = 0; other < field->classes && region->count; other++)
        if (other != class)
            clip(region,
                 (struct pla_slope){own.x - slopes[other].x, own.y - slopes[other].y,
                                    own.offset - slopes[other].offset},
                 (class < other) != field->last_wins);
}

/* Nodes on the grid's rim count as outside every region, so that each contour closes. */
struct contours {
    const struct pla_score_field *field;
    size_t class;
    uint8_t inside[PLA_GRID_NODES],
        crossed[PLA_GRID_NODES]; /* the latter: a bit for each way out */
};

static double margin_at(const struct contours *contours, size_t node)
{
    const struct pla_score_field *const field = contours->field;
    return pla_margin_of(field->grid + node * pla_vectors_for(field->classes), field->classes,
                         contours->class)
        .size;
}

/* Marching squares: walks round the region by the grid's edges that lead out of it. */
static void follow_contour(struct pla_region *region, struct contours *contours, size_t node,
                           unsigned way)
{
    static const size_t steps[] = {1, PLA_GRID_COLUMNS, (size_t)-1, (size_t)-PLA_GRID_COLUMNS};
    for (bool first = true; !(contours->crossed[node] >> way & 1); first = false) {
        const size_t outside = node + steps[way];
        const double beyond = margin_at(contours, outside);
        contours->crossed[node] |= (uint8_t)(1 << way);
        add_corner(region,
                   beyond >= 0 ? pla_grid_node(outside)
                               : crossing(pla_grid_node(node), margin_at(contours, node),
                                          pla_grid_node(outside), beyond),
                   first);
        const unsigned left = (way + 1) % 4;
        if (!contours->inside[node + steps[left]]) {
            way = left;
        } else if (!contours->inside[outside + steps[left]]) {
            node += steps[left];
        } else {
            node = outside + steps[left];
            way = (way + 3) % 4;
        }
    }
}

static void find_contours(struct pla_region *region, const struct pla_score_field *field,
                          size_t class)
{
    struct contours *contours = pla_allocate(1, sizeof *contours);
    contours->field = field;
    contours->class = class;
    for (size_t row = 1; row + 1 < PLA_GRID_ROWS; row++)
        for (size_t node = row * PLA_GRID_COLUMNS + 1; node + 1 < (row + 1) * PLA_GRID_COLUMNS;
             node++)
            contours->inside[node] =
                pla_winner(field->grid + node * pla_vectors_for(field->classes), field->classes,
                           field->last_wins) == class;
    for (size_t node = 0; node + 1 < PLA_GRID_NODES; node++)
        if (contours->inside[node] && !contours->inside[node + 1])
            follow_contour(region, contours, node, 0);
    free(contours);
}

void pla_find_region(struct pla_region *region, const struct pla_score_field *field, size_t class)
{
    region->count = 0;
    (field->grid ? find_contours : find_polygon)(region, field, class);
}
