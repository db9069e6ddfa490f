/* A scene as SVG. Several frames become a SMIL animation; a viewer without that shows the last. */
#include <math.h>
#include <stdlib.h>

#include "plot/scene.h"
#include "plot/svg.h"

enum { MOST_IN_LEGEND = 11, ARROW_LENGTH = 75, SIDE_BY_SIDE = 10, FRAMES_HELD_AT_END = 3 };

#define FAINT "#808080"
#define NEW_LINE "stroke=\"" PLA_INK "\" stroke-width=\"2.2\""
#define OLD_LINE "stroke=\"" FAINT "\" stroke-width=\"1.8\" stroke-dasharray=\"7 5\""

#define BAND                                                                                       \
    "fill=\"#777777\" fill-opacity=\"0.18\" stroke=\"" PLA_INK "\" stroke-dasharray=\"3 4\""
#define STEP_COLOUR "#9400d3"

static const char *const other_lines[PLA_MOST_BOUNDARIES - 1] = {
    "stroke=\"#009e73\" stroke-width=\"3.2\" stroke-dasharray=\"14 6\"",
    "stroke=\"#b5478a\" stroke-width=\"3.2\" stroke-dasharray=\"3 5\"",
    "stroke=\"#a67100\" stroke-width=\"3.2\" stroke-dasharray=\"14 5 3 5\"",
    "stroke=\"#3a9ad2\" stroke-width=\"3.2\" stroke-dasharray=\"7 7\""};

struct painter {
    struct pla_svg svg;
    struct pla_text *text;
    const struct pla_scene *scene;
    struct pla_region region;
    double radius;
};

static void open_frame(struct painter *painter, size_t k)
{
    const size_t count = painter->scene->frame_count;
    if (count == 1) {
        pla_put_string(painter->text, "<g>\n");
        return;
    }
    const double slots = (double)(count + FRAMES_HELD_AT_END), seconds = count > 30 ? 0.6 : 1.2;
    const bool last = k + 1 == count;
    pla_put_format(painter->text,
                   "<g class=\"frame\" display=\"%s\"><animate attributeName=\"display\" "
                   "calcMode=\"discrete\" "
                   "repeatCount=\"indefinite\" dur=\"%.1fs\" values=\"%sinline%s\" keyTimes=\"0",
                   last ? "inline" : "none", slots * seconds, k ? "none;" : "",
                   last ? "" : ";none");
    for (size_t change = k ? k : 1; change <= k + !last; change++)
        pla_put_format(painter->text, ";%.5f", (double)change / slots);
    pla_put_string(painter->text, "\"/>\n");
}

/* Begins a path round where the class wins, for the caller to end. False if that is nowhere. */
static bool begin_region(struct painter *painter, const struct pla_score_field *field, size_t class)
{
    struct pla_region *const region = &painter->region;
    pla_find_region(region, field, class);
    if (!region->count)
        return false;
    pla_put_string(painter->text, "<path d=\"");
    for (size_t k = 0; k < region->count; k++) {
        const struct pla_corner *const corner = &region->corners[k];
        const struct pla_point at = corner->at, pixel = pla_pixel_at(at);
        /* Most corners of a contour lie in straight runs along the rim. */
        if (!corner->begins_loop && k + 1 < region->count && !corner[1].begins_loop &&
            ((corner[-1].at.x == at.x && corner[1].at.x == at.x) ||
             (corner[-1].at.y == at.y && corner[1].at.y == at.y)))
            continue;
        pla_put_format(painter->text, "%s%.1f,%.1f",
                       !corner->begins_loop ? " "
                       : k                  ? "zM"
                                            : "M",
                       pixel.x, pixel.y);
    }
    pla_put_string(painter->text, "z\" ");
    return true;
}

static void put_tints(struct painter *painter, const struct pla_score_field *field)
{
    for (size_t c = 0; c < field->classes; c++)
        if (begin_region(painter, field, c))
            pla_put_format(painter->text, "fill=\"%s\"/>\n", pla_colour_of(c));
}

static bool is_straight(const struct pla_score_field *field)
{
    return field->slopes && field->classes == 2;
}

static void put_boundary(struct painter *painter, const struct pla_score_field *field,
                         const char *name, const char *style)
{
    struct pla_point ends[2];
    if (!is_straight(field)) {
        for (size_t c = 1; c < field->classes; c++)
            if (begin_region(painter, field, c))
                pla_put_format(painter->text, "class=\"%s\" %s clip-path=\"url(#area)\"/>\n", name,
                               style);
    } else if (pla_find_segment(field->slopes[0], ends)) {
        const struct pla_point a = pla_pixel_at(ends[0]), b = pla_pixel_at(ends[1]);
        pla_put_format(painter->text,
                       "<line class=\"%s\" x1=\"%.2f\" y1=\"%.2f\" x2=\"%.2f\" y2=\"%.2f\" %s/>\n",
                       name, a.x, a.y, b.x, b.y, style);
    }
}

static void put_arrow(struct painter *painter, const char *name, struct pla_point from,
                      struct pla_point along, const char *colour)
{
    const double length = hypot(along.x, along.y), x = along.x / length, y = along.y / length;
    if (length > 0.5)
        pla_put_format(painter->text,
                       "<path class=\"%s\" transform=\"matrix(%.4f %.4f %.4f %.4f %.1f %.1f)\" "
                       "d=\"M0 0H%.1fv-4l10 4-10 4v-4\" "
                       "fill=\"%s\" stroke=\"%s\" stroke-width=\"3\"/>\n",
                       name, x, y, -y, x, from.x, from.y, length - 11, colour, colour);
}

/* The nearest place to `from` at which both ends of an arrow lie within a span. */
static double keep_within(double from, double along, double first, double size)
{
    return fmin(fmax(from, first - fmin(along, 0)), first + size - fmax(along, 0));
}

static struct pla_point gradient_in_pixels(struct pla_slope slope)
{
    return (struct pla_point){slope.x / PLA_AREA_WIDTH, -slope.y / PLA_AREA_HEIGHT};
}

/* Each normal stands on the middle of its line, or of the area if the line is out of view. */
static void put_normals(struct painter *painter, const struct pla_frame *frame)
{
    const struct pla_slope slopes[] = {frame->before->slopes[0], frame->now->slopes[0]};
    const struct pla_point normals[] = {gradient_in_pixels(slopes[0]),
                                        gradient_in_pixels(slopes[1])};
    const double lengths[] = {hypot(normals[0].x, normals[0].y), hypot(normals[1].x, normals[1].y)};
    for (size_t k = 0; k < 2; k++) {
        if (!(lengths[k] > 0) || isinf(lengths[0] + lengths[1]))
            continue;
        struct pla_point ends[2] = {{0.5, 0.5}, {0.5, 0.5}};
        (void)pla_find_segment(slopes[k], ends);
        const double pixels =
            (double)ARROW_LENGTH * fmax(0.3, lengths[k] / fmax(lengths[0], lengths[1]));
        const struct pla_point along = {normals[k].x / lengths[k] * pixels,
                                        normals[k].y / lengths[k] * pixels};
        const struct pla_point foot = pla_pixel_at(
            (struct pla_point){(ends[0].x + ends[1].x) / 2, (ends[0].y + ends[1].y) / 2});
        put_arrow(
            painter, "normal",
            (struct pla_point){keep_within(foot.x, along.x, PLA_AREA_LEFT + 2, PLA_AREA_WIDTH - 4),
                               keep_within(foot.y, along.y, PLA_AREA_TOP + 2, PLA_AREA_HEIGHT - 4)},
            along, k ? PLA_INK : FAINT);
    }
}

/* The step goes from the tip of the old weights to that of the new. */
static void put_vectors(struct painter *painter, const struct pla_frame *frame)
{
    const struct pla_figure *const figure = &painter->scene->figure;
    const struct pla_point origin = pla_pixel_of(figure, (struct pla_point){0, 0}),
                           old_tip = pla_pixel_of(figure, frame->old_w.tip),
                           new_tip = pla_pixel_of(figure, frame->new_w.tip);
    const struct pla_point old = {old_tip.x - origin.x, old_tip.y - origin.y},
                           new = {new_tip.x - origin.x, new_tip.y - origin.y},
                           step = {new.x - old.x, new.y - old.y};
    /* Arrows along one line would hide each other, so then they are drawn side by side. */
    const double length = hypot(step.x, step.y);
    const double apart = length > 0.5 && fabs(old.x * step.y - old.y * step.x) < length
                             ? (double)SIDE_BY_SIDE / length
                             : 0;
    const struct pla_point aside = {-step.y * apart, step.x * apart};
    if (frame->is_update)
        put_arrow(painter, "old-w", (struct pla_point){origin.x - aside.x, origin.y - aside.y}, old,
                  FAINT);
    put_arrow(painter, "new-w", origin, new, PLA_INK);
    put_arrow(painter, "step", (struct pla_point){old_tip.x + aside.x, old_tip.y + aside.y}, step,
              STEP_COLOUR);
}

static void put_halo(struct painter *painter, struct pla_point pixel, double radius)
{
    pla_put_format(
        painter->text,
        "<circle class=\"corrected\" cx=\"%.1f\" cy=\"%.1f\" r=\"%.0f\" fill=\"#f0e442\" "
        "fill-opacity=\"0.85\" stroke=\"" PLA_INK "\" stroke-width=\"2\"/>\n",
        pixel.x, pixel.y, radius);
}

static void put_box(struct painter *painter, struct pla_point pixel, double radius)
{
    pla_put_format(painter->text,
                   "<rect class=\"nearest\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" "
                   "fill=\"none\" "
                   "stroke=\"" STEP_COLOUR "\" stroke-width=\"2.2\"/>\n",
                   pixel.x - radius, pixel.y - radius, 2 * radius, 2 * radius);
}

static void put_band(struct painter *painter, const struct pla_frame *frame)
{
    if (begin_region(painter, &frame->band, 1))
        pla_put_string(painter->text, "class=\"margin\" " BAND " clip-path=\"url(#area)\"/>\n");
    for (size_t k = 0; k < frame->nearest_count; k++)
        put_box(painter, pla_pixel_of(&painter->scene->figure, frame->nearest[k].at),
                1.5 * painter->radius + 3);
}

static void put_lone_shape(struct painter *painter, size_t class, struct pla_point pixel)
{
    pla_put_format(painter->text, "<g fill=\"%s\">", pla_colour_of(class));
    pla_svg_shape(&painter->svg, class, pixel, 5);
    pla_put_string(painter->text, "</g>\n");
}

/* Markers on the corners of an unseen path take a quarter of the bytes that circles would. */
static void put_rings(struct painter *painter, const struct pla_frame *frame)
{
    const struct pla_scene *const scene = painter->scene;
    const bool has_halo = frame->is_update && scene->shows_corrected;
    pla_put_string(painter->text,
                   "<polyline class=\"wrong\" marker-mid=\"url(#ring)\" points=\"0,0");
    for (size_t k = 0; k < scene->dot_count; k++) {
        const struct pla_point pixel = pla_pixel_of(&scene->figure, scene->dots[k].at);
        if (frame->wrong[k] && !(has_halo && scene->dots[k].row == frame->corrected.row))
            pla_put_format(painter->text, " %.1f,%.1f", pixel.x, pixel.y);
    }
    /* The row of an update is drawn even if it is not in the sample. */
    if (has_halo && frame->is_still_wrong) {
        const struct pla_point pixel = pla_pixel_of(&scene->figure, frame->corrected.at);
        pla_put_format(painter->text, " %.1f,%.1f", pixel.x, pixel.y);
    }
    pla_put_string(painter->text, " 0,0\"/>\n");
}

static void put_overlay(struct painter *painter, const struct pla_frame *frame)
{
    struct pla_text caption = {};
    pla_put_caption(&caption, painter->scene, frame);
    pla_svg_caption(&painter->svg, pla_text_span(&caption));
    caption.size = 0;
    if (painter->scene->as_vectors) {
        pla_put_sum(&caption, painter->scene, frame);
        pla_svg_second_caption(&painter->svg, pla_text_span(&caption));
    }
    free(caption.bytes);
    pla_put_format(painter->text, "<g fill=\"none\" stroke-linejoin=\"round\"%s>\n",
                   pla_svg_clip(&painter->svg));
    if (frame->nearest)
        put_band(painter, frame);
    if (frame->is_update)
        put_boundary(painter, frame->before, "old-boundary", OLD_LINE);
    put_boundary(painter, frame->now, "boundary", NEW_LINE);
    if (frame->is_update && is_straight(frame->now) && !painter->scene->as_vectors)
        put_normals(painter, frame);
    if (frame->is_update && painter->scene->shows_corrected) {
        const struct pla_point pixel = pla_pixel_of(&painter->scene->figure, frame->corrected.at);
        put_halo(painter, pixel, fmax(13, 1.5 * painter->radius + 5));
        put_lone_shape(painter, frame->corrected.class, pixel);
    }
    put_rings(painter, frame);
    if (painter->scene->as_vectors)
        put_vectors(painter, frame);
    pla_put_string(painter->text, "</g>\n");
}

static void put_dots(struct painter *painter)
{
    const struct pla_scene *const scene = painter->scene;
    for (size_t c = 0; c < scene->schema->labels.count; c++) {
        pla_put_format(painter->text, "<g class=\"rows\" fill=\"%s\" opacity=\"0.85\">\n",
                       pla_colour_of(c));
        for (const struct pla_dot *dot = scene->dots; dot < scene->dots + scene->dot_count; dot++)
            if (dot->class == c)
                pla_svg_shape(&painter->svg, c, pla_pixel_of(&scene->figure, dot->at),
                              painter->radius);
        pla_put_string(painter->text, "</g>\n");
    }
}

static void put_line_key(struct painter *painter, const char *words, const char *style)
{
    const struct pla_point key = pla_svg_legend(&painter->svg, words);
    pla_put_format(painter->text, "<path d=\"M%.0f %.0fh24\" %s/>\n", key.x - 12, key.y, style);
}

static void put_arrow_key(struct painter *painter, const char *words, const char *colour)
{
    const struct pla_point key = pla_svg_legend(&painter->svg, words);
    put_arrow(painter, "normal", (struct pla_point){key.x - 12, key.y}, (struct pla_point){24, 0},
              colour);
}

static void put_legend(struct painter *painter)
{
    const struct pla_scene *const scene = painter->scene;
    const struct pla_names *const labels = &scene->schema->labels;
    for (size_t c = 0; c < PLA_MIN(labels->count, MOST_IN_LEGEND); c++)
        put_lone_shape(painter, c, pla_svg_legend(&painter->svg, labels->items[c]));
    if (labels->count > MOST_IN_LEGEND)
        (void)pla_svg_legend(&painter->svg, "and more classes");
    if (!scene->frame_count)
        return;
    const struct pla_frame *const last = &scene->frames[scene->frame_count - 1];
    const struct pla_point key = pla_svg_legend(&painter->svg, "wrong");
    pla_put_format(painter->text,
                   "<circle cx=\"%.0f\" cy=\"%.0f\" r=\"8\" fill=\"none\" stroke=\"" PLA_INK
                   "\"/>\n",
                   key.x, key.y);
    bool has_update = false, all_kept = true;
    for (const struct pla_frame *frame = scene->frames; frame <= last; frame++) {
        has_update |= frame->is_update;
        all_kept &= !frame->is_update || frame->is_kept;
    }
    for (size_t k = 0; k < scene->other_count; k++)
        put_line_key(painter, pla_model_name(scene, k), other_lines[k]);
    put_line_key(painter,
                 scene->other_count ? pla_model_name(scene, scene->other_count)
                 : has_update       ? "new boundary"
                                    : "boundary",
                 NEW_LINE);
    if (scene->with_margin) {
        const struct pla_point swatch = pla_svg_legend(&painter->svg, "margin");
        pla_put_format(painter->text, "<path d=\"M%.0f %.0fh24v14h-24z\" " BAND "/>\n",
                       swatch.x - 12, swatch.y - 7);
        put_box(painter, pla_svg_legend(&painter->svg, "nearest rows"), 8);
    }
    if (has_update)
        put_line_key(painter, "old boundary", OLD_LINE);
    if (has_update && scene->shows_corrected)
        put_halo(painter, pla_svg_legend(&painter->svg, all_kept ? "row corrected" : "row picked"),
                 9);
    if (scene->as_vectors && has_update) {
        put_arrow_key(painter, "old w", FAINT);
        put_arrow_key(painter, scene->shows_corrected ? "rate * y * x" : "change in w",
                      STEP_COLOUR);
        put_arrow_key(painter, "new w", PLA_INK);
    } else if (scene->as_vectors) {
        put_arrow_key(painter, "w", PLA_INK);
    } else if (has_update && is_straight(last->now)) {
        put_arrow_key(painter, "new normal", PLA_INK);
        put_arrow_key(painter, "old normal", FAINT);
    }
}

void pla_draw_scene(struct pla_text *text, const struct pla_scene *scene)
{
    const size_t dots = scene->dot_count;
    struct painter painter = {.svg = {.text = text, .figure = &scene->figure},
                              .text = text,
                              .scene = scene,
                              .radius = dots <= 20     ? 7
                                        : dots <= 300  ? 4.5
                                        : dots <= 2000 ? 3
                                                       : 1.7};
    pla_svg_begin(&painter.svg);
    pla_put_format(text,
                   "<marker id=\"ring\" overflow=\"visible\" "
                   "markerUnits=\"userSpaceOnUse\"><circle r=\"%.1f\" fill=\"none\" "
                   "stroke=\"" PLA_INK "\" stroke-width=\"%.1f\"/></marker>\n"
                   "<g clip-path=\"url(#area)\" fill-opacity=\"0.11\" fill-rule=\"evenodd\">\n",
                   1.5 * painter.radius + 1.3, fmin(1.2, painter.radius / 3.5));
    for (size_t k = 0; k < scene->frame_count; k++) {
        open_frame(&painter, k);
        put_tints(&painter, scene->frames[k].now);
        pla_put_string(text, "</g>\n");
    }
    pla_put_string(text, "</g>\n");
    put_dots(&painter);
    for (size_t k = 0; k < scene->other_count; k++) {
        pla_put_string(text, "<g fill=\"none\">\n");
        put_boundary(&painter, &scene->fields[k], "other-boundary", other_lines[k]);
        pla_put_string(text, "</g>\n");
    }
    for (size_t k = 0; k < scene->frame_count; k++) {
        open_frame(&painter, k);
        put_overlay(&painter, &scene->frames[k]);
        pla_put_string(text, "</g>\n");
    }
    put_legend(&painter);
    pla_svg_end(&painter.svg);
    free(painter.region.corners);
}
