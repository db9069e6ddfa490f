#include "plot/scene.h"

#include <inttypes.h>

#include "messages.h"
#include "plot/svg.h"
#include "random.h"

/* These keep a picture under 2 MB. */
enum { MOST_DOTS = 8000, MOST_MOVING_DOTS = 1000, MOST_FRAMES = 101, MOST_CURVED_FRAMES = 31 };
enum { DOTS_FOR_RARE_CLASS = 50 };

static size_t classes_of(const struct pla_scene *scene)
{
    return scene->schema->labels.count;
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

/* Returns the field that will hold the model's scores. */
static const struct pla_score_field *add_to_scored(struct pla_scene *scene, size_t model)
{
    struct pla_score_field *const field = &scene->fields[scene->scored_count];
    scene->scored[scene->scored_count++] = (uint32_t)model;
    field->classes = classes_of(scene);
    field->last_wins = scene->models->schema.last_wins;
    if (scene->curved)
        field->grid = pla_allocate(PLA_GRID_NODES * scene->models->vectors, sizeof *field->grid);
    else
        field->slopes = pla_allocate(scene->models->vectors, sizeof *field->slopes);
    return field;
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
    const size_t slots = scene->other_count + 2 * scene->frame_count;
    scene->frames = pla_allocate(scene->frame_count, sizeof *scene->frames);
    scene->scored = pla_allocate(slots, sizeof *scene->scored);
    scene->fields = pla_allocate(slots, sizeof *scene->fields);
    for (size_t model = count; model < models->count; model++)
        add_to_scored(scene, model);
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
            frame->before = add_to_scored(scene, frame->model - 1);
        }
        frame->slot = scene->scored_count;
        frame->now = add_to_scored(scene, frame->model);
        frame->least_score = INFINITY;
    }
    if (step == PLA_EVERY_STEP && count > most)
        pla_put_format(&scene->figure.notes,
                       "Thinned: %zu of the %zu steps are shown, evenly spaced.\n", most, count);
}

/* With one feature each class has a lane of its own. */
struct pla_dot pla_dot_of(const struct pla_scene *scene, size_t i)
{
    struct pla_dot dot = {pla_project(&scene->view, pla_row_at(scene->rows, i)), i,
                          scene->rows->classes[i]};
    if (scene->view.kind == PLA_ONE_FEATURE)
        dot.at.y = (double)dot.class;
    return dot;
}

bool pla_is_in_view(const struct pla_scene *scene, size_t i)
{
    const struct pla_figure *const figure = &scene->figure;
    return (!figure->x.is_fixed && !figure->y.is_fixed) ||
           pla_figure_shows(figure, pla_dot_of(scene, i).at);
}

/* Samples each class evenly, by Knuth's selection sampling, but so that a rare one shows. */
static void choose_dots(struct pla_scene *scene)
{
    const size_t count = scene->rows->count, classes = classes_of(scene);
    const size_t most = scene->frame_count > 1 ? MOST_MOVING_DOTS : MOST_DOTS;
    const size_t least = PLA_MIN(DOTS_FOR_RARE_CLASS, most / 4 / classes + 1);
    size_t *left = pla_allocate(2 * classes, sizeof *left), *const wanted = left + classes,
           total = 0;
    size_t in_view = 0;
    for (size_t i = 0; i < count; i++) {
        in_view += pla_is_in_view(scene, i);
        left[scene->rows->classes[i]] += pla_is_in_view(scene, i);
    }
    for (size_t c = 0; c < classes && in_view; c++)
        total += wanted[c] = PLA_MIN(left[c], PLA_MAX(least, left[c] * most / in_view));
    scene->dots = pla_allocate(total, sizeof *scene->dots);
    struct pla_random random = {};
    for (size_t i = 0; i < count; i++) {
        const size_t c = scene->rows->classes[i];
        if (pla_is_in_view(scene, i) && pla_random_below(&random, left[c]--) < wanted[c]) {
            wanted[c]--;
            scene->dots[scene->dot_count++] = pla_dot_of(scene, i);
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
        scene->frames[k].corrected = pla_dot_of(scene, scene->frames[k].corrected.row);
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
        pla_axis_open(&figure->y, kind == PLA_TWO_FEATURES ? name_column(scene, 1) : nullptr);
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

static struct pla_vector vector_of(const struct pla_scene *scene, size_t slot)
{
    const size_t bias = scene->schema->sparse ? pla_column_of(&scene->schema->indexes, 0) : 0;
    return (struct pla_vector){scene->schema->biased ? pla_weight_of(&scene->weights, slot, bias)
                                                     : 0,
                               {pla_weight_of(&scene->weights, slot, scene->view.columns[0]),
                                pla_weight_of(&scene->weights, slot, scene->view.columns[1])}};
}

/* Makes room for the origin and for every arrow. */
static void place_vectors(struct pla_scene *scene)
{
    if (scene->view.kind != PLA_TWO_FEATURES || classes_of(scene) != 2 ||
        scene->schema->width != 2U + scene->schema->biased)
        pla_die(
            "--vectors needs two classes and two features; choose those with plaaug --only and -x");
    for (struct pla_frame *frame = scene->frames; frame < scene->frames + scene->frame_count;
         frame++) {
        frame->new_w = vector_of(scene, frame->slot);
        frame->old_w = vector_of(scene, frame->slot - frame->is_update);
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
        const struct pla_point at = pla_dot_of(scene, i).at;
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

/* The last two-class model, if there is one, is seen edge on. */
static void choose_view(struct pla_scene *scene)
{
    const size_t width = scene->schema->width, vectors = scene->weights.vectors;
    double *const normal =
        vectors && classes_of(scene) == 2 ? pla_allocate(width, sizeof *normal) : nullptr;
    for (size_t j = 0; normal && j < width; j++)
        normal[j] = pla_weight_of(&scene->weights, vectors - 1, j);
    pla_choose_view(&scene->view, scene->rows, normal);
    free(normal);
}

void pla_compose_scene(struct pla_scene *scene, uint64_t step)
{
    scene->shows_corrected = true;
    if (scene->as_vectors)
        pla_put_char(&scene->figure.notes, '\n');
    if (scene->models)
        choose_frames(scene, step);
    if (scene->models && !scene->curved)
        scene->weights =
            pla_models_weights(scene->models, scene->scored, scene->scored_count, scene->schema);
    choose_view(scene);
    name_axes(scene);
    choose_dots(scene);
    if (scene->as_vectors)
        place_vectors(scene);
    if (!fit_axes(scene))
        pla_die(PLA_TOO_LARGE_TO_DRAW);
}
