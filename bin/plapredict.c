/* plapredict: write the label that a model gives each row. */
#include "data/fields.h"
#include "reader.h"
#include "score/score.h"

static bool with_scores, with_probability, append;

static const struct pla_option options[] = {
    {0, "scores", nullptr, PLA_FLAG, &with_scores,
     "add the score, or each class's, after the label"},
    {0, "probability", nullptr, PLA_FLAG, &with_probability,
     "add that of the positive class, or of each class"},
    {0, "append", nullptr, PLA_FLAG, &append, "write each row before its prediction"},
    {},
};

static const struct pla_tool tool = {
    .name = "plapredict",
    .operands = "model [file ...]",
    .purpose = "Write the label that the model gives each row.",
    .example = "echo 0.5 0.1 | plaaug | plapredict w",
    .options = {options, pla_row_options},
};

static struct pla_model_reader scoring;
static struct pla_text labels[PLA_MOST_CLASSES];

/* Among other fields a label is quoted where it needs to be; alone on its line it is bare. */
static void spell_labels(void)
{
    const struct pla_names *const names = &scoring.models->schema.labels;
    for (size_t c = 0; c < names->count; c++)
        (with_scores || append ? pla_put_quoted : pla_put)(&labels[c],
                                                           pla_span_of(names->items[c]));
}

static void predict(struct pla_reader *reader, struct pla_block *block)
{
    struct pla_scorer *const scorer = pla_prepare_block(&scoring, block);
    struct pla_text *const out = &block->output;
    const char separator =
        (char)(append && !reader->schema.sparse ? reader->dialect.syntax.separator : ' ');
    const double *scores;
    for (size_t i = 0; (scores = pla_scores_at(scorer, block, i)); i++) {
        if (pla_may_have_tags(reader, &block->rows[i]) && pla_put_id(out, reader, block, i))
            pla_put_char(out, '\t');
        if (append) {
            pla_put(out, pla_row_text(reader, block, i));
            pla_put_char(out, separator);
        }
        pla_put(out, pla_text_span(
                         &labels[pla_winner(scores, scorer->classes, scorer->weights.last_wins)]));
        for (size_t v = 0; with_scores && v < scoring.models->vectors; v++) {
            pla_put_char(out, separator);
            pla_put_number(out, scores[v]);
        }
        if (with_probability)
            pla_put_probabilities(out, scores, scorer->classes);
        pla_put_char(out, '\n');
        pla_limit_output(reader, block);
    }
}

int main(int argc, char **argv)
{
    const struct pla_operands operands = pla_parse_options(&tool, argc, argv);
    pla_conflict("scores", "probability");
    pla_open_model_reader(&scoring, operands, true, false);
    if (with_probability && !scoring.models->schema.log_odds)
        pla_die("%s: this model's scores are not log-odds, so it gives no probability; plafit "
                "makes one that does",
                PLA_SHOW_STRING(scoring.models->first_file));
    scoring.reader.work = predict;
    spell_labels();
    pla_read(&scoring.reader);
    pla_exit(0);
}
