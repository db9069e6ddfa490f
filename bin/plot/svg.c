#include "plot/svg.h"

#include <math.h>
#include <stdio.h>

#include "plot/glyphs.h"

/* On average, as a share of the font's size, in the widest of the usual fonts. */
static constexpr double LETTER_WIDTH = 0.55;
static constexpr double BOLD_WIDTH = 0.61;

enum {
    WIDTH = 930,
    BOTTOM = PLA_AREA_TOP + PLA_AREA_HEIGHT,
    RIGHT = PLA_AREA_LEFT + PLA_AREA_WIDTH,
    MIDDLE = PLA_AREA_LEFT + PLA_AREA_WIDTH / 2,
    NOTES_TOP = BOTTOM + 82,
    LINE_HEIGHT = 22,
};

struct pla_point pla_pixel_at(struct pla_point share)
{
    return (struct pla_point){PLA_AREA_LEFT + share.x * PLA_AREA_WIDTH,
                              (double)BOTTOM - share.y * PLA_AREA_HEIGHT};
}

struct pla_point pla_pixel_of(const struct pla_figure *figure, struct pla_point point)
{
    return pla_pixel_at((struct pla_point){pla_axis_share(&figure->x, point.x),
                                           pla_axis_share(&figure->y, point.y)});
}

/* Okabe and Ito's colours, then Tol's, suit colour-blind readers. With shapes they make 66. */
const char *pla_colour_of(size_t class)
{
    static const char *const colours[PLA_COLOURS] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                                     "#e69f00", "#56b4e9", "#882255", "#999933",
                                                     "#332288", "#888888", "#000000"};
    return colours[class % PLA_COUNT(colours)];
}

void pla_svg_shape(struct pla_svg *svg, size_t class, struct pla_point pixel, double radius)
{
    static const struct {
        size_t corners;
        struct pla_point at[12];
    } polygons[] = {
        {3, {{0, -1.35}, {1.2, 0.8}, {-1.2, 0.8}}},
        {4, {{-0.9, -0.9}, {0.9, -0.9}, {0.9, 0.9}, {-0.9, 0.9}}},
        {4, {{0, -1.3}, {1.1, 0}, {0, 1.3}, {-1.1, 0}}},
        {3, {{0, 1.35}, {1.2, -0.8}, {-1.2, -0.8}}},
        {8,
         {{0, -1.5},
          {0.45, -0.45},
          {1.5, 0},
          {0.45, 0.45},
          {0, 1.5},
          {-0.45, 0.45},
          {-1.5, 0},
          {-0.45, -0.45}}},
    };
    const size_t kind = class % (PLA_COUNT(polygons) + 1);
    if (kind == 0) {
        pla_put_format(svg->text, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\"/>\n", pixel.x,
                       pixel.y, radius);
        return;
    }
    pla_put_string(svg->text, "<polygon points=\"");
    for (size_t k = 0; k < polygons[kind - 1].corners; k++) {
        const struct pla_point corner = polygons[kind - 1].at[k];
        pla_put_format(svg->text, "%s%.1f,%.1f", k ? " " : "", pixel.x + radius * corner.x,
                       pixel.y + radius * corner.y);
    }
    pla_put_string(svg->text, "\"/>\n");
}

/* Characters of three bytes or more are mostly East Asian, and twice as wide. */
static size_t columns_of(struct pla_span glyph)
{
    return glyph.size > 2 ? 2 : 1;
}

static size_t columns_in(struct pla_span words)
{
    size_t columns = 0;
    while (words.size)
        columns += columns_of(pla_take_glyph(&words));
    return columns;
}

/* What is left of the words after about so many columns. */
static struct pla_span after_columns(struct pla_span words, size_t count)
{
    for (size_t columns = 0; words.size && columns < count;)
        columns += columns_of(pla_take_glyph(&words));
    return words;
}

/* Any bytes as character data, with an ellipsis after `most` columns. */
static void put_words(struct pla_text *text, struct pla_span words, size_t most)
{
    for (size_t columns = 0; words.size;) {
        const struct pla_span glyph = pla_take_glyph(&words);
        columns += columns_of(glyph);
        if (columns >= most && words.size) {
            pla_put_string(text, "\xe2\x80\xa6");
            return;
        }
        const char c = glyph.bytes[0];
        pla_put(text, c == '<'   ? pla_span_of("&lt;")
                      : c == '>' ? pla_span_of("&gt;")
                      : c == '&' ? pla_span_of("&amp;")
                                 : glyph);
    }
}

static void put_text(struct pla_svg *svg, double x, double y, const char *attributes,
                     struct pla_span words, size_t most)
{
    pla_put_format(svg->text, "<text x=\"%.2f\" y=\"%.2f\"%s>", x, y, attributes);
    put_words(svg->text, words, most);
    pla_put_string(svg->text, "</text>\n");
}

/* A line that starts at the area's left edge. A long one gets smaller letters, and then is cut. */
static void put_line(struct pla_svg *svg, double y, const char *attribute, struct pla_span words,
                     double size, double letter_width)
{
    enum { SMALLEST = 13 };
    const double room = (WIDTH - PLA_AREA_LEFT - 4) / letter_width;
    const size_t columns = columns_in(words);
    char attributes[64];
    snprintf(attributes, sizeof attributes, " %s font-size=\"%.0f\"", attribute,
             fmax(SMALLEST, fmin(size, floor(room / (double)columns))));
    put_text(svg, PLA_AREA_LEFT, y, attributes, words, (size_t)(room / (double)SMALLEST));
}

void pla_svg_caption(struct pla_svg *svg, struct pla_span words)
{
    put_line(svg, PLA_AREA_TOP - 11, "class=\"caption\"", words, 18, LETTER_WIDTH);
}

void pla_svg_second_caption(struct pla_svg *svg, struct pla_span words)
{
    put_line(svg, NOTES_TOP, "class=\"caption\"", words, 20, LETTER_WIDTH);
}

/* A long label gets smaller letters, then two lines, and then loses its middle and not its end. */
struct pla_point pla_svg_legend(struct pla_svg *svg, const char *words)
{
    enum { USUAL = 17, SMALL = 26 };
    const struct pla_point symbol = {RIGHT + 26, PLA_AREA_TOP + 12 + svg->legend_height};
    const struct pla_span label = pla_span_of(words);
    const size_t columns = columns_in(label);
    svg->legend_height += columns <= SMALL ? 25 : 29;
    if (columns <= SMALL) {
        put_text(svg, symbol.x + 20, symbol.y + 6, columns > USUAL ? " font-size=\"13\"" : "",
                 label, SMALL + 1);
        return symbol;
    }
    const struct pla_span end = after_columns(label, PLA_MAX(SMALL, columns - SMALL));
    put_text(svg, symbol.x + 20, symbol.y - 1, " font-size=\"12\"",
             (struct pla_span){label.bytes, label.size - end.size}, SMALL + 2);
    put_text(svg, symbol.x + 20, symbol.y + 10, " font-size=\"12\"", end, SMALL + 2);
    return symbol;
}

const char *pla_svg_clip(const struct pla_svg *svg)
{
    return svg->figure->x.is_fixed || svg->figure->y.is_fixed ? " clip-path=\"url(#area)\"" : "";
}

static void put_grid(struct pla_svg *svg)
{
    const struct pla_figure *const figure = svg->figure;
    /* Both axes have the same spacing in pixels, so that equal scales get equal steps. */
    svg->across = pla_ticks_of(&figure->x, 9);
    svg->up = pla_ticks_of(&figure->y, 9.0 * PLA_AREA_HEIGHT / PLA_AREA_WIDTH);
    pla_put_string(svg->text, "<path stroke=\"#e6e6e6\" d=\"M0 0");
    for (size_t k = 0; k < svg->across.count; k++)
        pla_put_format(svg->text, "M%.2f %dV%d",
                       pla_pixel_of(figure, (struct pla_point){svg->across.values[k], 0}).x,
                       PLA_AREA_TOP, BOTTOM);
    for (size_t k = 0; k < svg->up.count; k++)
        pla_put_format(svg->text, "M%d %.2fH%d", PLA_AREA_LEFT,
                       pla_pixel_of(figure, (struct pla_point){0, svg->up.values[k]}).y, RIGHT);
    pla_put_string(svg->text, "\"/>\n");
}

void pla_svg_begin(struct pla_svg *svg)
{
    const struct pla_figure *const figure = svg->figure;
    int height = NOTES_TOP - 8;
    for (size_t i = 0; i < figure->notes.size; i++)
        height += figure->notes.bytes[i] == '\n' ? LINE_HEIGHT : 0;
    pla_put_format(
        svg->text,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d "
        "%d\" "
        "font-family=\"Helvetica, Arial, sans-serif\" font-size=\"18\" fill=\"" PLA_INK "\">\n"
        "<clipPath id=\"area\"><rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\"/></clipPath>\n"
        "<rect width=\"%d\" height=\"%d\" fill=\"white\"/>\n",
        WIDTH, height, WIDTH, height, PLA_AREA_LEFT, PLA_AREA_TOP, PLA_AREA_WIDTH, PLA_AREA_HEIGHT,
        WIDTH, height);
    if (figure->title)
        put_line(svg, 26, "font-weight=\"bold\"", pla_span_of(figure->title), 23, BOLD_WIDTH);
    put_grid(svg);
}

void pla_svg_end(struct pla_svg *svg)
{
    const struct pla_figure *const figure = svg->figure;
    pla_put_format(
        svg->text,
        "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"none\" stroke=\"#777777\"/>\n",
        PLA_AREA_LEFT, PLA_AREA_TOP, PLA_AREA_WIDTH, PLA_AREA_HEIGHT);
    for (size_t k = 0; k < svg->across.count; k++)
        put_text(svg, pla_pixel_of(figure, (struct pla_point){svg->across.values[k], 0}).x,
                 BOTTOM + 23, " class=\"x-tick\" text-anchor=\"middle\"",
                 pla_span_of(svg->across.texts[k]), 32);
    size_t longest = 0;
    for (size_t k = 0; k < svg->up.count; k++)
        longest = PLA_MAX(longest, strlen(svg->up.texts[k]));
    for (size_t k = 0; k < svg->up.count; k++)
        put_text(svg, PLA_AREA_LEFT - 7,
                 pla_pixel_of(figure, (struct pla_point){0, svg->up.values[k]}).y,
                 longest > 7   ? " class=\"y-tick\" dy=\"3\" text-anchor=\"end\" font-size=\"9\""
                 : longest > 5 ? " class=\"y-tick\" dy=\"5\" text-anchor=\"end\" font-size=\"14\""
                               : " class=\"y-tick\" dy=\"6\" text-anchor=\"end\"",
                 pla_span_of(svg->up.texts[k]), 32);
    put_text(svg, MIDDLE, BOTTOM + 52, " text-anchor=\"middle\" font-size=\"21\"",
             pla_span_of(figure->x.name), 70);
    if (figure->y.name)
        put_text(svg, -(PLA_AREA_TOP + BOTTOM) / 2.0, longest > 3 ? 19 : 34,
                 " text-anchor=\"middle\" font-size=\"21\" transform=\"rotate(-90)\"",
                 pla_span_of(figure->y.name), 46);
    struct pla_span notes = pla_text_span(&figure->notes);
    for (int y = NOTES_TOP; notes.size; y += LINE_HEIGHT) {
        const size_t size =
            (size_t)((const char *)memchr(notes.bytes, '\n', notes.size) - notes.bytes);
        put_line(svg, y, "fill=\"#555555\"", (struct pla_span){notes.bytes, size}, 16,
                 LETTER_WIDTH);
        notes = pla_after(notes, size + 1);
    }
    pla_put_string(svg->text, "</svg>\n");
}
