/* plaplot: draw rows and models, or a column of numbers. */
#include "plot/charts.h"
#include "plot/scene.h"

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

static struct pla_dataset data;

/* -l picks one column to draw. */
static void choose_numbers(struct pla_reader *reader)
{
    if (reader->schema.sparse)
        PLA_DIE_HERE(reader, "the rows are sparse, not columns of numbers");
    if (reader->selection.label)
        memset(reader->columns.roles, PLA_EXCLUDED, reader->columns.count);
    pla_make_label_a_feature(reader);
    if (reader->columns.features > (histogram ? 1 : MOST_CURVES))
        PLA_DIE_HERE(reader, "the rows have too many columns; choose a column with -l");
}

static void store_numbers(struct pla_reader *reader, struct pla_block *block)
{
    (void)reader;
    pla_store_rows(&data.store, &block->matrix);
}

static void draw_chart(void)
{
    data.reader.begin = choose_numbers;
    data.reader.deliver = store_numbers;
    pla_read(&data.reader);
    if (!data.reader.total)
        pla_die_of_no_rows(&data.reader);
    const struct pla_chart chart = {&data.store.rows, &data.reader.schema.names, title, as_text};
    if (!(histogram ? pla_draw_histogram : pla_draw_curves)(&pla_stdout.text, &chart))
        pla_die("overflow: the values are too large to draw");
}

static void draw_scene(void)
{
    static struct pla_models models;
    static struct pla_scene scene;
    if (model_path) {
        pla_read_models(&models, model_path);
        pla_give_labels(&data, &models.schema.labels, "the model's");
        if (as_text && !pla_given("step"))
            step = models.count - 1;
    }
    pla_load_for_picture(&data, model_path && !through ? &models.schema : NULL);
    scene = (struct pla_scene){.figure.title = title,
                               .rows = &data.rows,
                               .schema = &data.reader.schema,
                               .models = model_path ? &models : NULL,
                               .curved = through != NULL};
    pla_compose_scene(&scene, step);
    if (through)
        pla_score_through(&scene, through, data.reader.label_name);
    (as_text ? pla_draw_scene_as_text : pla_draw_scene)(&pla_stdout.text, &scene);
}

int main(int argc, char **argv)
{
    data.reader = pla_reader_for(pla_parse_options(&tool, argc, argv));
    pla_requires("step", "weights");
    pla_requires("through", "weights");
    pla_conflict("histogram", "curve");
    pla_conflict("histogram", "weights");
    pla_conflict("curve", "weights");
    (histogram || curve ? draw_chart : draw_scene)();
    pla_exit(0);
}
