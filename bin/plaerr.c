/* plaerr: measure how many rows each model gets wrong. */
#include "command/source.h"
#include "learn/report.h"

static bool as_count, as_report, as_rows;

static const struct pla_option options[] = {
    {'c', "count", NULL, PLA_FLAG, &as_count, "write the number of wrong rows, not their share"},
    {0, "report", NULL, PLA_FLAG, &as_report,
     "write the confusion matrix, precision, recall, F1, AUC"},
    {0, "wrong", NULL, PLA_FLAG, &as_rows, "write the wrong rows themselves"},
    {0},
};

static const struct pla_tool tool = {
    .name = "plaerr",
    .operands = "model [file ...]",
    .purpose = "Write the share of rows that each model in the file gets wrong.",
    .example = "plaaug test.csv | plaerr w",
    .options = {options, pla_row_options},
};

static struct pla_scoring scoring;
static const struct pla_reader *const reader = &scoring.reader;

static void write_errors(void)
{
    static double *totals;
    totals = pla_allocate(pla_padded(scoring.models.weights.count), sizeof *totals);
    while (pla_next_to_score(&scoring))
        if (!pla_add_errors(&scoring.scorer, &reader->block, NULL, 0, reader->block.count, totals))
            pla_die_of_score(&scoring);
    if (!reader->total)
        pla_die_of_no_rows(reader);
    for (size_t model = 0; model < scoring.models.count; model++) {
        pla_put_number(&pla_stdout->text, totals[model] / (as_count ? 1 : (double)reader->total));
        pla_put_char(&pla_stdout->text, '\n');
    }
}

static void write_wrong_rows(void)
{
    pla_stdout->is_stream = true;
    while (pla_next_to_score(&scoring)) {
        for (size_t i = 0; i < reader->block.count; i++) {
            if (pla_winner(pla_scores_at(&scoring, i), scoring.scorer.classes) !=
                reader->block.classes[i]) {
                pla_put(&pla_stdout->text, reader->notes[i].row);
                pla_put_char(&pla_stdout->text, '\n');
            }
        }
        pla_flush(pla_stdout);
    }
}

static void write_report(void)
{
    static struct pla_report report;
    pla_report_open(&report, scoring.models.form.labels.names.count);
    while (pla_next_to_score(&scoring))
        for (size_t i = 0; i < reader->block.count; i++)
            pla_report_add(&report, pla_scores_at(&scoring, i), reader->block.classes[i]);
    if (!reader->total)
        pla_die_of_no_rows(reader);
    pla_put_report(&pla_stdout->text, &report, &scoring.models.form.labels.names);
}

int main(int argc, char **argv)
{
    const struct pla_operands operands = pla_parse_options(&tool, argc, argv);
    pla_conflict("count", "report");
    pla_conflict("count", "wrong");
    pla_conflict("report", "wrong");
    pla_open_scoring(&scoring, operands, PLA_CLASSES);
    if (as_report || as_rows)
        pla_require_one_model(&scoring.models, operands.items[0]);
    if (as_report)
        write_report();
    else if (as_rows)
        write_wrong_rows();
    else
        write_errors();
    pla_exit(0);
}
