/* plapredict: write the label that a model gives each row. */
#include "command/source.h"

static bool with_scores, append;

static const struct pla_option options[] = {
    {0, "scores", NULL, PLA_FLAG, &with_scores, "add the score, or each class's, after the label"},
    {0, "append", NULL, PLA_FLAG, &append, "write each row before its prediction"},
    {0},
};

static const struct pla_tool tool = {
    .name = "plapredict",
    .operands = "model [file ...]",
    .purpose = "Write the label that the model gives each row.",
    .example = "echo 0.5 0.1 | plaaug | plapredict w",
    .options = {options, pla_row_options},
};

static struct pla_scoring scoring;

/* Among other fields a label is quoted where it needs to be; alone on its line it is bare. */
static void spell_labels(struct pla_text *spelled)
{
    const struct pla_names *const labels = &scoring.models.form.labels.names;
    for (size_t c = 0; c < labels->count; c++)
        (with_scores || append ? pla_put_quoted : pla_put)(&spelled[c],
                                                           pla_span_of(labels->items[c]));
}

static void predict_block(const struct pla_text *labels)
{
    const struct pla_reader *const reader = &scoring.reader;
    struct pla_text *const out = &pla_stdout->text;
    const char separator = (char)(append ? reader->separator : ' ');
    for (size_t i = 0; i < reader->block.count; i++) {
        const double *const scores = pla_scores_at(&scoring, i);
        if (append) {
            pla_put(out, reader->notes[i].row);
            pla_put_char(out, separator);
        }
        pla_put(out, pla_text_span(&labels[pla_winner(scores, scoring.scorer.classes)]));
        for (size_t line = 0; with_scores && line < scoring.models.lines; line++) {
            pla_put_char(out, separator);
            pla_put_number(out, scores[line]);
        }
        pla_put_char(out, '\n');
        pla_flush_if_full(pla_stdout);
    }
    pla_flush(pla_stdout);
}

int main(int argc, char **argv)
{
    static struct pla_text labels[PLA_MOST_CLASSES];
    const struct pla_operands operands = pla_parse_options(&tool, argc, argv);
    pla_open_scoring(&scoring, operands, PLA_MAYBE_CLASSES);
    pla_require_one_model(&scoring.models, operands.items[0]);
    spell_labels(labels);
    while (pla_next_to_score(&scoring))
        predict_block(labels);
    pla_exit(0);
}
