/* plaplot: draw rows and models, or a column of numbers. */
#include "command/source.h"
#include "command/through.h"
#include "draw/charts.h"

enum { MOST_CURVES = 16 };

static const char *model_path, *through, *title;
static uint64_t step = PLA_EVERY_STEP;
static bool as_text, histogram, curve;

static const struct pla_option options[] = {
    {'w', "weights", "MODEL", PLA_STRING, &model_path,
     "add the boundary; a trace makes an animation"},
    {0, "step", "N", PLA_WHOLE, &step, "only the frame after N updates"},
    {0, "through", "COMMAND", PLA_STRING, &through, "the filters between these rows and the model"},
    {0, "histogram", NULL, PLA_FLAG, &histogram, "count the values in a column of numbers"},
    {0, "curve", NULL, PLA_FLAG, &curve, "join up the values in each column of numbers"},
    {0, "text", NULL, PLA_FLAG, &as_text, "draw with characters, not as SVG"},
    {0, "title", "TEXT", PLA_STRING, &title, "a heading for the picture"},
    {0},
};

static const struct pla_tool tool = {
    .name = "plaplot",
    .operands = "[file ...]",
    .purpose = "Draw the rows by class, and a model's boundary among them.",
    .example = "plaplot -w w data > picture.svg",
    .options = {options, pla_row_options},
};

static struct pla_reader reader;

static void draw_chart(struct pla_request request)
{
    request.labelling = PLA_UNLABELLED;
    pla_load_rows(&reader, request, NULL);
    if (reader.form.sparse || reader.form.width > (histogram ? 1 : MOST_CURVES))
        pla_die("%s: the rows %s; choose a column with -l", PLA_SHOW_STRING(reader.file),
                reader.form.sparse ? "are sparse, not a column of numbers"
                                   : "have too many columns");
    const struct pla_chart chart = {&reader.kept, &reader.form.names, title, as_text};
    if (!(histogram ? pla_draw_histogram : pla_draw_curves)(&pla_stdout->text, &chart))
        pla_die("overflow: the values are too large to draw");
}

static void draw_scene(struct pla_request request)
{
    static struct pla_models models;
    static struct pla_scene scene;
    struct pla_fault fault;
    request.multiclass = true;
    if (model_path) {
        pla_load_models(&models, model_path);
        request.labels = through ? &models.form.labels : NULL;
        request.model = through ? NULL : &models.form;
        request.learning = request.add_bias = !through;
        if (as_text && !pla_given("step"))
            step = models.count - 1;
    }
    request.one_label = true;
    pla_load_rows(&reader, request, NULL);
    if (!reader.total || !reader.form.width)
        pla_die_of_no_rows(&reader);
    scene = (struct pla_scene){.figure.title = title,
                               .rows = &reader.kept,
                               .form = &reader.form,
                               .models = model_path ? &models : NULL,
                               .curved = through != NULL};
    if (!pla_compose_scene(&scene, step, &fault))
        pla_die("%s", fault.message);
    if (through)
        pla_score_through(&scene, through, reader.label_name);
    (as_text ? pla_draw_scene_as_text : pla_draw_scene)(&pla_stdout->text, &scene);
}

int main(int argc, char **argv)
{
    const struct pla_request request = pla_request_for(pla_parse_options(&tool, argc, argv));
    pla_requires("step", "weights");
    pla_requires("through", "weights");
    pla_conflict("histogram", "curve");
    pla_conflict("histogram", "weights");
    pla_conflict("curve", "weights");
    if (through && strstr(through, "plascale") && strstr(through, "--save"))
        pla_misuse("in --through, plascale --save would replace the scaling with one of the grid; "
                   "use --restore");
    (histogram || curve ? draw_chart : draw_scene)(request);
    pla_exit(0);
}
