/* plamargin: write the widest-margin model, or rows that no plane separates. */
#include <math.h>

#include "command/source.h"
#include "geometry/margin.h"
#include "rows/writer.h"

#define BUDGET (40 * PLA_WORK_PER_SECOND)

static const char *stats_path, *label_list;
static bool verbose;

static const struct pla_option options[] = {
    {'L', "labels", "A,B", PLA_STRING, &label_list,
     "the labels, negative first (those found, sorted)"},
    {0, "stats", "FILE", PLA_OUTPUT_FILE, &stats_path, "write a table: margin radius bound"},
    {'v', "verbose", NULL, PLA_FLAG, &verbose, "say the same in words, on standard error"},
    {0},
};

static const struct pla_tool tool = {
    .name = "plamargin",
    .operands = "[file ...]",
    .purpose = "Write the widest-margin model, or some rows that no plane separates.",
    .example = "plaaug data | plamargin -v > w",
    .options = {options, pla_row_options},
};

static struct pla_reader reader;
static struct pla_margin found;

/* Each row as it was written. */
static struct pla_text written;
static size_t *row_ends, row_ends_room;

static void remember_rows(const struct pla_reader *from)
{
    PLA_RESERVE(row_ends, row_ends_room, from->total);
    for (size_t i = 0; i < from->block.count; i++) {
        pla_put(&written, from->notes[i].row);
        pla_put_char(&written, '\n');
        row_ends[from->total - from->block.count + i] = written.size;
    }
}

static _Noreturn void refute(void)
{
    for (size_t k = 0; k < found.witness_count; k++) {
        const size_t i = found.witnesses[k], start = i ? row_ends[i - 1] : 0;
        pla_put(&pla_stdout->text, (struct pla_span){written.bytes + start, row_ends[i] - start});
    }
    pla_flush(pla_stdout);
    pla_say("not separable: no plane separates the %zu row%s written; plapocket finds one with few "
            "errors%s",
            found.witness_count, found.witness_count == 1 ? "" : "s",
            reader.form.biased ? "" : "; the rows have no bias column, which plaaug adds");
    pla_exit(PLA_EXIT_NO);
}

static void write_stats(void)
{
    struct pla_output *const stats = pla_create(stats_path);
    const double figures[] = {found.margin, found.radius, found.bound};
    pla_put_string(&stats->text, "margin\tradius\tbound\n");
    for (size_t k = 0; k < PLA_COUNT(figures) && found.verdict == PLA_SEPARABLE; k++) {
        if (!isfinite(figures[k]))
            pla_die(
                "overflow: the bound is too large for a double; rescale the rows with plascale");
        pla_put_number(&stats->text, figures[k]);
        pla_put_char(&stats->text, k + 1 < PLA_COUNT(figures) ? '\t' : '\n');
    }
    pla_flush(stats);
}

int main(int argc, char **argv)
{
    static struct pla_labels labels;
    struct pla_request request = pla_request_for(pla_parse_options(&tool, argc, argv));
    request.labels = pla_labels_option(&labels, label_list);
    if (labels.names.count > 2)
        pla_misuse("--labels takes two labels here");
    pla_load_rows(&reader, request, remember_rows);

    pla_find_margin(&found, &reader.kept, NULL, reader.kept.count, BUDGET);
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
    if (stats_path)
        write_stats();
    if (found.verdict == PLA_INSEPARABLE)
        refute();
    (void)pla_put_model(&pla_stdout->text, &reader.form, &(struct pla_bank){found.weights, 1, 1});
    if (verbose)
        pla_say("separable with margin %.9g and radius %.9g; PLA's bound is %.9g updates",
                found.margin, found.radius, found.bound);
    pla_exit(0);
}
