/* plaplot: draw rows and models, or columns of numbers. */
#include "plot/charts.h"
#include "plot/scene.h"
#include "reader.h"

enum { MOST_COLUMNS = 16 };

static struct pla_figure figure;
static struct pla_names model_paths, log_axes;
static const char *through, *against, *by, *x_range, *y_range;
static uint64_t step = PLA_EVERY_STEP, bins;
static bool as_text, as_vectors, with_margin, histogram, curve;

static const struct pla_option options[] = {
    {'w', "weights", "MODEL", PLA_STRINGS, &model_paths,
     "add a boundary; a trace, given last, makes an animation"},
    {0, "step", "N", PLA_WHOLE, &step, "only the frame after N updates"},
    {0, "vectors", nullptr, PLA_FLAG, &as_vectors, "draw each update as a sum of vectors"},
    {0, "margin", nullptr, PLA_FLAG, &with_margin, "draw the band out to the nearest rows"},
    {0, "through", "COMMAND", PLA_STRING, &through, "the filters between these rows and the model"},
    {0, "histogram", nullptr, PLA_FLAG, &histogram, "count the values in a column of numbers"},
    {0, "bins", "N", PLA_COUNTING, &bins, "how many bars it has (chosen)"},
    {0, "curve", nullptr, PLA_FLAG, &curve, "join up the values in each column of numbers"},
    {0, "against", "COL", PLA_STRING, &against, "the column that is x (the step)"},
    {0, "by", "COL", PLA_STRING, &by, "a curve or histogram for each value of this column"},
    {0, "log", "x|y", PLA_STRINGS, &log_axes, "make that axis logarithmic"},
    {0, "xrange", "A,B", PLA_STRING, &x_range, "the ends of the x axis (those of the data)"},
    {0, "yrange", "A,B", PLA_STRING, &y_range, "the ends of the y axis"},
    {0, "text", nullptr, PLA_FLAG, &as_text, "draw with characters, not as SVG"},
    {0, "title", "TEXT", PLA_STRING, &figure.title, "a heading for the picture"},
    {0, "xlabel", "TEXT", PLA_STRING, &figure.x.name, "the name of the x axis"},
    {0, "ylabel", "TEXT", PLA_STRING, &figure.y.name, "the name of the y axis"},
    {},
};

static const struct pla_tool tool = {
    .name = "plaplot",
    .operands = "[file ...]",
    .purpose = "Draw the rows by class, and a model's boundary among them.",
    .example = "plaplot -w w data > picture.svg",
    .options = {options, pla_row_options},
};

static struct pla_dataset data;

static void fix_axis(struct pla_axis *axis, const char *option, const char *range)
{
    if (!range)
        return;
    const size_t comma = strcspn(range, ",");
    double low = NAN, high = NAN;
    const bool are_numbers = range[comma] &&
                             pla_parse_number((struct pla_span){range, comma}, '.', &low) &&
                             pla_parse_number(pla_span_of(range + comma + 1), '.', &high);
    axis->low = pla_axis_place(axis, low);
    axis->high = pla_axis_place(axis, high);
    axis->is_fixed = true;
    const double span = axis->high - axis->low;
    if (!are_numbers || !(span > 1e-12 * fabs(axis->high) && span > 1e-290 && span < 1e300))
        pla_usage_error("--%s takes two rising numbers%s, as in 1,5, not \"%s\"", option,
                        axis->log ? " above 0" : "", PLA_SHOW_STRING(range));
}

static void draw_chart(void)
{
    static struct pla_chart chart;
    if (bins > PLA_MOST_BINS)
        pla_usage_error("--bins is over the limit of %d", PLA_MOST_BINS);
    for (size_t i = 0; i < log_axes.count; i++) {
        if (!pla_among(pla_span_of(log_axes.items[i]), "x y"))
            pla_usage_error("--log takes x or y, not \"%s\"; give it twice for both",
                            PLA_SHOW_STRING(log_axes.items[i]));
        (pla_among(pla_span_of(log_axes.items[i]), "x") ? &figure.x : &figure.y)->log = true;
    }
    fix_axis(&figure.x, "xrange", x_range);
    fix_axis(&figure.y, "yrange", y_range);
    chart = (struct pla_chart){.figure = figure, .bins = bins, .as_text = as_text};
    pla_read_chart(&chart, &data.reader, against, by, histogram ? 1 : MOST_COLUMNS);
    if (!(histogram ? pla_draw_histogram : pla_draw_curves)(&pla_stdout.text, &chart))
        pla_die("overflow: the values are too large to draw");
}

/* The last file's models come first, and then one from each of the others. */
static size_t read_models(struct pla_models *models)
{
    pla_read_models(models, model_paths.items[model_paths.count - 1]);
    const size_t count = models->count;
    models->self_stating = models->are_only_drawn = true;
    for (size_t k = 0; k + 1 < model_paths.count; k++) {
        pla_read_models(models, model_paths.items[k]);
        if (models->count != count + k + 1)
            pla_die("%s: the file holds several models, which only that of the last -w may",
                    PLA_SHOW_STRING(model_paths.items[k]));
    }
    return count;
}

static void draw_scene(void)
{
    static struct pla_models models;
    static struct pla_scene scene;
    if (by || log_axes.count)
        pla_usage_error("--%s needs --curve or --histogram", by ? "by" : "log");
    if (model_paths.count > PLA_MOST_BOUNDARIES)
        pla_usage_error("-w can be given at most %d times", PLA_MOST_BOUNDARIES);
    fix_axis(&figure.x, "xrange", x_range);
    fix_axis(&figure.y, "yrange", y_range);
    const size_t count = model_paths.count ? read_models(&models) : 0;
    if (with_margin && models.vectors > 1)
        pla_die("--margin is for two classes, and the model has %zu", models.vectors);
    if (count)
        pla_give_labels(&data, &models.schema.labels, "the model's");
    if (count && as_text && !pla_given("step"))
        step = count - 1;
    pla_load_for_picture(&data, count && !through ? &models.schema : nullptr);
    scene = (struct pla_scene){.figure = figure,
                               .rows = &data.rows,
                               .row_weights = data.weights.values,
                               .schema = &data.reader.schema,
                               .models = count ? &models : nullptr,
                               .model_count = count,
                               .model_paths = &model_paths,
                               .curved = through != nullptr,
                               .as_vectors = as_vectors,
                               .with_margin = with_margin};
    pla_compose_scene(&scene, step);
    if (through)
        pla_score_through(&scene, through, data.reader.label_name);
    else if (count)
        pla_score_directly(&scene);
    (as_text ? pla_draw_scene_as_text : pla_draw_scene)(&pla_stdout.text, &scene);
}

int main(int argc, char **argv)
{
    data.reader = pla_reader_for(pla_parse_options(&tool, argc, argv));
    pla_requires("step", "weights");
    pla_requires("through", "weights");
    pla_requires("vectors", "weights");
    pla_requires("margin", "weights");
    pla_conflict("margin", "through");
    pla_requires("bins", "histogram");
    pla_requires("against", "curve");
    pla_conflict("vectors", "through");
    pla_conflict("vectors", "text");
    pla_conflict("histogram", "curve");
    pla_conflict("histogram", "weights");
    pla_conflict("curve", "weights");
    (histogram || curve ? draw_chart : draw_scene)();
    pla_exit(0);
}
