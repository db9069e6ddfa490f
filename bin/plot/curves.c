/* A curve for each column and each group of rows, and the mean over the groups. */
#include <math.h>

#include "data/sort.h"
#include "plot/charts.h"
#include "plot/screen.h"
#include "plot/svg.h"

/* These keep a picture under 2 MB. */
enum { MOST_CURVES = 4000, MOST_STRIPS = 50000 };

struct curve {
    struct pla_point *points; /* by rising x, as places on the axes */
    size_t count, colour;
    const char *name; /* null for one of a crowd, which is drawn faintly */
    bool is_mean;
    double travel; /* how far it moves up and down in all, over its own height */
};

struct curves {
    struct pla_chart *chart;
    struct curve *items;
    size_t count, room, shown;
    struct pla_keyed *order; /* the rows, keyed and sorted by x */
    size_t *sizes;           /* of the groups */
    bool has_repeats;        /* of an x */
};

/* With no column to go by, x counts the rows of each group from 0. */
static void order_rows(struct curves *curves)
{
    const struct pla_chart *const chart = curves->chart;
    const size_t count = chart->numbers.count;
    struct pla_keyed *const order = curves->order = pla_allocate(2 * count, sizeof *order);
    curves->sizes = pla_allocate(pla_group_count(chart), sizeof *curves->sizes);
    for (size_t i = 0; i < count; i++) {
        const size_t step = curves->sizes[pla_group_of(chart, i)]++;
        const double x = chart->against == PLA_NONE
                             ? (double)step
                             : pla_row_at(&chart->numbers, i).values[chart->against];
        order[i] = (struct pla_keyed){pla_key_of(x), (uint32_t)i};
    }
    pla_sort(order, order + count, count);
    for (size_t i = 1; i < count; i++)
        curves->has_repeats |= order[i].key == order[i - 1].key;
}

static void add_curve(struct curves *curves, size_t most_points, size_t colour, const char *name)
{
    PLA_RESERVE(curves->items, curves->room, curves->count + 1);
    curves->items[curves->count++] =
        (struct curve){.points = pla_allocate(most_points, sizeof(struct pla_point)),
                       .colour = colour,
                       .name = name};
}

/* Returns false if a logarithmic axis has no place for it. Such a y will go to the bottom edge. */
static bool add_point(struct curve *curve, struct pla_figure *figure, double x, double y)
{
    const struct pla_point at = {pla_axis_place(&figure->x, x), pla_axis_place(&figure->y, y)};
    if (!isfinite(at.x))
        return false;
    pla_axis_include(&figure->x, at.x);
    figure->x.whole &= x == floor(x);
    curve->points[curve->count++] = at;
    if (isfinite(at.y))
        pla_axis_include(&figure->y, at.y);
    return pla_figure_shows(figure, at);
}

/* A point far beyond a fixed axis is brought nearer, where it is still out of sight. */
static void fit_to_axis(struct curve *curve, const struct pla_axis *y)
{
    const double far = y->is_fixed ? 100 * (y->high - y->low) : 0;
    double least = INFINITY, greatest = -INFINITY;
    for (size_t k = 0; k < curve->count; k++) {
        const double at = curve->points[k].y =
            fmin(fmax(curve->points[k].y, y->low - far), y->high + far);
        curve->travel += k ? fabs(at - curve->points[k - 1].y) : 0;
        least = fmin(least, at);
        greatest = fmax(greatest, at);
    }
    curve->travel = least < greatest ? curve->travel / (greatest - least) : 0;
}

/* The mean at each x is that of the groups that have a value there. */
static void add_column(struct curves *curves, size_t column, size_t colour, const char *name,
                       bool is_alone)
{
    struct pla_chart *const chart = curves->chart;
    const size_t groups = pla_group_count(chart), first = curves->count,
                 rows = chart->numbers.count;
    const bool names_groups = is_alone && groups < PLA_COLOURS;
    for (size_t g = 0; g < groups; g++)
        add_curve(curves, curves->sizes[g], names_groups ? g : colour,
                  groups == 1    ? name
                  : names_groups ? chart->group_names.items[g]
                                 : nullptr);
    if (groups > 1) {
        add_curve(curves, rows, is_alone ? PLA_COLOURS - 1 : colour, is_alone ? "mean" : name);
        curves->items[first + groups].is_mean = true;
    }
    double mean = 0, count = 0;
    for (size_t k = 0; k < rows; k++) {
        const size_t i = curves->order[k].item;
        const double x = pla_value_of(curves->order[k].key),
                     y = pla_row_at(&chart->numbers, i).values[column];
        curves->shown +=
            add_point(&curves->items[first + pla_group_of(chart, i)], &chart->figure, x, y);
        mean += (y - mean) / ++count;
        if (groups > 1 && (k + 1 == rows || curves->order[k + 1].key != curves->order[k].key)) {
            add_point(&curves->items[first + groups], &chart->figure, x, mean);
            mean = count = 0;
        }
    }
}

/* Each upright strip of the picture gives its least and its greatest value, so no spike is lost. */
static void put_points(struct pla_svg *svg, const struct curve *curve, double strips)
{
    const struct pla_point *const points = curve->points;
    const struct pla_axis *const axis = &svg->figure->x;
    pla_put_format(svg->text, "<polyline class=\"%s\" points=\"",
                   curve->is_mean ? "mean" : "curve");
    for (size_t from = 0, to; from < curve->count; from = to) {
        const double end = pla_axis_share(axis, points[from].x) + 1 / strips;
        size_t least = from, greatest = from;
        /* The first point and the last are always kept. */
        for (to = from + 1;
             from && to + 1 < curve->count && pla_axis_share(axis, points[to].x) < end; to++) {
            least = points[to].y < points[least].y ? to : least;
            greatest = points[to].y >= points[greatest].y ? to : greatest;
        }
        const size_t ends[] = {PLA_MIN(least, greatest), PLA_MAX(least, greatest)};
        for (size_t k = least == greatest && curve->count > 1; k < 2; k++) {
            const struct pla_point pixel = pla_pixel_of(svg->figure, points[ends[k]]);
            pla_put_format(svg->text, "%.1f,%.1f ", pixel.x, pixel.y);
        }
    }
    pla_put_string(svg->text, "\"/>\n");
}

/* Opens a group. A noisy curve is thin and pale, so that a smooth one shows on top of it. */
static void put_style(struct pla_text *text, const struct curves *curves, const struct curve *curve)
{
    static const char *const dashes[] = {"none", "10 6", "1 6"};
    const bool is_noisy = curve->travel > 6 && !curve->is_mean;
    const double opacity = !curve->name ? fmax(0.08, fmin(0.5, 3 / sqrt((double)curves->count)))
                           : is_noisy   ? 0.55
                                        : 1;
    pla_put_format(text,
                   "<g fill=\"none\" stroke=\"%s\" stroke-width=\"%s\" stroke-opacity=\"%.2f\" "
                   "stroke-dasharray=\"%s\" stroke-linejoin=\"round\" stroke-linecap=\"round\">\n",
                   pla_colour_of(curve->colour),
                   !curve->name || is_noisy ? "1.2"
                   : curve->count > 1       ? "3"
                                            : "9",
                   opacity,
                   dashes[!curve->name || curve->is_mean || curve->travel > 4 || curve->count > 300
                              ? 0
                              : curve->colour % PLA_COUNT(dashes)]);
}

/* The crowd goes at the back, and then the noisier before the smoother. */
static int by_depth(const void *left, const void *right)
{
    const struct curve *const a = left, *const b = right;
    const int order = (!b->name - !a->name) * 4 + (a->is_mean - b->is_mean) * 2 +
                      (a->travel < b->travel) - (a->travel > b->travel);
    return order ? order : (a->colour > b->colour) - (a->colour < b->colour);
}

static void put_svg_curves(struct pla_text *text, struct curves *curves)
{
    struct pla_svg svg = {.text = text, .figure = &curves->chart->figure};
    struct curve *const end = curves->items + curves->count;
    const size_t every = (curves->count - 1) / MOST_CURVES + 1;
    if (every > 1)
        pla_put_format(&curves->chart->figure.notes, "Thinned: one curve in %zu is shown.\n",
                       every);
    pla_svg_begin(&svg);
    size_t kept = 0;
    for (struct curve *curve = curves->items; curve < end; curve++) {
        if (curve->name && curves->count > 1) {
            const struct pla_point key = pla_svg_legend(&svg, curve->name);
            put_style(text, curves, curve);
            pla_put_format(text, "<path d=\"M%.0f %.0fh26\" stroke-width=\"3\"/></g>\n", key.x - 13,
                           key.y);
        }
        if (!curve->name && kept++ % every)
            curve->count = 0;
        /* Curves of a crowd keep their order, so that the picture does not depend on qsort. */
        if (!curve->name)
            curve->travel = (double)(end - curve);
    }
    qsort(curves->items, curves->count, sizeof *curves->items, by_depth);
    for (const struct curve *curve = curves->items; curve < end; curve++) {
        if (!curve->count)
            continue;
        pla_put_format(text, "<g%s>", pla_svg_clip(&svg));
        put_style(text, curves, curve);
        put_points(&svg, curve,
                   curve->name ? PLA_AREA_WIDTH
                               : fmin(PLA_AREA_WIDTH,
                                      (double)MOST_STRIPS / fmin((double)kept, MOST_CURVES)));
        pla_put_string(text, "</g></g>\n");
    }
    pla_svg_end(&svg);
}

static void put_text_curves(struct pla_text *text, const struct curves *curves)
{
    struct pla_screen screen = {};
    struct pla_text legend = {};
    for (const struct curve *curve = curves->items; curve < curves->items + curves->count;
         curve++) {
        const char symbol = (char)(curve->name ? pla_symbol_of(curve->colour) : '.');
        for (size_t k = 0; k < curve->count; k++) {
            char *const cell = pla_screen_at(&screen, &curves->chart->figure, curve->points[k]);
            if (curve->name || !*cell)
                *cell = symbol;
        }
        if (curve->name && curves->count > 1)
            pla_put_text_key(&legend, symbol, curve->name);
    }
    pla_put_screen(text, &screen, &curves->chart->figure, pla_text_span(&legend));
    free(legend.bytes);
}

static void name_columns(struct pla_chart *chart)
{
    struct pla_text name = {};
    while (chart->names.count < chart->numbers.width) {
        name.size = 0;
        pla_put_format(&name, "column %zu", chart->names.count + 1);
        pla_names_add(&chart->names, pla_text_span(&name));
    }
    free(name.bytes);
}

bool pla_draw_curves(struct pla_text *text, struct pla_chart *chart)
{
    static struct curves curves;
    struct pla_figure *const figure = &chart->figure;
    const size_t width = chart->numbers.width, drawn = width - (chart->against != PLA_NONE);
    pla_axis_open(&figure->y, chart->names.count && drawn == 1
                                  ? chart->names.items[chart->against == 0]
                                  : "value");
    name_columns(chart);
    pla_axis_open(&figure->x, drawn < width ? chart->names.items[chart->against] : "step");
    figure->x.whole = true;
    curves.chart = chart;
    order_rows(&curves);
    for (size_t column = 0, colour = 0; column < width; column++)
        if (column != chart->against)
            add_column(&curves, column, colour++, chart->names.items[column], drawn == 1);
    pla_note_unshown(chart, curves.shown, drawn * chart->numbers.count);
    if (!figure->y.log && figure->y.low > 0 && figure->y.low < figure->y.high / 2)
        pla_axis_include(&figure->y, 0);
    if (!pla_axis_pad(&figure->x, 0.02) || !pla_axis_pad(&figure->y, 0.04))
        return false;
    for (size_t k = 0; k < curves.count; k++)
        fit_to_axis(&curves.items[k], &figure->y);
    if (pla_group_count(chart) > 1)
        pla_put_format(&figure->notes,
                       "The mean is over those of the %zu curves that have a value there.\n",
                       pla_group_count(chart));
    else if (curves.has_repeats && curves.items->travel > 1 + 1e-6)
        pla_put_string(
            &figure->notes,
            "Rows that share an x are joined in their order; --by would give their mean.\n");
    if (chart->as_text)
        put_text_curves(text, &curves);
    else
        put_svg_curves(text, &curves);
    return true;
}
