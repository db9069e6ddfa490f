/* What a frame's caption says. */
#include <inttypes.h>

#include "plot/scene.h"

/* A trace holds a run for each model of epoch 0. */
static void put_step(struct pla_text *text, const struct pla_scene *scene, size_t model)
{
    size_t run = 0, runs = 0, first = 0, last = 0;
    for (size_t m = 0; m < scene->model_count; m++) {
        runs += !m || (scene->models->traced && !scene->models->steps[m].epoch);
        if (m <= model && runs > run) {
            run = runs;
            first = m;
        }
        last = runs == run ? m : last;
    }
    if (runs > 1)
        pla_put_format(text, "Run %zu of %zu. ", run, runs);
    pla_put_format(text, "Step %zu of %zu", model - first, last - first);
}

void pla_put_caption(struct pla_text *text, const struct pla_scene *scene,
                     const struct pla_frame *frame)
{
    const struct pla_models *const models = scene->models;
    const struct pla_step step = models->steps[frame->model];
    const struct pla_slope *const slope = frame->now->slopes;
    struct pla_point ends[2];
    if (scene->model_count > 1)
        put_step(text, scene, frame->model);
    if (frame->is_kept && !scene->shows_corrected)
        pla_put_format(text, ": epoch %" PRIu64 ", after row %" PRIu64 " in training. ", step.epoch,
                       step.row);
    else if (frame->is_update)
        pla_put_format(text, ": epoch %" PRIu64 ", %srow %" PRIu64 " %s. %s", step.epoch,
                       frame->is_kept ? "" : "update on ", step.row,
                       frame->is_kept ? "corrected" : "not kept",
                       frame->is_kept && frame->is_still_wrong ? "It is still wrong. " : "");
    else if (scene->model_count > 1)
        pla_put_string(text, !models->traced ? ". " : step.epoch ? ": refined. " : ": the start. ");
    pla_put_format(text, "%zu of %zu rows wrong.", frame->errors, scene->rows->count);
    if (slope && models->vectors == 1 && !pla_find_segment(*slope, ends))
        pla_put_string(text, slope->x == 0 && slope->y == 0
                                 ? " There is no line: all scores are equal."
                                 : " The line is out of view.");
}

static void put_vector(struct pla_text *text, const struct pla_scene *scene,
                       const struct pla_vector *vector)
{
    pla_put_char(text, '(');
    if (scene->schema->biased)
        pla_put_format(text, "%.4g, ", vector->bias + 0);
    pla_put_format(text, "%.4g, %.4g)", vector->tip.x + 0, vector->tip.y + 0);
}

void pla_put_sum(struct pla_text *text, const struct pla_scene *scene,
                 const struct pla_frame *frame)
{
    const struct pla_vector *const old = &frame->old_w, *const new = &frame->new_w;
    pla_put_string(text, "w = ");
    if (frame->is_kept) {
        put_vector(text, scene, old);
        pla_put_string(text, " + ");
        put_vector(text, scene,
                   &(struct pla_vector){new->bias - old->bias,
                                        {new->tip.x - old->tip.x, new->tip.y - old->tip.y}});
        pla_put_string(text, " = ");
    }
    put_vector(text, scene, new);
}

/* The k-th -w goes by its file's name, with the folders only if another has the same. */
const char *pla_model_name(const struct pla_scene *scene, size_t k)
{
    const struct pla_names *const paths = scene->model_paths;
    const char *const slash = strrchr(paths->items[k], '/');
    for (size_t other = 0; slash && other < paths->count; other++) {
        const char *const path = paths->items[other], *const end = strrchr(path, '/');
        if (other != k && strcmp(end ? end + 1 : path, slash + 1) == 0)
            return paths->items[k];
    }
    return slash ? slash + 1 : paths->items[k];
}
