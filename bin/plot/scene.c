#include "plot/scene.h"

#include <inttypes.h>

#include "data/vectors.h"
#include "messages.h"
#include "plot/svg.h"
#include "score/score.h"

/* These keep a picture under 2 MB. */
enum { MOST_DOTS = 8000, MOST_MOVING_DOTS = 1000, MOST_FRAMES = 101, MOST_CURVED_FRAMES = 31 };
enum { DOTS_FOR_RARE_CLASS = 50, MOST_NEAREST = 50 };

/* A row of weight 0 is drawn, but is neither a mistake nor a limit on the margin. */
static bool counts(const struct pla_scene *scene, size_t i)
{
    return !scene->row_weights || scene->row_weights[i] > 0;
}

static size_t classes_of(const struct pla_scene *scene)
{
    return scene->schema->labels.count;
}

static void open_field(const struct pla_scene *scene, struct pla_score_field *field)
{
    field->classes = classes_of(scene);
    field->last_wins = scene->models->schema.last_wins;
    if (scene->curved)
        field->grid = pla_allocate(PLA_GRID_NODES * scene->models->vectors, sizeof *field->grid);
    else
        field->slopes = pla_allocate(scene->models->vectors, sizeof *field->slopes);
}

static bool has_changed(const struct pla_models *models, size_t model)
{
    for (size_t v = model * models->vectors; v < (model + 1) * models->vectors; v++) {
        const struct pla_row now = pla_row_at(&models->weights, v),
                             before = pla_row_at(&models->weights, v - models->vectors);
        if (now.size != before.size)
            return true;
        for (size_t k = 0; k < now.size; k++)
            if (now.values[k] != before.values[k] || now.columns[k] != before.columns[k])
                return true;
    }
    return false;
}

static void add_to_scored(struct pla_scene *scene, struct pla_frame *frame)
{
    frame->least_score = INFINITY;
    frame->slot = scene->scored_count++;
    scene->scored[frame->slot] = (uint32_t)frame->model;
    open_field(scene, &frame->now);
}

static void choose_frames(struct pla_scene *scene, uint64_t step)
{
    const struct pla_models *const models = scene->models;
    const size_t count = scene->model_count,
                 most = scene->curved ? MOST_CURVED_FRAMES : MOST_FRAMES;
    if (step != PLA_EVERY_STEP && step >= count)
        pla_die("there is no step %" PRIu64 ": the steps go from 0 to %zu", step, count - 1);
    scene->frame_count = step == PLA_EVERY_STEP ? PLA_MIN(count, most) : 1;
    scene->other_count = models->count - count;
    scene->others = pla_allocate(scene->other_count + scene->frame_count, sizeof *scene->others);
    scene->frames = scene->others + scene->other_count;
    scene->scored =
        pla_allocate(scene->other_count + 2 * scene->frame_count, sizeof *scene->scored);
    for (size_t k = 0; k < scene->other_count; k++) {
        scene->others[k].model = count + k;
        add_to_scored(scene, &scene->others[k]);
    }
    for (size_t k = 0; k < scene->frame_count; k++) {
        struct pla_frame *const frame = &scene->frames[k];
        frame->model = step != PLA_EVERY_STEP ? step
                       : k                    ? k * (count - 1) / (scene->frame_count - 1)
                                              : 0;
        const uint64_t row = models->steps[frame->model].row;
        frame->is_update = row > 0 && frame->model > 0;
        if (frame->is_update && row > scene->rows->count)
            pla_die("the trace has an update on row %" PRIu64 ", but there are only %zu rows; "
                    "give the rows that it was made from",
                    row, scene->rows->count);
        if (frame->is_update) {
            frame->corrected.row = row - 1;
            frame->is_kept = has_changed(models, frame->model);
            scene->scored[scene->scored_count++] = (uint32_t)frame->model - 1;
            open_field(scene, &frame->before);
        }
        add_to_scored(scene, frame);
    }
    if (step == PLA_EVERY_STEP && count > most)
        pla_put_format(&scene->figure.notes,
                       "Thinned: %zu of the %zu steps are shown, evenly spaced.\n", most, count);
}

/* With one feature each class has a lane of its own. */
static struct pla_dot dot_of(const struct pla_scene *scene, size_t i)
{
    struct pla_dot dot = {pla_project(&scene->view, pla_row_at(scene->rows, i)), i,
                          scene->rows->classes[i]};
    if (scene->view.kind == PLA_ONE_FEATURE)
        dot.at.y = (double)dot.class;
    return dot;
}

static bool is_in_view(const struct pla_scene *scene, size_t i)
{
    const struct pla_figure *const figure = &scene->figure;
    return (!figure->x.is_fixed && !figure->y.is_fixed) ||
           pla_figure_shows(figure, dot_of(scene, i).at);
}

/*
 * An even sample of each class, by Knuth's selection sampling, in which a rare class still shows.
 */
static void choose_dots(struct pla_scene *scene)
{
    const size_t count = scene->rows->count, classes = classes_of(scene);
    const size_t most = scene->frame_count > 1 ? MOST_MOVING_DOTS : MOST_DOTS;
    const size_t least = PLA_MIN(DOTS_FOR_RARE_CLASS, most / 4 / classes + 1);
    size_t *left = pla_allocate(2 * classes, sizeof *left), *const wanted = left + classes,
           total = 0;
    size_t in_view = 0;
    for (size_t i = 0; i < count; i++) {
        in_view += is_in_view(scene, i);
        left[scene->rows->classes[i]] += is_in_view(scene, i);
    }
    for (size_t c = 0; c < classes && in_view; c++)
        total += wanted[c] = PLA_MIN(left[c], PLA_MAX(least, left[c] * most / in_view));
    scene->dots = pla_allocate(total, sizeof *scene->dots);
    struct pla_random random = {0};
    for (size_t i = 0; i < count; i++) {
        const size_t c = scene->rows->classes[i];
        if (is_in_view(scene, i) && pla_random_below(&random, left[c]--) < wanted[c]) {
            wanted[c]--;
            scene->dots[scene->dot_count++] = dot_of(scene, i);
        }
    }
    if (in_view < count)
        pla_put_format(&scene->figure.notes, "Off the scale: %zu of the %zu rows.\n",
                       count - in_view, count);
    if (total < in_view)
        pla_put_format(&scene->figure.notes, "Thinned: a sample of %zu of the %zu rows is shown.\n",
                       total, in_view);
    for (size_t k = 0; k < scene->frame_count; k++) {
        scene->frames[k].wrong = pla_allocate(total, sizeof(bool));
        scene->frames[k].corrected = dot_of(scene, scene->frames[k].corrected.row);
    }
    free(left);
}

static const char *name_column(struct pla_scene *scene, size_t axis)
{
    const struct pla_schema *const schema = scene->schema;
    const size_t column = scene->view.columns[axis];
    if (schema->names.count)
        return schema->names.items[column];
    pla_put_format(&scene->axis_names[axis], "x%u", (unsigned)pla_index_at(schema, column));
    return pla_text_string(&scene->axis_names[axis]);
}

static void name_axes(struct pla_scene *scene)
{
    struct pla_figure *const figure = &scene->figure;
    const enum pla_view_kind kind = scene->view.kind;
    if (kind == PLA_ONE_FEATURE || kind == PLA_TWO_FEATURES) {
        pla_axis_open(&figure->x, name_column(scene, 0));
        pla_axis_open(&figure->y, kind == PLA_TWO_FEATURES ? name_column(scene, 1) : NULL);
    } else if (kind == PLA_PLANE_EDGE_ON) {
        pla_axis_open(&figure->x, "main direction within the plane");
        pla_axis_open(&figure->y, scene->frame_count > 1 ? "distance from the last plane"
                                                         : "distance from the plane");
        if (scene->scored_count > 1)
            pla_put_string(
                &figure->notes,
                "Other planes are drawn where they cut this view; rings use every feature.\n");
    } else {
        pla_axis_open(&figure->x, "first main direction");
        pla_axis_open(&figure->y, "second main direction");
        if (scene->models)
            pla_put_string(
                &figure->notes,
                "Regions are a slice through the rows' mean; rings use every feature.\n");
    }
}

static void stretch(struct pla_axis *axis, double factor)
{
    const double extra = axis->is_fixed ? 0 : (axis->high - axis->low) * (factor - 1) / 2;
    axis->low -= extra;
    axis->high += extra;
}

static struct pla_vector vector_of(const struct pla_scene *scene, const struct pla_weights *weights,
                                   size_t slot)
{
    const size_t bias = scene->schema->sparse ? pla_column_of(&scene->schema->indexes, 0) : 0;
    return (struct pla_vector){scene->schema->biased ? pla_weight_of(weights, slot, bias) : 0,
                               {pla_weight_of(weights, slot, scene->view.columns[0]),
                                pla_weight_of(weights, slot, scene->view.columns[1])}};
}

/* Makes room for the origin and for every arrow. */
static void place_vectors(struct pla_scene *scene, const struct pla_weights *weights)
{
    if (scene->view.kind != PLA_TWO_FEATURES || classes_of(scene) != 2 ||
        scene->schema->width != 2U + scene->schema->biased)
        pla_die(
            "--vectors needs two classes and two features; choose those with plaaug --only and -x");
    for (struct pla_frame *frame = scene->frames; frame < scene->frames + scene->frame_count;
         frame++) {
        frame->new_w = vector_of(scene, weights, frame->slot);
        frame->old_w = vector_of(scene, weights, frame->slot - frame->is_update);
        const struct pla_point tips[] = {{0, 0}, frame->old_w.tip, frame->new_w.tip};
        for (size_t k = 0; k < PLA_COUNT(tips); k++) {
            pla_axis_include(&scene->figure.x, tips[k].x);
            pla_axis_include(&scene->figure.y, tips[k].y);
        }
    }
}

static bool fit_axes(struct pla_scene *scene)
{
    struct pla_axis *const axes[] = {&scene->figure.x, &scene->figure.y};
    const bool lanes = scene->view.kind == PLA_ONE_FEATURE;
    for (size_t i = 0; i < scene->rows->count; i++) {
        const struct pla_point at = dot_of(scene, i).at;
        if (!isfinite(at.x) || !isfinite(at.y))
            return false;
        pla_axis_include(axes[0], at.x);
        pla_axis_include(axes[1], at.y);
    }
    if (scene->view.kind == PLA_PLANE_EDGE_ON)
        pla_axis_include(axes[1], 0);
    for (size_t k = 0; k < 2; k++) {
        /*
         * PLA's first lines pass near the origin, so a trace shows that if it is not far off,
         * with room round it for the arrows.
         */
        const double span = axes[k]->high - axes[k]->low;
        if (scene->models && scene->models->traced && !scene->curved && !scene->as_vectors &&
            !(lanes && k) && fmin(fabs(axes[k]->low), fabs(axes[k]->high)) < 2 * span) {
            const double room = 0.17 * fmax(fabs(axes[k]->low), fabs(axes[k]->high));
            pla_axis_include(axes[k], -room);
            pla_axis_include(axes[k], room);
        }
        if (!pla_axis_pad(axes[k], lanes && k ? 1 : scene->rows->count < 20 ? 0.2 : 0.06))
            return false;
    }
    /* Equal scales keep angles true, and are used unless they would waste most of the area. */
    const double ratio = (axes[0]->high - axes[0]->low) / PLA_AREA_WIDTH /
                         (axes[1]->high - axes[1]->low) * PLA_AREA_HEIGHT;
    if (scene->as_vectors || (!lanes && ratio > 0.6 && ratio < 1 / 0.6))
        stretch(axes[ratio > 1], ratio > 1 ? ratio : 1 / ratio);
    return true;
}

static void find_slopes(const struct pla_scene *scene, struct pla_score_field *field,
                        const struct pla_weights *weights, size_t slot)
{
    const struct pla_view *const view = &scene->view;
    const struct pla_axis *const x = &scene->figure.x, *const y = &scene->figure.y;
    for (size_t v = 0; v < scene->models->vectors; v++) {
        struct pla_slope slope = {0};
        for (size_t j = 0; j < view->width; j++) {
            const double weight = pla_weight_of(weights, slot * scene->models->vectors + v, j);
            slope.x += weight * view->across[j];
            slope.y += weight * view->up[j];
            slope.offset += weight * view->origin[j];
        }
        field->slopes[v] =
            (struct pla_slope){slope.x * (x->high - x->low), slope.y * (y->high - y->low),
                               slope.offset + slope.x * x->low + slope.y * y->low};
    }
}

void pla_take_scores(struct pla_scene *scene, size_t i, const double *scores)
{
    const size_t vectors = scene->models->vectors, count = scene->rows->count;
    const bool drawn =
        scene->dots_scored < scene->dot_count && scene->dots[scene->dots_scored].row == i;
    for (struct pla_frame *frame = scene->others; frame < scene->frames + scene->frame_count;
         frame++) {
        const double *const own = scores + frame->slot * vectors;
        if (i >= count) {
            memcpy(frame->now.grid + (i - count) * vectors, own, vectors * sizeof *own);
            if (frame->is_update)
                memcpy(frame->before.grid + (i - count) * vectors, own - vectors,
                       vectors * sizeof *own);
            continue;
        }
        const size_t truth = scene->rows->classes[i];
        /* To PLA a row on the line is a mistake, unless its trace gives another rule. */
        const bool wrong = !counts(scene, i) ? false
                           : scene->models->traced && !scene->models->schema.states_zero
                               ? pla_margin_of(own, classes_of(scene), truth).size <= 0
                               : pla_winner(own, classes_of(scene), frame->now.last_wins) != truth;
        if (counts(scene, i))
            frame->least_score = PLA_MIN(frame->least_score, fabs(*own));
        frame->errors += wrong;
        frame->is_still_wrong |= wrong && i == frame->corrected.row;
        if (drawn && frame->wrong)
            frame->wrong[scene->dots_scored] = wrong;
    }
    scene->dots_scored += drawn;
}

/* False if these are not the rows of the trace, or if it jumps, as the pocket's best does. */
static bool is_along_row(const struct pla_scene *scene, const struct pla_weights *weights,
                         const struct pla_frame *frame)
{
    const size_t each = scene->models->vectors, i = frame->corrected.row,
                 width = scene->schema->width;
    const size_t v = frame->slot * each + (each > 1 ? scene->rows->classes[i] : 0);
    const struct pla_row row = pla_row_at(scene->rows, i);
    double *const change = pla_allocate(width, sizeof *change);
    for (size_t j = 0; j < width; j++)
        change[j] = pla_weight_of(weights, v, j) - pla_weight_of(weights, v - each, j);
    (void)pla_normalise(change, width);
    const double along = pla_score(row, change) * (each > 1 ? 1 : pla_sign_at(scene->rows, i));
    free(change);
    return along >= (1 - 1e-6) * pla_length(row.values, row.size);
}

/* A margin is found only to a millionth, so rows are among the nearest within that. */
static void find_band(const struct pla_scene *scene, struct pla_frame *frame,
                      const struct pla_weights *weights)
{
    const struct pla_slope slope = frame->now.slopes[0];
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
            score += row.values[k] * pla_weight_of(weights, frame->slot, pla_column_at(row, k));
        if (fabs(score) <= least * (1 + 1e-6) && counts(scene, i) && is_in_view(scene, i))
            frame->nearest[frame->nearest_count++] = dot_of(scene, i);
    }
}

static bool score_directly(struct pla_scene *scene, const struct pla_weights *weights)
{
    struct pla_scorer scorer;
    const double *scores = NULL;
    pla_scorer_open(&scorer, *weights, classes_of(scene));
    for (size_t i = 0;
         i < scene->rows->count && (scores = pla_next_scores(&scorer, scene->rows, i)); i++)
        pla_take_scores(scene, i, scores);
    const bool finite = scores != NULL;
    pla_scorer_close(&scorer);
    for (struct pla_frame *frame = scene->others; frame < scene->frames + scene->frame_count;
         frame++) {
        find_slopes(scene, &frame->now, weights, frame->slot);
        if (scene->with_margin && frame >= scene->frames)
            find_band(scene, frame, weights);
        if (frame->is_update)
            find_slopes(scene, &frame->before, weights, frame->slot - 1);
        scene->shows_corrected &= !frame->is_kept || is_along_row(scene, weights, frame);
    }
    return finite;
}

/* The last two-class model, if there is one, is seen edge on. */
static void choose_view(struct pla_scene *scene, const struct pla_weights *weights)
{
    const size_t width = scene->schema->width;
    double *const normal =
        weights->vectors && classes_of(scene) == 2 ? pla_allocate(width, sizeof *normal) : NULL;
    for (size_t j = 0; normal && j < width; j++)
        normal[j] = pla_weight_of(weights, weights->vectors - 1, j);
    pla_choose_view(&scene->view, scene->rows, normal);
    free(normal);
}

void pla_compose_scene(struct pla_scene *scene, uint64_t step)
{
    struct pla_weights weights = {0};
    scene->shows_corrected = true;
    if (scene->as_vectors)
        pla_put_char(&scene->figure.notes, '\n');
    if (scene->models)
        choose_frames(scene, step);
    if (scene->models && !scene->curved)
        weights =
            pla_models_weights(scene->models, scene->scored, scene->scored_count, scene->schema);
    choose_view(scene, &weights);
    name_axes(scene);
    choose_dots(scene);
    if (scene->as_vectors && weights.vectors)
        place_vectors(scene, &weights);
    if (!fit_axes(scene) || (weights.vectors && !score_directly(scene, &weights)))
        pla_die("overflow: the values are too large to draw; rescale them with plascale");
    pla_weights_free(&weights);
}
