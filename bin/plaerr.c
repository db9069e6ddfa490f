/* plaerr: measure how many rows each model gets wrong. */
#include "data/dataset.h"
#include "reader.h"
#include "score/score.h"

static bool as_count, as_report, as_roc, as_rows, as_steps;

static const struct pla_option options[] = {
    {'c', "count", nullptr, PLA_FLAG, &as_count, "write the number of wrong rows, not their share"},
    {0, "report", nullptr, PLA_FLAG, &as_report,
     "write the confusion matrix, precision, recall, F1, AUC"},
    {0, "roc", nullptr, PLA_FLAG, &as_roc, "write precision and recall at each threshold"},
    {0, "wrong", nullptr, PLA_FLAG, &as_rows, "write the wrong rows themselves"},
    {0, "steps", nullptr, PLA_FLAG, &as_steps, "for traces, write a table: run step error"},
    {},
};

static struct pla_tool tool = {
    .name = "plaerr",
    .operands = "model [file ...]",
    .purpose = "Write the share of rows that each model in the file gets wrong.",
    .example = "plaaug test.csv | plaerr w",
    .options = {options, pla_row_options},
};

static struct pla_model_reader scoring;
static struct pla_report report;
static double *errors, total_weight;

static void prepare(struct pla_reader *, struct pla_block *block)
{
    pla_prepare_block(&scoring, block);
}

/* Weights are added in the order of the rows, so that rounding does not depend on the blocks. */
static void count_errors(struct pla_reader *reader, struct pla_block *block)
{
    static struct pla_row_weights weights;
    struct pla_scorer *const scorer = &scoring.scorers[block->worker];
    pla_take_weights(&weights, 0, reader, block);
    const struct pla_examples examples = {&block->matrix, nullptr, block->matrix.count,
                                          weights.values};
    total_weight += examples.weights ? 0 : (double)examples.count;
    for (size_t i = 0; examples.weights && i < examples.count; i++)
        total_weight += examples.weights[i];
    if (!pla_add_errors(scorer, &examples, 0, examples.count, errors))
        pla_refuse_overflow(scorer, block);
}

static void put_errors(void)
{
    if (!(total_weight > 0) || isinf(total_weight))
        pla_die("the weights of the rows add up to %s",
                total_weight > 0 ? "more than a double can hold" : "0");
    struct pla_run_counter counter = {};
    for (size_t model = 0; model < scoring.models->count; model++) {
        if (as_steps)
            pla_put_run_and_step(&pla_stdout.text, &counter, scoring.models->steps[model],
                                 as_count ? "errors" : "error");
        pla_put_number(&pla_stdout.text, errors[model] / (as_count ? 1 : total_weight));
        pla_put_char(&pla_stdout.text, '\n');
    }
}

static void put_wrong_rows(struct pla_reader *reader, struct pla_block *block)
{
    struct pla_scorer *const scorer = pla_prepare_block(&scoring, block);
    struct pla_text *const out = &block->output;
    const double *scores;
    for (size_t i = 0; (scores = pla_scores_at(scorer, block, i)); i++) {
        const struct pla_record *const row = &block->rows[i];
        const struct pla_span comment = {block->cells.text + row->comment, row->end - row->comment};
        if (pla_winner(scores, scorer->classes, scorer->weights.last_wins) ==
            block->matrix.classes[i])
            continue;
        pla_put(out, pla_row_text(reader, block, i));
        if (pla_begins(comment, "# @")) {
            pla_put_char(out, ' ');
            pla_put(out, comment);
        }
        pla_put_char(out, '\n');
    }
}

static void add_to_report(struct pla_reader *, struct pla_block *block)
{
    const double *scores;
    for (size_t i = 0; (scores = pla_scores_at(&scoring.scorers[block->worker], block, i)); i++)
        pla_report_add(&report, scores, block->matrix.classes[i]);
}

int main(int argc, char **argv)
{
    /* Only the first two go together. */
    static const char *const modes[] = {"count", "steps", "report", "roc", "wrong"};
    struct pla_reader *const reader = &scoring.reader;
    const struct pla_operands operands = pla_parse_options(&tool, argc, argv);
    tool.writes = as_rows ? PLA_WRITES_ROWS : PLA_WRITES_REPORT;
    for (size_t i = 0; i < PLA_COUNT(modes); i++)
        for (size_t k = PLA_MAX(i + 1, 2); k < PLA_COUNT(modes); k++)
            pla_conflict(modes[i], modes[k]);
    const bool ranks = as_report || as_roc;
    pla_open_model_reader(&scoring, operands, ranks || as_rows, true);
    errors = pla_allocate(pla_padded(scoring.models->count), sizeof *errors);
    if (as_roc)
        pla_check_roc_classes(scoring.models->schema.labels.count);
    if (ranks)
        pla_report_open(&report, &scoring.models->schema);
    reader->work = as_rows ? put_wrong_rows : prepare;
    reader->deliver = as_rows ? nullptr : ranks ? add_to_report : count_errors;
    pla_read(reader);
    if (!reader->total && !as_rows)
        pla_die_of_no_rows(reader);
    if (ranks)
        (as_roc ? pla_write_roc : pla_write_report)(&report);
    else if (!as_rows)
        put_errors();
    pla_exit(0);
}
