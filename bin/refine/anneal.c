/*
 * Two searches in turn. Gradient descent on a smooth step in place of each error, made ever
 * sharper, finds a good region. Then exact line searches along random directions, as in Li and
 * Lin's random coordinate descent (2007), work on the count itself. Instead of always taking the
 * best stretch of a line they draw one, with odds that fall with its errors, and so can leave a
 * local minimum. No step uses libm's exp or log, so a seed means the same run everywhere.
 */
#include "data/sort.h"
#include "data/vectors.h"
#include "perceptron.h"
#include "refine/search.h"

/* About a second of work. A round is one smooth descent, then one cooling of the line searches. */
static constexpr double BUDGET = 7e9;
enum {
    MOST_ROUNDS = 60,
    SMOOTH_STEPS = 200,
    MOST_LINES = 3000,
    FEWEST_LINES = 200,
    LINES_PER_SHAPE = 200
};

struct walk {
    struct pla_search *search;
    const struct pla_matrix *rows;
    size_t width;
    double unit; /* the mean cost of a row */
    double *w, *direction, *velocity, *champion;
    double *margins, *slopes; /* y * score of each row under w, and under the direction */
    double *odds;
    double *shape; /* the mixing of the rows near the plane, if the search has a mixing */
    struct pla_keyed *crossings;
    double champion_errors;
    double window; /* how far along a line to look */
    double work;
};

static void find_margins(struct walk *walk, const double *weights, double *margins)
{
    const struct pla_matrix *const rows = walk->rows;
    for (size_t i = 0; i < rows->count; i++) {
        const struct pla_row row = pla_row_at(rows, i);
        margins[i] = pla_sign_at(rows, i) * (row.columns ? pla_score(row, weights)
                                                         : pla_dot(row.values, weights, row.size));
    }
    walk->work +=
        (double)pla_matrix_size(rows) + 16 * (double)rows->count + 8 * (double)walk->width + 400;
}

/* Weights can move far in directions that the rows near the plane hardly feel. */
static void learn_shape(struct walk *walk, double nearness)
{
    if (!walk->shape)
        return;
    for (size_t i = 0; i < walk->rows->count; i++) {
        const double u = walk->margins[i] / nearness;
        walk->odds[i] = 1 / (1 + u * u);
    }
    pla_find_mixing(walk->rows, walk->odds, walk->shape);
    const size_t work = (walk->rows->count + walk->width) * walk->width * (walk->width / 2 + 32);
    walk->work += (double)work;
}

/* Moving along w itself changes no sign. */
static void make_tangent(struct walk *walk)
{
    pla_add_scaled(walk->direction, -pla_dot(walk->direction, walk->w, walk->width), walk->w,
                   walk->width);
}

/* Smooths each error over margins within about `blur` of 0, and shrinks the blur at each step. */
static void descend_smoothly(struct walk *walk, double blur)
{
    const size_t width = walk->width;
    memset(walk->velocity, 0, width * sizeof *walk->velocity);
    for (int step = 0; step < SMOOTH_STEPS; step++) {
        pla_normalise(walk->w, width);
        find_margins(walk, walk->w, walk->margins);
        memset(walk->direction, 0, width * sizeof *walk->direction);
        for (size_t i = 0; i < walk->rows->count; i++) {
            const double u = walk->margins[i] / blur, bell = 1 / (1 + u * u);
            if (bell > 0.02)
                pla_add_row(walk->direction,
                            bell * bell * pla_cost_at(walk->search, i) * pla_sign_at(walk->rows, i),
                            pla_row_at(walk->rows, i));
        }
        walk->work += (double)pla_matrix_size(walk->rows) / 2 + 16 * (double)walk->rows->count;
        make_tangent(walk);
        pla_normalise(walk->direction, width);
        for (size_t j = 0; j < width; j++) {
            walk->velocity[j] = 0.8 * walk->velocity[j] + walk->direction[j];
            walk->w[j] += 0.1 * blur * walk->velocity[j];
        }
        blur *= 0.98;
    }
    pla_normalise(walk->w, width);
    find_margins(walk, walk->w, walk->margins);
}

static void choose_direction(struct walk *walk)
{
    memset(walk->direction, 0, walk->width * sizeof *walk->direction);
    for (size_t j = 0; j < walk->width; j++) {
        const double amount = pla_random_signed(&walk->search->random);
        if (walk->shape)
            pla_add_scaled(walk->direction, amount, walk->shape + j * pla_padded(walk->width),
                           j + 1);
        else
            walk->direction[j] = amount;
    }
    make_tangent(walk);
    pla_normalise(walk->direction, walk->width);
    find_margins(walk, walk->direction, walk->slopes);
}

/* Lists where rows cross the plane within the window, and gives the errors at its start. */
static size_t find_crossings(struct walk *walk, double *errors)
{
    size_t count = 0;
    *errors = 0;
    for (size_t i = 0; i < walk->rows->count; i++) {
        const double margin = walk->margins[i], swing = walk->window * walk->slopes[i];
        *errors += pla_cost_at(walk->search, i) * (margin - swing <= 0);
        walk->crossings[count].item = (uint32_t)i;
        count += (margin - swing <= 0) != (margin + swing <= 0);
    }
    for (size_t k = 0; k < count; k++) {
        const size_t i = walk->crossings[k].item;
        walk->crossings[k].key = pla_key_of(6 - walk->margins[i] / walk->slopes[i] / walk->window);
    }
    pla_sort(walk->crossings, walk->crossings + walk->rows->count, count);
    walk->work += 80 * (double)count + 8 * (double)walk->rows->count;
    return count;
}

/* Where stretch k of the line begins. */
static double stretch_start(const struct walk *walk, size_t k, size_t crossings)
{
    return walk->window * (k == 0          ? -1
                           : k > crossings ? 1
                                           : pla_value_of(walk->crossings[k - 1].key) - 6);
}

static void record(struct walk *walk, double place, double errors)
{
    walk->champion_errors = errors;
    memcpy(walk->champion, walk->w, walk->width * sizeof *walk->w);
    pla_add_scaled(walk->champion, place, walk->direction, walk->width);
    if (errors < walk->search->errors)
        pla_offer_whitened(walk->search, walk->champion);
}

/* Near exp(-x), for x from 0 up. */
static double decay(double x)
{
    double value = x < 32 ? 1 - x / 32 : 0;
    for (int i = 0; i < 5; i++)
        value *= value;
    return value;
}

static void search_line(struct walk *walk, double coldness)
{
    choose_direction(walk);
    double errors, fewest = INFINITY, best_place = 0;
    const size_t crossings = find_crossings(walk, &errors);
    for (size_t k = 0; k <= crossings; k++) {
        const double from = stretch_start(walk, k, crossings),
                     to = stretch_start(walk, k + 1, crossings);
        walk->odds[k] = to - from > 1e-10 ? errors : INFINITY;
        if (walk->odds[k] < fewest) {
            fewest = errors;
            best_place = (from + to) / 2;
        }
        if (k < crossings) {
            const size_t i = walk->crossings[k].item;
            errors -= copysign(pla_cost_at(walk->search, i), walk->slopes[i]);
        }
    }
    if (fewest < walk->champion_errors)
        record(walk, best_place, fewest);

    double total = 0;
    for (size_t k = 0; k <= crossings; k++)
        walk->odds[k] = total +=
            (stretch_start(walk, k + 1, crossings) - stretch_start(walk, k, crossings)) *
            decay((walk->odds[k] - fewest) / walk->unit * coldness);
    const double drawn = total * pla_random_unit(&walk->search->random);
    size_t k = 0;
    while (k < crossings && walk->odds[k] <= drawn)
        k++;
    const double from = stretch_start(walk, k, crossings),
                 to = stretch_start(walk, k + 1, crossings);
    const double place =
        from + (to - from) * (0.02 + 0.96 * pla_random_unit(&walk->search->random));
    pla_add_scaled(walk->w, place, walk->direction, walk->width);
    const double length = pla_normalise(walk->w, walk->width), factor = length > 0 ? 1 / length : 0;
    for (size_t i = 0; i < walk->rows->count; i++)
        walk->margins[i] = (walk->margins[i] + place * walk->slopes[i]) * factor;
    const bool crowded = (double)crossings > 25 + sqrt((double)walk->rows->count);
    walk->window = fmax(1e-6, fmin(1, walk->window * (crowded ? 0.9 : 1.1)));
}

/* Starts from the champion, pushed in a random direction and blurred in proportion. */
static void run_round(struct walk *walk, double push, double blur, int lines)
{
    memcpy(walk->w, walk->champion, walk->width * sizeof *walk->w);
    pla_normalise(walk->w, walk->width);
    choose_direction(walk);
    pla_add_scaled(walk->w, push, walk->direction, walk->width);
    descend_smoothly(walk, blur);
    /* A tie is enough to replace the champion, so that it wanders. */
    walk->champion_errors += walk->unit / 2;
    for (int line = 0; line < lines && walk->search->errors > walk->search->floor; line++) {
        if (line % LINES_PER_SHAPE == 0)
            learn_shape(walk, 0.04 * walk->window);
        search_line(walk, 1.5 + 4.5 * line / lines);
    }
}

void pla_anneal(struct pla_search *search)
{
    const size_t count = search->whitened.count, width = search->whitened.width,
                 padded = pla_padded(width);
    double *const vectors = pla_allocate(4 * padded + 3 * count + 1, sizeof *vectors);
    struct walk walk = {.search = search,
                        .rows = &search->whitened,
                        .width = width,
                        .w = vectors,
                        .direction = vectors + padded,
                        .velocity = vectors + 2 * padded,
                        .champion = vectors + 3 * padded,
                        .margins = vectors + 4 * padded,
                        .slopes = vectors + 4 * padded + count,
                        .odds = vectors + 4 * padded + 2 * count,
                        .crossings = pla_allocate(2 * count, sizeof(struct pla_keyed)),
                        .champion_errors = INFINITY,
                        .window = 0.1};
    for (size_t i = 0; i < count; i++) {
        walk.unit += pla_cost_at(search, i) / (double)count;
        pla_add_row(walk.champion, pla_cost_at(search, i) * pla_sign_at(walk.rows, i),
                    pla_row_at(walk.rows, i));
    }
    if (search->mixing) {
        walk.shape = pla_allocate(width * padded, sizeof *walk.shape);
        learn_shape(&walk, 1);
    }
    const double affordable =
        BUDGET / 2 / (double)(pla_matrix_size(walk.rows) + 32 * count + 16 * width);
    const int lines = (int)fmax(FEWEST_LINES, fmin(MOST_LINES, affordable));
    run_round(&walk, 0, 1, lines);
    for (int round = 1; round < MOST_ROUNDS && walk.work * (round + 1) / round < BUDGET; round++) {
        const double boldness = pla_random_unit(&search->random);
        if (search->errors > search->floor)
            run_round(&walk, 2 * boldness, 0.05 + 0.5 * boldness, lines);
    }
    free(vectors);
    free(walk.shape);
    free(walk.crossings);
}
