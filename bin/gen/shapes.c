#include "cells.h"
#include "data/vectors.h"
#include "filter/filter.h"
#include "gen/gen.h"
#include "messages.h"
#include "model.h"
#include "perceptron.h"
#include "phi/features.h"

static constexpr int GRID = 1'000'000;
static constexpr int MOST_DRAWS = 100'000;
static constexpr int INNER_RADIUS = 10;
static constexpr int THICKNESS = 5;

/* Rows for a stored target have streams that no other rows use, so they are fresh for any seed. */
static constexpr uint64_t FRESH_STREAMS = UINT64_C(1) << 55;

/* The true model: of the rows themselves or, given monomials, of their squares and products. */
static struct {
    double *weights, length, bias, radius;
    size_t width;
    struct pla_monomial *monomials;
    struct pla_text labels[2];
    uint64_t first_stream;
} target = {.length = 1, .bias = 1};

/* Uniform from -size to size, with six decimals. */
static double draw_millionths(struct pla_random *random, int64_t size)
{
    return (double)((int64_t)pla_random_below(random, (uint64_t)(2 * size * GRID + 1)) -
                    size * GRID);
}

/* Refuses at once a margin that leaves a row less than one chance in MOST_DRAWS. */
static void check_margin(const struct pla_recipe *recipe)
{
    /* A plane's score is sub-Gaussian with variance 1/3, which bounds its tails. */
    const double reach =
        fabs(target.weights ? target.weights[0] * target.bias / target.length : 0) +
        sqrt(2 * log(2 * MOST_DRAWS) / 3);
    if (!target.monomials && recipe->margin >= (recipe->shape == PLA_XOR      ? 1
                                                : recipe->shape == PLA_CIRCLE ? 2
                                                                              : reach))
        pla_die(PLA_NO_ROOM);
}

static void draw_weights(const struct pla_recipe *recipe, double *w)
{
    const size_t width = recipe->features;
    struct pla_random random = pla_random_stream(recipe->seed, PLA_FOR_TARGET, 0);
    if (recipe->shape == PLA_XOR) {
        w[width + 2] = -1;
    } else if (recipe->shape == PLA_CIRCLE) {
        w[0] = target.radius * target.radius;
        for (size_t j = 0, square = width + 1; j < width; square += width - j++)
            w[square] = -1;
    } else if (recipe->shape == PLA_SEMICIRCLES) {
        w[0] = -recipe->gap / 2 + 0;
        w[2] = -1;
    } else if (recipe->shape == PLA_CHORD) {
        const double x = pla_random_signed(&random), y = pla_random_signed(&random);
        w[2] = pla_random_signed(&random) - x;
        w[1] = y - pla_random_signed(&random);
        w[0] = -(w[1] * x + w[2] * y);
        pla_normalise(w, 3);
    } else {
        for (size_t j = 1; j <= width; j++)
            w[j] = pla_random_signed(&random);
        /* Near enough to the centre for both classes to be common. */
        w[0] = 0.25 * pla_random_signed(&random) * pla_length(w, width + 1);
        pla_normalise(w, width + 1);
    }
}

void pla_draw_target(const struct pla_recipe *recipe, struct pla_output *file)
{
    const size_t width = recipe->features;
    const bool is_curved = recipe->shape == PLA_CIRCLE || recipe->shape == PLA_XOR;
    pla_put_string(&target.labels[0], "-1");
    pla_put_string(&target.labels[1], "1");
    /* About half the cube lies inside. */
    target.radius = sqrt(width == 2 ? 2 / PLA_PI : ((double)width - 0.2) / 3);
    if (!is_curved || file) {
        target.width = 1 + (is_curved ? (size_t)pla_monomial_count(width, 2) : width);
        if (target.width > PLA_MOST_FEATURES + 1)
            pla_usage_error("the target would pass the limit of %d weights", PLA_MOST_FEATURES);
        draw_weights(recipe, target.weights = pla_allocate(target.width, sizeof(double)));
    }
    check_margin(recipe);
    if (file) {
        (void)pla_put_row(&file->text, (struct pla_row){target.weights, nullptr, target.width},
                          pla_span_of(""));
        pla_finish(file);
    }
}

void pla_read_target(struct pla_recipe *recipe, const char *path)
{
    static struct pla_models stored;
    const struct pla_schema *const model = &stored.schema;
    pla_read_model(&stored, path);
    target.width = pla_dense_width(model);
    if (stored.vectors > 1 || !model->biased || target.width < 2 ||
        target.width > PLA_MOST_FEATURES + 1)
        pla_die("%s: --from takes a model of two classes, with a bias and from 1 to %d features",
                PLA_SHOW_STRING(path), PLA_MOST_FEATURES);
    if (!pla_given("features"))
        recipe->features = target.width - 1;
    if (recipe->features + 1 != target.width) {
        if (pla_monomial_count(recipe->features, 2) + 1 != (double)target.width)
            pla_usage_error("the model has %zu weights, which suit neither the -d features nor "
                            "those after plaphi -d 2",
                            target.width);
        target.monomials = pla_list_monomials(recipe->features, target.width - 1);
    }
    target.weights =
        pla_models_weights(&stored, nullptr, 1, &(struct pla_schema){.width = target.width}).values;
    target.length = pla_length(target.weights, target.width);
    target.bias = model->bias;
    target.first_stream = FRESH_STREAMS;
    if (!(target.length > 0) || isinf(target.length))
        pla_die("%s: the weights are all 0 or too large, so they draw no boundary",
                PLA_SHOW_STRING(path));
    double reach = 0;
    for (size_t j = 1; j < target.width; j++)
        reach += fabs(target.weights[j]);
    if (reach <= fabs(target.weights[0] * target.bias))
        pla_die(
            "%s: the boundary misses the cube from -1 to 1 that --from fills, so all rows would "
            "get one label; for fresh semicircles, give another seed",
            PLA_SHOW_STRING(path));
    for (size_t c = 0; c < 2; c++)
        pla_put_quoted(&target.labels[c], pla_span_of(model->labels.items[c]));
    check_margin(recipe);
}

/* Positive on the side of class 1. The row begins with a bias, and has room for monomials. */
static double distance_of(const struct pla_recipe *recipe, double *row)
{
    if (recipe->shape == PLA_CIRCLE)
        return target.radius - pla_length(row + 1, recipe->features);
    if (recipe->shape == PLA_XOR)
        return copysign(fmin(fabs(row[1]), fabs(row[2])), -row[1] * row[2]);
    if (target.monomials)
        pla_expand(target.monomials, target.width - 1, row + 1, row + 1);
    return pla_score((struct pla_row){row, nullptr, target.width}, target.weights) / target.length;
}

static bool put_labelled(const struct pla_recipe *recipe, uint64_t stream, const double *features,
                         bool positive, struct pla_text *text)
{
    return pla_put_row(text, (struct pla_row){features, nullptr, recipe->features},
                       pla_text_span(&target.labels[positive != pla_is_noisy(recipe, stream)]));
}

bool pla_make_from_target(const struct pla_recipe *recipe, uint64_t i, size_t worker,
                          struct pla_text *text)
{
    struct pla_random random =
        pla_random_stream(recipe->seed, PLA_FOR_POINTS, target.first_stream + i);
    double *const row = pla_workspace_for(worker, PLA_MAX(recipe->features, target.width))->values;
    row[0] = target.bias;
    for (int draw = 0; draw < MOST_DRAWS; draw++) {
        for (size_t j = 1; j <= recipe->features; j++)
            row[j] = draw_millionths(&random, 1) / GRID;
        const double distance = distance_of(recipe, row);
        /* The extra keeps rounding from ever moving a row across the margin. */
        if (fabs(distance) > recipe->margin + 1e-9)
            return put_labelled(recipe, target.first_stream + i, row + 1, distance > 0, text);
    }
    return false;
}

/*
 * Problem 3.1 of Learning From Data. A point is drawn from a whole ring. If it is in the lower
 * half, it moves down by the gap, and along until the upper half's centre is over the middle of its
 * end.
 */
bool pla_make_semicircle(const struct pla_recipe *recipe, uint64_t i, size_t, struct pla_text *text)
{
    struct pla_random random = pla_random_stream(recipe->seed, PLA_FOR_POINTS, i);
    double x, y, radius;
    do {
        x = draw_millionths(&random, INNER_RADIUS + THICKNESS);
        y = draw_millionths(&random, INNER_RADIUS + THICKNESS);
        radius = sqrt(x * x + y * y) / GRID;
    } while (y == 0 || radius < INNER_RADIUS || radius > INNER_RADIUS + THICKNESS);
    const bool is_lower = y < 0;
    const double point[] = {(x + is_lower * (INNER_RADIUS + THICKNESS / 2.0) * GRID) / GRID,
                            (y - is_lower * recipe->gap * GRID) / GRID};
    return put_labelled(recipe, i, point, is_lower, text);
}
