/* What a picture of rows and models shows, whether it becomes SVG or characters. */
#ifndef PLA_SCENE_H
#define PLA_SCENE_H

#include "data/dataset.h"
#include "model.h"
#include "plot/field.h"
#include "plot/view.h"

/* A row that is drawn. */
struct pla_dot {
    struct pla_point at;
    size_t row, class;
};

/* The weights of a model of two features. */
struct pla_vector {
    double bias;
    struct pla_point tip;
};

struct pla_frame {
    size_t model; /* its place in the file, from 0 */
    const struct pla_score_field *now, *before;
    size_t slot;    /* in the list of models to score; the one before has the slot before */
    bool is_update; /* so there is a field before it, and a row that was corrected */
    bool is_kept;   /* the weights changed, as they do not if --accept refuses the update */
    bool is_still_wrong;
    struct pla_dot corrected;
    struct pla_vector old_w, new_w;
    bool *wrong; /* for each dot */
    size_t errors;

    double least_score;          /* in size, of any row */
    struct pla_score_field band; /* for --margin: class 1 is where scores are smaller than that */
    struct pla_dot *nearest;     /* the rows that have that score */
    size_t nearest_count;
};

struct pla_scene {
    struct pla_figure figure;
    struct pla_view view;
    const struct pla_matrix *rows;
    const double *row_weights; /* or null */
    const struct pla_schema *schema;
    const struct pla_models *models; /* null if there are none */
    size_t model_count;              /* of the last -w; one from each earlier -w follows them */
    const struct pla_names *model_paths;
    bool as_vectors, with_margin;
    bool curved; /* their rows are these after a user's filters */

    bool shows_corrected; /* each update is along the row that it names, as far as can be seen */
    struct pla_dot *dots; /* by row */
    size_t dot_count, dots_scored;
    struct pla_frame *frames;
    size_t frame_count;
    uint32_t *scored; /* the models to score: first one for each earlier -w, then the frames' */
    struct pla_score_field *fields; /* of each of those */
    struct pla_weights weights;     /* of those, unless curved */
    size_t scored_count, other_count;
    struct pla_text axis_names[2];
};

constexpr uint64_t PLA_EVERY_STEP = UINT64_MAX;
enum { PLA_MOST_BOUNDARIES = 5 };

#define PLA_TOO_LARGE_TO_DRAW                                                                      \
    "overflow: the values are too large to draw; rescale them with plascale"

/* Once the fields down to `curved` are set, chooses the frames, view, axes and dots. */
void pla_compose_scene(struct pla_scene *scene, uint64_t step);
struct pla_dot pla_dot_of(const struct pla_scene *scene, size_t i);
bool pla_is_in_view(const struct pla_scene *scene, size_t i);

/* scene_scores.c: scores the rows of a composed scene that has models and is not curved. */
void pla_score_directly(struct pla_scene *scene);
/* Takes the scores, under the models in `scored`, of each row in turn and then each grid node. */
void pla_take_scores(struct pla_scene *scene, size_t i, const double *scores);

/* captions.c: says which model the frame shows, and how well it does. */
void pla_put_caption(struct pla_text *text, const struct pla_scene *scene,
                     const struct pla_frame *frame);

const char *pla_model_name(const struct pla_scene *scene, size_t k);
/* Spells the frame's update as a sum of vectors. */
void pla_put_sum(struct pla_text *text, const struct pla_scene *scene,
                 const struct pla_frame *frame);

/* rows.c: reads labelled rows that fit the model, if any. They may lack its bias column. */
void pla_load_for_picture(struct pla_dataset *data, const struct pla_schema *model);
/* through.c: scores the rows and a grid after the user's own filters, for curved boundaries. */
void pla_score_through(struct pla_scene *scene, const char *command, const char *label_name);

/* scene_svg.c and scene_text.c; the latter shows only the last frame. */
void pla_draw_scene(struct pla_text *text, const struct pla_scene *scene);
void pla_draw_scene_as_text(struct pla_text *text, const struct pla_scene *scene);

#endif
