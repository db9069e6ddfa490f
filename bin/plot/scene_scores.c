/* What the models of a scene make of its rows: their score fields, errors and margins. */
#include "data/vectors.h"
#include "messages.h"
#include "plot/scene.h"
#include "score/score.h"

enum { MOST_NEAREST = 50 };

/* A row of weight 0 is drawn, but is neither a mistake nor a limit on the margin. */
static bool counts(const struct pla_scene *scene, size_t i)
{
    return !scene->row_weights || scene->row_weights[i] > 0;
}

static void find_slopes(const struct pla_scene *scene, size_t slot)
{
    const struct pla_view *const view = &scene->view;
    const struct pla_axis *const x = &scene->figure.x, *const y = &scene->figure.y;
    for (size_t v = 0; v < scene->models->vectors; v++) {
        struct pla_slope slope = {};
        for (size_t j = 0; j < view->width; j++) {
            const double weight =
                pla_weight_of(&scene->weights, slot * scene->models->vectors + v, j);
            slope.x += weight * view->across[j];
            slope.y += weight * view->up[j];
            slope.offset += weight * view->origin[j];
        }
        scene->fields[slot].slopes[v] =
            (struct pla_slope){slope.x * (x->high - x->low), slope.y * (y->high - y->low),
                               slope.offset + slope.x * x->low + slope.y * y->low};
    }
}

void pla_take_scores(struct pla_scene *scene, size_t i, const double *scores)
{
    const struct pla_models *const models = scene->models;
    const size_t vectors = models->vectors, classes = scene->schema->labels.count;
    if (i >= scene->rows->count) {
        for (size_t slot = 0; slot < scene->scored_count; slot++)
            memcpy(scene->fields[slot].grid + (i - scene->rows->count) * vectors,
                   scores + slot * vectors, vectors * sizeof *scores);
        return;
    }
    const size_t truth = scene->rows->classes[i];
    const bool drawn =
        scene->dots_scored < scene->dot_count && scene->dots[scene->dots_scored].row == i;
    for (size_t k = 0; k < scene->frame_count && counts(scene, i); k++) {
        struct pla_frame *const frame = &scene->frames[k];
        const double *const own = scores + frame->slot * vectors;
        /* To PLA a row on the line is a mistake, unless its trace gives another rule. */
        const bool wrong = models->traced && !models->schema.states_zero
                               ? pla_margin_of(own, classes, truth).size <= 0
                               : pla_winner(own, classes, models->schema.last_wins) != truth;
        frame->least_score = PLA_MIN(frame->least_score, fabs(*own));
        frame->errors += wrong;
        frame->is_still_wrong |= wrong && i == frame->corrected.row;
        if (drawn)
            frame->wrong[scene->dots_scored] = wrong;
    }
    scene->dots_scored += drawn;
}

/* False if these are not the rows of the trace, or if it jumps, as the pocket's best does. */
static bool is_along_row(const struct pla_scene *scene, const struct pla_frame *frame)
{
    const size_t each = scene->models->vectors, i = frame->corrected.row,
                 width = scene->schema->width;
    const size_t v = frame->slot * each + (each > 1 ? scene->rows->classes[i] : 0);
    const struct pla_row row = pla_row_at(scene->rows, i);
    double *const change = pla_allocate(width, sizeof *change);
    for (size_t j = 0; j < width; j++)
        change[j] =
            pla_weight_of(&scene->weights, v, j) - pla_weight_of(&scene->weights, v - each, j);
    (void)pla_normalise(change, width);
    const double along = pla_score(row, change) * (each > 1 ? 1 : pla_sign_at(scene->rows, i));
    free(change);
    return along >= (1 - 1e-6) * pla_length(row.values, row.size);
}

/* A margin is found only to a millionth, so rows are among the nearest within that. */
static void find_band(const struct pla_scene *scene, struct pla_frame *frame)
{
    const struct pla_slope slope = frame->now->slopes[0];
    const double least = frame->least_score;
    const struct pla_slope sides[] = {{-slope.x, -slope.y, -slope.offset - least},
                                      {0, 0, 0},
                                      {slope.x, slope.y, slope.offset - least}};
    frame->band =
        (struct pla_score_field){.classes = 3, .slopes = pla_duplicate(sides, 3, sizeof *sides)};
    frame->nearest = pla_allocate(MOST_NEAREST, sizeof *frame->nearest);
    for (size_t i = 0; i < scene->rows->count && frame->nearest_count < MOST_NEAREST; i++) {
        const struct pla_row row = pla_row_at(scene->rows, i);
        double score = 0;
        for (size_t k = 0; k < row.size; k++)
            score +=
                row.values[k] * pla_weight_of(&scene->weights, frame->slot, pla_column_at(row, k));
        if (fabs(score) <= least * (1 + 1e-6) && counts(scene, i) && pla_is_in_view(scene, i))
            frame->nearest[frame->nearest_count++] = pla_dot_of(scene, i);
    }
}

void pla_score_directly(struct pla_scene *scene)
{
    struct pla_scorer scorer;
    pla_scorer_open(&scorer, scene->weights, scene->schema->labels.count);
    for (size_t i = 0; i < scene->rows->count; i++) {
        const double *const scores = pla_next_scores(&scorer, scene->rows, i);
        if (!scores)
            pla_die(PLA_TOO_LARGE_TO_DRAW);
        pla_take_scores(scene, i, scores);
    }
    pla_scorer_close(&scorer);
    for (size_t slot = 0; slot < scene->scored_count; slot++)
        find_slopes(scene, slot);
    for (size_t k = 0; k < scene->frame_count; k++) {
        struct pla_frame *const frame = &scene->frames[k];
        if (scene->with_margin)
            find_band(scene, frame);
        scene->shows_corrected &= !frame->is_kept || is_along_row(scene, frame);
    }
}
