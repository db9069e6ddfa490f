/* A scene as characters. */
#include <stdlib.h>

#include "plot/scene.h"
#include "plot/screen.h"

enum {
    BOUNDARY = '*',
    OLD_BOUNDARY = '.',
    WRONG = '!',
    CORRECTED = '?',
    BAND = '-',
    NEAREST = '^',
    MOST_IN_LEGEND = 29
};

static const char other_boundaries[PLA_MOST_BOUNDARIES] = ":~='";

/* Marks each cell whose left or lower edge has another class than its opposite one. */
static void draw_boundary(struct pla_screen *screen, const struct pla_score_field *field,
                          char symbol)
{
    for (size_t row = 0; row < PLA_SCREEN_ROWS; row++) {
        for (size_t column = 0; column < PLA_SCREEN_COLUMNS; column++) {
            static const struct pla_point edges[] = {{0, 0.5}, {1, 0.5}, {0.5, 0}, {0.5, 1}};
            size_t winners[PLA_COUNT(edges)];
            for (size_t k = 0; k < PLA_COUNT(edges); k++)
                winners[k] = pla_field_winner(
                    field, (struct pla_point){((double)column + edges[k].x) / PLA_SCREEN_COLUMNS,
                                              ((double)row + edges[k].y) / PLA_SCREEN_ROWS});
            if (winners[0] != winners[1] || winners[2] != winners[3])
                screen->cells[row][column] = symbol;
        }
    }
}

static void put_legend(struct pla_text *legend, const struct pla_scene *scene,
                       const struct pla_frame *frame)
{
    const struct pla_names *const labels = &scene->schema->labels;
    for (size_t c = 0; c < PLA_MIN(labels->count, MOST_IN_LEGEND); c++)
        pla_put_text_key(legend, pla_symbol_of(c), labels->items[c]);
    if (!frame)
        return;
    pla_put_text_key(legend, WRONG, "wrong");
    for (size_t k = 0; k < scene->other_count; k++)
        pla_put_text_key(legend, other_boundaries[k], pla_model_name(scene, k));
    pla_put_text_key(legend, BOUNDARY,
                     scene->other_count ? pla_model_name(scene, scene->other_count) : "boundary");
    if (frame->nearest) {
        pla_put_text_key(legend, BAND, "margin");
        pla_put_text_key(legend, NEAREST, "nearest rows");
    }
    if (frame->is_update && scene->shows_corrected)
        pla_put_format(legend, "%c row %s   ", CORRECTED, frame->is_kept ? "corrected" : "picked");
    if (frame->is_update)
        pla_put_format(legend, "%c old boundary\n", OLD_BOUNDARY);
    pla_put_caption(legend, scene, frame);
    pla_put_char(legend, '\n');
}

void pla_draw_scene_as_text(struct pla_text *text, const struct pla_scene *scene)
{
    const struct pla_frame *const frame =
        scene->frame_count ? &scene->frames[scene->frame_count - 1] : nullptr;
    struct pla_screen screen = {};
    struct pla_text legend = {};
    for (size_t k = 0; k < scene->other_count; k++)
        draw_boundary(&screen, &scene->fields[k], other_boundaries[k]);
    if (frame && frame->nearest)
        draw_boundary(&screen, &frame->band, BAND);
    if (frame && frame->is_update)
        draw_boundary(&screen, frame->before, OLD_BOUNDARY);
    if (frame)
        draw_boundary(&screen, frame->now, BOUNDARY);
    for (size_t k = 0; k < scene->dot_count; k++) {
        char *const cell = pla_screen_at(&screen, &scene->figure, scene->dots[k].at);
        if (*cell != WRONG)
            *cell = (char)(frame && frame->wrong[k] ? WRONG : pla_symbol_of(scene->dots[k].class));
    }
    for (size_t k = 0; frame && k < frame->nearest_count; k++)
        *pla_screen_at(&screen, &scene->figure, frame->nearest[k].at) = NEAREST;
    if (frame && frame->is_update && scene->shows_corrected)
        *pla_screen_at(&screen, &scene->figure, frame->corrected.at) = CORRECTED;
    put_legend(&legend, scene, frame);
    pla_put_screen(text, &screen, &scene->figure, pla_text_span(&legend));
    free(legend.bytes);
}
