/* plamargin: write the widest-margin model, or rows that no plane separates. */
#include <math.h>

#include "data/dataset.h"
#include "files.h"
#include "margin/margin.h"
#include "model.h"
#include "reader.h"

static constexpr double BUDGET = 40 * PLA_WORK_PER_SECOND;

static struct pla_output stats = PLA_STATS_FILE;
static struct pla_output support = {.kind = "a list of support rows",
                                    .signatures = "# rows: support"};
static const char *label_list;
static bool free_bias, verbose;

static const struct pla_option options[] = {
    {0, "free-bias", nullptr, PLA_FLAG, &free_bias,
     "the support vector machine's plane: the bias costs nothing"},
    {0, "support", "FILE", PLA_OUTPUT_FILE, &support, "write the rows that lie on the margin"},
    {'L', "labels", "A,B", PLA_STRING, &label_list,
     "the labels, negative first (those found, sorted)"},
    {0, "stats", "FILE", PLA_OUTPUT_FILE, &stats, "write a table: margin radius bound"},
    {'v', "verbose", nullptr, PLA_FLAG, &verbose, "say the same in words, on standard error"},
    {},
};

static const struct pla_tool tool = {
    .name = "plamargin",
    .operands = "[file ...]",
    .purpose = "Write the widest-margin model, or some rows that no plane separates.",
    .example = "plaaug data | plamargin -v > w",
    .writes = PLA_WRITES_MODEL,
    .options = {options, pla_row_options},
};

static struct pla_dataset data;
static struct pla_examples examples; /* the rows whose weight is not 0 */
static struct pla_separation found;

/* Each row as it was written. */
static struct pla_text written;
static size_t *row_ends, row_ends_room;

static void remember_rows(struct pla_dataset *loaded, struct pla_block *block)
{
    PLA_RESERVE(row_ends, row_ends_room, loaded->rows.count);
    for (size_t i = 0; i < block->matrix.count; i++) {
        pla_put(&written, pla_row_text(&loaded->reader, block, i));
        pla_put_char(&written, '\n');
        row_ends[loaded->reader.total + i] = written.size;
    }
}

static void put_written_row(struct pla_text *text, size_t i)
{
    const size_t start = i ? row_ends[i - 1] : 0;
    pla_put(text, (struct pla_span){written.bytes + start, row_ends[i] - start});
}

/* The margin has been checked to a millionth, so rows count as on it within that. */
static void write_support(void)
{
    struct pla_output *const output = pla_create(&support);
    pla_put_string(&output->text, "# rows: support\n");
    for (size_t k = 0; k < examples.count && found.verdict == PLA_SEPARABLE; k++) {
        const size_t i = examples.subset[k];
        if (pla_sign_at(&data.rows, i) * pla_score_at(&data.rows, i, found.weights) <=
            found.margin * (1 + 1e-6))
            put_written_row(&output->text, i);
    }
    pla_flush(output);
}

static void list_examples(void)
{
    uint32_t *const list = pla_allocate(data.rows.count, sizeof *list);
    examples = (struct pla_examples){.rows = &data.rows, .subset = list};
    for (uint32_t i = 0; i < data.rows.count; i++)
        if (!data.weights.values || data.weights.values[i] > 0)
            list[examples.count++] = i;
    if (!examples.count)
        pla_die("every row has the weight 0, so there is nothing to separate");
}

static size_t free_column(void)
{
    const struct pla_schema *const schema = &data.reader.schema;
    size_t positives = 0;
    for (size_t k = 0; k < examples.count; k++)
        positives += data.rows.classes[examples.subset[k]];
    if (!schema->biased)
        pla_die("--free-bias needs a bias column; pass the rows through plaaug first");
    if (!positives || positives == examples.count)
        pla_die("--free-bias needs rows of both classes, or the margin has no limit");
    return schema->sparse ? pla_column_of(&schema->indexes, 0) : 0;
}

[[noreturn]] static void refute(void)
{
    /* The reader of models refuses this comment. */
    pla_put_string(&pla_stdout.text, "# rows: inseparable\n");
    for (size_t k = 0; k < found.witness_count; k++)
        put_written_row(&pla_stdout.text, found.witnesses[k]);
    pla_flush(&pla_stdout);
    pla_say(
        "not separable: no plane separates the %zu row%s written%s; plapocket finds one with few "
        "errors%s",
        found.witness_count, found.witness_count == 1 ? "" : "s",
        found.within_rounding ? ", but for rounding in a column that depends on others" : "",
        data.reader.schema.biased ? "" : "; the rows have no bias column, which plaaug adds");
    pla_exit(PLA_EXIT_NO);
}

static void write_stats(void)
{
    struct pla_output *const output = pla_create(&stats);
    const double figures[] = {found.margin, found.radius, found.bound};
    pla_put_string(&output->text, "margin\tradius\tbound\n");
    for (size_t k = 0; k < PLA_COUNT(figures) && found.verdict == PLA_SEPARABLE; k++) {
        if (!isfinite(figures[k]))
            pla_die(
                "overflow: the bound is too large for a double; rescale the rows with plascale");
        pla_put_number(&output->text, figures[k]);
        pla_put_char(&output->text, k + 1 < PLA_COUNT(figures) ? '\t' : '\n');
    }
    pla_flush(output);
}

int main(int argc, char **argv)
{
    static struct pla_names labels;
    data.reader = pla_reader_for(pla_parse_options(&tool, argc, argv));
    if (label_list) {
        pla_labels_option(&labels, label_list);
        pla_give_labels(&data, &labels, "--labels");
    }
    if (labels.count > 2)
        pla_usage_error("--labels takes two labels here");
    data.each_block = remember_rows;
    pla_load(&data);

    list_examples();
    pla_find_margin(&found, &examples, free_bias ? free_column() : PLA_NONE, BUDGET);
    if (found.verdict != PLA_INSEPARABLE && !found.widest)
        pla_die(
            "undecided: %s %s; %s",
            found.out_of_work ? "the work budget ran out before settling"
                              : "double precision cannot settle",
            found.verdict == PLA_SEPARABLE ? "which plane is widest, though the rows are separable"
                                           : "whether the rows are separable",
            found.out_of_work
                ? "try fewer rows or columns, or see whether platrain converges"
                : "rescale them with plascale, and leave out columns that nearly repeat others");
    if (stats.name)
        write_stats();
    if (support.name)
        write_support();
    if (found.verdict == PLA_INSEPARABLE)
        refute();
    const struct pla_weights plane = pla_weights_at(found.weights, 1);
    pla_write_model(&data.reader.schema, &plane);
    if (verbose)
        pla_say("separable with margin %.9g and radius %.9g; PLA's bound is %.9g updates",
                found.margin, found.radius, found.bound);
    pla_exit(0);
}
