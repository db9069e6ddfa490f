#include "plot/charts.h"

#include <math.h>
#include <stdlib.h>

#include "data/numeric.h"
#include "plot/screen.h"
#include "plot/svg.h"

enum { MOST_BINS = 48 };

struct bins {
    double first, width;
    size_t count;
    double sizes[MOST_BINS + 4];
};

static void note_summary(struct pla_text *notes, const double *values, size_t count)
{
    struct pla_keyed *sorted = pla_allocate(2 * count, sizeof *sorted);
    double mean = 0;
    for (size_t i = 0; i < count; i++) {
        sorted[i].key = pla_key_of(values[i]);
        mean += values[i] / (double)count;
    }
    pla_sort(sorted, sorted + count, count);
    pla_put_format(notes, "%zu value%s from %.6g to %.6g; mean %.6g, median %.6g\n", count,
                   count == 1 ? "" : "s", pla_value_of(sorted[0].key),
                   pla_value_of(sorted[count - 1].key), mean,
                   pla_value_of(sorted[(count - 1) / 2].key) / 2 +
                       pla_value_of(sorted[count / 2].key) / 2);
    free(sorted);
}

/* Bins have round edges, except that whole numbers in bins of one stand in the middle of theirs. */
static bool fill_bins(struct bins *bins, struct pla_axis *axis, const double *values, size_t count)
{
    axis->whole = true;
    for (size_t i = 0; i < count; i++) {
        pla_axis_include(axis, values[i]);
        axis->whole &= values[i] == floor(values[i]);
    }
    struct pla_axis wide = *axis;
    if (!pla_axis_pad(&wide, 0))
        return false;
    bins->width =
        pla_round_step((wide.high - wide.low) / fmin(MOST_BINS, 2 * sqrt((double)count) + 4));
    if (axis->whole)
        bins->width = fmax(bins->width, 1);
    bins->first = axis->whole && bins->width == 1
                      ? axis->low - 0.5
                      : floor(axis->low / bins->width + 1e-9) * bins->width;
    for (size_t i = 0; i < count; i++) {
        const size_t bin =
            (size_t)fmax(0, fmin((values[i] - bins->first) / bins->width + 1e-9, MOST_BINS + 3));
        bins->sizes[bin]++;
        bins->count = PLA_MAX(bins->count, bin + 1);
    }
    axis->low = bins->first;
    axis->high = bins->first + (double)bins->count * bins->width;
    return pla_axis_pad(axis, bins->count < 3 ? 1 : 0.03);
}

static void put_text_bars(struct pla_text *text, const struct pla_figure *figure,
                          const struct bins *bins)
{
    struct pla_screen screen = {0};
    for (size_t column = 0; column < PLA_SCREEN_COLUMNS; column++) {
        const double value =
            pla_axis_value(&figure->x, ((double)column + 0.5) / PLA_SCREEN_COLUMNS);
        const double bin = floor((value - bins->first) / bins->width);
        const double size = bin >= 0 && bin < (double)bins->count ? bins->sizes[(size_t)bin] : 0;
        for (size_t row = 0; size > 0 && row <= pla_cell_along(&figure->y, size, PLA_SCREEN_ROWS);
             row++)
            screen.cells[row][column] = '#';
    }
    pla_put_screen(text, &screen, figure, pla_span_of(""));
}

static void put_svg_bars(struct pla_text *text, const struct pla_figure *figure,
                         const struct bins *bins)
{
    struct pla_svg svg = {.text = text, .figure = figure};
    pla_svg_begin(&svg);
    pla_put_format(text, "<g fill=\"%s\" stroke=\"white\">\n", pla_colour_of(0));
    for (size_t bin = 0; bin < bins->count; bin++) {
        const double from = bins->first + (double)bin * bins->width, size = bins->sizes[bin];
        const struct pla_point top = pla_pixel_of(figure, (struct pla_point){from, size});
        const struct pla_point foot =
            pla_pixel_of(figure, (struct pla_point){from + bins->width, 0});
        /* Even one value among a million is to be seen. */
        const double height = fmax(foot.y - top.y, 2.5);
        if (size > 0)
            pla_put_format(text,
                           "<rect class=\"bar\" x=\"%.2f\" y=\"%.2f\" width=\"%.2f\" "
                           "height=\"%.2f\"><title>%.0f</title></rect>\n",
                           top.x, foot.y - height, foot.x - top.x, height, size);
    }
    pla_put_string(text, "</g>\n");
    pla_svg_end(&svg);
}

bool pla_draw_histogram(struct pla_text *text, const struct pla_chart *chart)
{
    struct pla_figure figure = {
        .x = PLA_EMPTY_AXIS(chart->names->count ? chart->names->items[0] : "value"),
        .y = {0, 0, "count", true},
        .title = chart->title};
    struct bins bins = {0};
    if (!fill_bins(&bins, &figure.x, chart->numbers->values, chart->numbers->count))
        return false;
    for (size_t bin = 0; bin < bins.count; bin++)
        pla_axis_include(&figure.y, 1.05 * bins.sizes[bin]);
    note_summary(&figure.notes, chart->numbers->values, chart->numbers->count);
    (chart->as_text ? put_text_bars : put_svg_bars)(text, &figure, &bins);
    free(figure.notes.bytes);
    return true;
}

static struct pla_point curve_point(const struct pla_matrix *numbers, size_t i, size_t column)
{
    return (struct pla_point){(double)i, numbers->values[i * numbers->width + column]};
}

/* Each pixel's worth of rows gives its least and its greatest value, so no spike is lost. */
static void put_svg_curve(struct pla_svg *svg, const struct pla_matrix *numbers, size_t column)
{
    const size_t group = (numbers->count - 1) / PLA_AREA_WIDTH + 1;
    pla_put_string(svg->text, "<polyline class=\"curve\" points=\"");
    for (size_t from = 0; from < numbers->count; from += group) {
        size_t least = from, greatest = from;
        for (size_t i = from; i < PLA_MIN(from + group, numbers->count); i++) {
            const double value = curve_point(numbers, i, column).y;
            least = value < curve_point(numbers, least, column).y ? i : least;
            greatest = value >= curve_point(numbers, greatest, column).y ? i : greatest;
        }
        const size_t ends[] = {PLA_MIN(least, greatest), PLA_MAX(least, greatest)};
        for (size_t k = group == 1 && numbers->count > 1; k < 2; k++) {
            const struct pla_point pixel =
                pla_pixel_of(svg->figure, curve_point(numbers, ends[k], column));
            pla_put_format(svg->text, "%.1f,%.1f ", pixel.x, pixel.y);
        }
    }
    pla_put_string(svg->text, "\"/>\n");
}

static const char *curve_name(struct pla_text *spare, const struct pla_chart *chart, size_t column)
{
    spare->size = 0;
    pla_put_format(spare, "column %zu", column + 1);
    return chart->names->count ? chart->names->items[column] : pla_text_string(spare);
}

static void put_svg_curves(struct pla_text *text, const struct pla_figure *figure,
                           const struct pla_chart *chart)
{
    static const char *const dashes[] = {"none", "7 4", "2 4"};
    const struct pla_matrix *const numbers = chart->numbers;
    struct pla_svg svg = {.text = text, .figure = figure};
    struct pla_text name = {0};
    pla_svg_begin(&svg);
    for (size_t column = 0; column < numbers->width; column++) {
        struct pla_point key = {0};
        if (numbers->width > 1)
            key = pla_svg_legend(&svg, curve_name(&name, chart, column));
        pla_put_format(text,
                       "<g fill=\"none\" stroke=\"%s\" stroke-width=\"%s\" stroke-dasharray=\"%s\" "
                       "stroke-linejoin=\"round\" stroke-linecap=\"round\">\n",
                       pla_colour_of(column),
                       numbers->count > 300 ? "1"
                       : numbers->count > 1 ? "2"
                                            : "8",
                       dashes[numbers->count > 300 ? 0 : column % PLA_COUNT(dashes)]);
        put_svg_curve(&svg, numbers, column);
        if (numbers->width > 1)
            pla_put_format(text, "<path d=\"M%.0f %.0fh26\"/>\n", key.x - 13, key.y);
        pla_put_string(text, "</g>\n");
    }
    pla_svg_end(&svg);
    free(name.bytes);
}

static void put_text_curves(struct pla_text *text, const struct pla_figure *figure,
                            const struct pla_chart *chart)
{
    struct pla_screen screen = {0};
    struct pla_text legend = {0}, name = {0};
    for (size_t column = 0; column < chart->numbers->width; column++) {
        for (size_t i = 0; i < chart->numbers->count; i++)
            *pla_screen_at(&screen, figure, curve_point(chart->numbers, i, column)) =
                pla_symbol_of(column);
        if (chart->numbers->width == 1)
            break;
        pla_put_format(&legend, "%c ", pla_symbol_of(column));
        pla_put_harmless(&legend, curve_name(&name, chart, column));
        pla_put_string(&legend, column + 1 < chart->numbers->width ? "   " : "\n");
    }
    pla_put_screen(text, &screen, figure, pla_text_span(&legend));
    free(legend.bytes);
    free(name.bytes);
}

bool pla_draw_curves(struct pla_text *text, const struct pla_chart *chart)
{
    const struct pla_matrix *const numbers = chart->numbers;
    struct pla_figure figure = {
        .x = {0, (double)(numbers->count - 1), "step", true},
        .y = PLA_EMPTY_AXIS(chart->names->count == 1 ? chart->names->items[0] : "value"),
        .title = chart->title};
    for (size_t k = 0; k < pla_matrix_size(numbers); k++)
        pla_axis_include(&figure.y, numbers->values[k]);
    if (figure.y.low > 0 && figure.y.low < figure.y.high / 2)
        figure.y.low = 0;
    if (!pla_axis_pad(&figure.x, 0.02) || !pla_axis_pad(&figure.y, 0.04))
        return false;
    (chart->as_text ? put_text_curves : put_svg_curves)(text, &figure, chart);
    return true;
}
