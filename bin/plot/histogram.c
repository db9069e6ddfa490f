/* A histogram of one column, with a set of bars for each group of rows. */
#include <math.h>

#include "data/sort.h"
#include "data/vectors.h"
#include "messages.h"
#include "plot/charts.h"
#include "plot/screen.h"
#include "plot/svg.h"

enum { MOST_CHOSEN_BINS = 48 };

struct bins {
    double first, width;
    size_t count;
    double sizes[PLA_COLOURS][PLA_MOST_BINS];
};

static void note_summary(struct pla_chart *chart, size_t group)
{
    struct pla_text *const notes = &chart->figure.notes;
    const struct pla_matrix *const numbers = &chart->numbers;
    struct pla_keyed *sorted = pla_allocate(2 * numbers->count, sizeof *sorted);
    size_t count = 0;
    double mean = 0;
    for (size_t i = 0; i < numbers->count; i++)
        if (pla_group_of(chart, i) == group)
            sorted[count++].key = pla_key_of(numbers->values[i]);
    for (size_t k = 0; k < count; k++)
        mean += pla_value_of(sorted[k].key) / (double)count;
    if (chart->groups)
        pla_put_format(notes, "%s: ", PLA_SHOW_STRING(chart->group_names.items[group]));
    pla_sort(sorted, sorted + count, count);
    pla_put_format(notes, "%zu value%s from %.6g to %.6g; mean %.6g, median %.6g\n", count,
                   count == 1 ? "" : "s", pla_value_of(sorted[0].key),
                   pla_value_of(sorted[count - 1].key), mean,
                   pla_value_of(sorted[(count - 1) / 2].key) / 2 +
                       pla_value_of(sorted[count / 2].key) / 2);
    free(sorted);
}

/*
 * Whole numbers lie a multiple of `unit` apart, which is otherwise 0. Each bin must then hold as
 * many possible values as the next, or the bars would rise and fall for that reason alone.
 */
static bool choose_bins(struct bins *bins, const struct pla_axis *axis, double unit, size_t count,
                        size_t wanted)
{
    struct pla_axis wide = *axis;
    if (!pla_axis_pad(&wide, 0))
        return false;
    const struct pla_axis *const span = axis->low < axis->high ? axis : &wide;
    const double size = span->high - span->low;
    if (wanted && unit == 0) {
        bins->first = span->low;
        bins->width = size / (double)wanted;
        bins->count = wanted;
        return bins->width > 0;
    }
    bins->width = wanted
                      ? (size + unit) / (double)wanted
                      : pla_round_step(size / fmin(MOST_CHOSEN_BINS, 2 * sqrt((double)count) + 4));
    /* Counts often favour odd or even values, and bins of five would alternate between them. */
    if (unit > 0 && !wanted && bins->width == 5)
        bins->width = 4;
    if (unit > 0)
        bins->width = ceil(bins->width / unit) * unit;
    /* A bin of one value is centred on it. Other bins have round edges, unless counted out. */
    bins->first = wanted || bins->width == unit
                      ? axis->low - unit / 2
                      : floor(axis->low / bins->width + 1e-9) * bins->width;
    bins->count = 1 + (size_t)fmax(0, fmin((axis->high - bins->first) / bins->width + 1e-9,
                                           PLA_MOST_BINS - 1));
    return true;
}

/* Euclid's greatest common divisor. */
static double common_unit(double a, double b)
{
    while (b > 0) {
        const double rest = fmod(a, b);
        a = b;
        b = rest;
    }
    return a;
}

static bool fill_bins(struct bins *bins, struct pla_chart *chart)
{
    struct pla_axis *const axis = &chart->figure.x;
    const struct pla_matrix *const numbers = &chart->numbers;
    size_t shown = 0;
    double unit = 0;
    axis->whole = !axis->log;
    for (size_t i = 0; i < numbers->count; i++) {
        const double value = pla_axis_place(axis, numbers->values[i]);
        if (!pla_axis_shows(axis, value))
            continue;
        pla_axis_include(axis, value);
        axis->whole &= value == floor(value);
        if (axis->whole && unit != 1)
            unit = common_unit(fabs(value - numbers->values[0]), unit);
        shown++;
    }
    pla_note_unshown(chart, shown, numbers->count);
    if (!choose_bins(bins, axis, axis->whole ? fmax(unit, 1) : 0, shown, chart->bins))
        return false;
    for (size_t i = 0; i < numbers->count; i++) {
        const double value = pla_axis_place(axis, numbers->values[i]);
        const double bin =
            fmin((value - bins->first) / bins->width + 1e-9, (double)bins->count - 1);
        bins->sizes[pla_group_of(chart, i)][(size_t)fmax(0, bin)] += pla_axis_shows(axis, value);
    }
    pla_axis_include(axis, bins->first);
    pla_axis_include(axis, bins->first + (double)bins->count * bins->width);
    return pla_axis_pad(axis, bins->count < 3 ? 1 : 0.03);
}

static void put_text_bars(struct pla_text *text, const struct pla_chart *chart,
                          const struct bins *bins)
{
    const struct pla_figure *const figure = &chart->figure;
    struct pla_screen screen = {};
    struct pla_text legend = {};
    for (size_t group = 0; group < pla_group_count(chart); group++) {
        const char symbol = (char)(chart->groups ? pla_symbol_of(group) : '#');
        for (size_t column = 0; column < PLA_SCREEN_COLUMNS; column++) {
            const double value =
                pla_axis_value(&figure->x, ((double)column + 0.5) / PLA_SCREEN_COLUMNS);
            const double bin = floor((value - bins->first) / bins->width);
            if (bin < 0 || bin >= (double)bins->count || bins->sizes[group][(size_t)bin] == 0)
                continue;
            const double top = pla_axis_place(&figure->y, bins->sizes[group][(size_t)bin]);
            for (size_t row = 0; row <= pla_cell_along(&figure->y, top, PLA_SCREEN_ROWS); row++)
                screen.cells[row][column] = (char)(screen.cells[row][column] ? '#' : symbol);
        }
        if (chart->groups)
            pla_put_text_key(&legend, symbol, chart->group_names.items[group]);
    }
    if (chart->groups)
        pla_put_text_key(&legend, '#', "several");
    pla_put_screen(text, &screen, figure, pla_text_span(&legend));
    free(legend.bytes);
}

static void put_svg_bars(struct pla_text *text, const struct pla_chart *chart,
                         const struct bins *bins)
{
    const struct pla_figure *const figure = &chart->figure;
    struct pla_svg svg = {.text = text, .figure = figure};
    pla_svg_begin(&svg);
    for (size_t group = 0; group < pla_group_count(chart); group++) {
        const struct pla_point key = chart->groups
                                         ? pla_svg_legend(&svg, chart->group_names.items[group])
                                         : (struct pla_point){};
        pla_put_format(text, "<g fill=\"%s\" stroke=\"%s\"%s>\n", pla_colour_of(group),
                       bins->count > 150 ? "none" : "white",
                       chart->groups ? " opacity=\"0.6\"" : "");
        for (size_t bin = 0; bin < bins->count; bin++) {
            const double from = bins->first + (double)bin * bins->width,
                         size = bins->sizes[group][bin];
            const struct pla_point top =
                pla_pixel_of(figure, (struct pla_point){from, pla_axis_place(&figure->y, size)});
            const struct pla_point foot =
                pla_pixel_of(figure, (struct pla_point){from + bins->width, figure->y.low});
            /* Even one value among a million is to be seen. */
            const double height = fmax(foot.y - top.y, 2.5);
            if (size > 0)
                pla_put_format(text,
                               "<rect class=\"bar\" x=\"%.2f\" y=\"%.2f\" width=\"%.2f\" "
                               "height=\"%.2f\"%s><title>%.0f</title></rect>\n",
                               top.x, foot.y - height, foot.x - top.x, height, pla_svg_clip(&svg),
                               size);
        }
        if (chart->groups)
            pla_put_format(text, "<path d=\"M%.0f %.0fh20v16h-20z\"/>\n", key.x - 10, key.y - 8);
        pla_put_string(text, "</g>\n");
    }
    pla_svg_end(&svg);
}

bool pla_draw_histogram(struct pla_text *text, struct pla_chart *chart)
{
    static struct bins bins;
    struct pla_figure *const figure = &chart->figure;
    if (pla_group_count(chart) > PLA_COLOURS)
        pla_die("--by has %zu values, and a histogram can show %d", pla_group_count(chart),
                PLA_COLOURS);
    pla_axis_open(&figure->x, chart->names.count ? chart->names.items[0] : "value");
    pla_axis_open(&figure->y, "count");
    figure->y.whole = true;
    if (!fill_bins(&bins, chart))
        return false;
    double tallest = 0;
    for (size_t group = 0; group < pla_group_count(chart); group++)
        tallest = fmax(tallest, pla_greatest(bins.sizes[group], bins.count));
    pla_axis_include(&figure->y, pla_axis_place(&figure->y, figure->y.log ? 0.5 : 0));
    pla_axis_include(&figure->y,
                     pla_axis_place(&figure->y, tallest * (figure->y.log ? 1.5 : 1.05)));
    if (!pla_axis_shows(&figure->y, pla_axis_place(&figure->y, tallest)))
        pla_put_format(&figure->notes, "Off the scale: the tallest bar, of %.0f.\n", tallest);
    for (size_t group = 0; group < pla_group_count(chart); group++)
        note_summary(chart, group);
    (chart->as_text ? put_text_bars : put_svg_bars)(text, chart, &bins);
    return true;
}
