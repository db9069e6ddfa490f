#include "data/match.h"
#include "lines.h"
#include "reader.h"
#include "score/score.h"

static void begin(struct pla_reader *reader)
{
    struct pla_model_reader *const scoring = reader->context;
    const struct pla_schema *const model = &scoring->models->schema;
    pla_match_columns(reader, model, !reader->needs_labels);
    if (scoring->weights.vectors)
        return;
    if (reader->schema.sparse)
        pla_copy_indexes(&reader->schema.indexes, model);
    reader->schema.width = reader->schema.sparse ? model->width : reader->columns.features;
    scoring->weights =
        pla_models_weights(scoring->models, scoring->list, scoring->count, &reader->schema);
}

static void named(struct pla_reader *reader)
{
    const struct pla_model_reader *const scoring = reader->context;
    pla_check_names(reader, &scoring->models->schema);
}

void pla_score_with(struct pla_model_reader *scoring, const struct pla_models *models,
                    const uint32_t *list, size_t count)
{
    scoring->models = models;
    scoring->list = list;
    scoring->count = count;
    scoring->reader.schema.labels = models->schema.labels;
    scoring->reader.begin = begin;
    scoring->reader.named = named;
    scoring->reader.context = scoring;
    scoring->classifier.owner = "the model's";
    scoring->classifier.may_be_unknown = !scoring->reader.needs_labels;
}

void pla_open_model_reader(struct pla_model_reader *scoring, struct pla_operands operands,
                           bool is_one_model, bool needs_labels)
{
    static struct pla_models models;
    if (!operands.count)
        pla_usage_error("name the model's file, or - for standard input");
    scoring->reader = pla_reader_for((struct pla_operands){operands.items + 1, operands.count - 1});
    scoring->reader.needs_labels = needs_labels;
    (is_one_model ? pla_read_model : pla_read_models)(&models, operands.items[0]);
    pla_score_with(scoring, &models, nullptr, models.count);
}

struct pla_scorer *pla_prepare_block(struct pla_model_reader *scoring, struct pla_block *block)
{
    struct pla_scorer *const scorer = &scoring->scorers[block->worker];
    pla_check_bias(block, &scoring->models->schema);
    pla_classify(&scoring->classifier, &scoring->reader, block);
    pla_number_columns(block, &scoring->reader.schema.indexes, false);
    if (!scorer->scores)
        pla_scorer_open(scorer, scoring->weights, scoring->models->schema.labels.count);
    return scorer;
}

void pla_refuse_overflow(const struct pla_scorer *scorer, struct pla_block *block)
{
    pla_refuse(block, &block->rows[scorer->bad_row],
               "overflow: the score is too large for a double; rescale the rows with plascale");
}

const double *pla_scores_at(struct pla_scorer *scorer, struct pla_block *block, size_t i)
{
    if (i == block->matrix.count)
        return nullptr;
    const double *const scores = pla_next_scores(scorer, &block->matrix, i);
    if (!scores)
        pla_refuse_overflow(scorer, block);
    return scores;
}
