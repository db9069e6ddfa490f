/* plagen: make up labelled rows. */
#include "files.h"
#include "filter/filter.h"
#include "gen/gen.h"
#include "messages.h"

enum { VALUES_PER_JOB = 1 << 15 };

static struct pla_recipe recipe = {.rows = 100, .features = 2, .seed = 1, .gap = 5};
static struct pla_output target_file = {.kind = "a model of one line"};
static const char *model_path;
static struct pla_names blob_options;

static const struct pla_option options[] = {
    {'n', "rows", "N", PLA_COUNTING, &recipe.rows, "how many rows (100)"},
    {'d', "features", "D", PLA_COUNTING, &recipe.features,
     "how many features, each from -1 to 1 (2)"},
    {0, "shape", "plane|circle|xor|chord|semicircles", PLA_CHOICE, &recipe.shape,
     "the true boundary (plane)"},
    {0, "gap", "G", PLA_REAL, &recipe.gap, "between the semicircles (5)"},
    {0, "from", "MODEL", PLA_STRING, &model_path, "label fresh rows with a stored target instead"},
    {0, "margin", "G", PLA_NON_NEGATIVE, &recipe.margin, "keep rows at least this far from it (0)"},
    {0, "noise", "P", PLA_SHARE, &recipe.noise, "the chance that a label is wrong (0)"},
    {0, "target", "FILE", PLA_OUTPUT_FILE, &target_file, "write the true model"},
    {0, "blob", "LABEL:COUNT:MEAN,...:SD,...", PLA_STRINGS, &blob_options,
     "a Gaussian cloud instead; give one for each"},
    {'s', "seed", "N", PLA_WHOLE, &recipe.seed, "seed for all that is random (1)"},
    {},
};

static const struct pla_tool tool = {
    .name = "plagen",
    .operands = "",
    .purpose = "Make up labelled rows.",
    .example = "plagen -n 50 --margin 0.1 | plaaug | platrain -v",
    .writes = PLA_WRITES_ROWS,
    .options = {options},
};

static pla_row_maker *make_row;
static uint64_t rows_per_job;

/* Aligned so that workers do not share a cache line. */
static struct worker {
    alignas(128) struct pla_text text;
    bool failed;
} workers[PLA_MOST_THREADS];

static void make_rows(void *, size_t job, size_t which)
{
    struct worker *const worker = &workers[which];
    const uint64_t first = job * rows_per_job, count = PLA_MIN(rows_per_job, recipe.rows - first);
    worker->text.size = 0;
    for (uint64_t i = first; i < first + count && !worker->failed; i++)
        worker->failed = !make_row(&recipe, i, which, &worker->text);
}

static void write_rows(void *, size_t, size_t which)
{
    pla_write(&pla_stdout, pla_text_span(&workers[which].text));
    if (workers[which].failed)
        pla_die(make_row == pla_make_from_target ? PLA_NO_ROOM
                                                 : "overflow: a result is too large for a double");
}

static void check_options(void)
{
    static const char *const not_with_blobs[] = {"rows",   "features", "shape",
                                                 "margin", "target",   "from"};
    const bool is_semicircles = recipe.shape == PLA_SEMICIRCLES;
    for (size_t k = 0; k < PLA_COUNT(not_with_blobs); k++)
        pla_conflict("blob", not_with_blobs[k]);
    pla_conflict("from", "shape");
    pla_conflict("from", "target");
    if (target_file.name && strcmp(target_file.name, "-") == 0)
        pla_usage_error("--target needs a file, since the rows go to standard output");
    if (recipe.features > PLA_MOST_FEATURES)
        pla_usage_error("--features is over the limit of %d a row", PLA_MOST_FEATURES);
    if (recipe.shape == PLA_XOR && recipe.features < 2)
        pla_usage_error("--shape xor needs at least two features");
    if ((is_semicircles || recipe.shape == PLA_CHORD) && recipe.features != 2)
        pla_usage_error("this --shape needs exactly two features");
    if (pla_given(is_semicircles ? "margin" : "gap"))
        pla_usage_error("--shape semicircles takes --gap, and the other shapes --margin");
    if (is_semicircles && recipe.gap < 0 && target_file.name)
        pla_usage_error(
            "no line separates semicircles that overlap, so --target needs a --gap from 0 up");
}

int main(int argc, char **argv)
{
    const struct pla_operands operands = pla_parse_options(&tool, argc, argv);
    if (operands.count)
        pla_usage_error("it reads no files, so \"%s\" has no meaning",
                        PLA_SHOW_STRING(operands.items[0]));
    check_options();
    if (blob_options.count)
        pla_parse_blobs(&recipe, &blob_options);
    else if (model_path)
        pla_read_target(&recipe, model_path);
    else
        pla_draw_target(&recipe, pla_create(&target_file));
    make_row = blob_options.count                ? pla_make_from_blobs
               : recipe.shape == PLA_SEMICIRCLES ? pla_make_semicircle
                                                 : pla_make_from_target;
    rows_per_job = VALUES_PER_JOB / (recipe.features + 1) + 1;
    pla_parallel((recipe.rows - 1) / rows_per_job + 1, make_rows, write_rows, nullptr);
    pla_exit(0);
}
