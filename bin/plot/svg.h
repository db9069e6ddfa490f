/* The parts of an SVG picture that do not depend on what it shows. */
#ifndef PLA_SVG_H
#define PLA_SVG_H

#include "plot/axis.h"

/* The plotting area, in pixels. The legend stands to its right. */
constexpr int PLA_AREA_LEFT = 84;
constexpr int PLA_AREA_TOP = 64;
constexpr int PLA_AREA_WIDTH = 600;
constexpr int PLA_AREA_HEIGHT = 450;

#define PLA_INK "#222222"

struct pla_svg {
    struct pla_text *text;
    const struct pla_figure *figure;
    struct pla_ticks across, up;
    int legend_height;
};

/* From shares of the two axes. */
struct pla_point pla_pixel_at(struct pla_point share);
struct pla_point pla_pixel_of(const struct pla_figure *figure, struct pla_point point);

/* The last is black. */
enum { PLA_COLOURS = 11 };
const char *pla_colour_of(size_t class);

/* The root element, the title and the grid. */
void pla_svg_begin(struct pla_svg *svg);
/* The axes and the notes, over what has been drawn. */
void pla_svg_end(struct pla_svg *svg);

/* The attribute that keeps a group within axes that the user fixed, or else "". */
const char *pla_svg_clip(const struct pla_svg *svg);

/* A line above the plotting area. */
void pla_svg_caption(struct pla_svg *svg, struct pla_span words);
/* A second one, in the place of the first note, which must have been left empty. */
void pla_svg_second_caption(struct pla_svg *svg, struct pla_span words);
/* A class's shape, to be put in a group that has its colour. */
void pla_svg_shape(struct pla_svg *svg, size_t class, struct pla_point pixel, double radius);
/* Adds a line of words to the legend, and returns the centre for its symbol. */
struct pla_point pla_svg_legend(struct pla_svg *svg, const char *words);

#endif
