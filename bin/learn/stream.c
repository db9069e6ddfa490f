/*
 * One pass in file order, in constant memory. Which of two labels is positive is not known until
 * both have come, so the first is taken to be the negative one. If that proves wrong, every y was
 * negated, and from zero weights that just negates the weights.
 *
 * Nothing that is written may depend on rows further on in the block, since timing sets its size.
 */
#include "learn/accelerate.h"
#include "learn/learner.h"
#include "messages.h"
#include "score/score.h"
#include "trainer.h"

static struct pla_learner *learner;
static struct pla_trainer trainer;
static struct pla_accelerator accelerator;
static uint64_t every, rows_used, rows_written = UINT64_MAX;
static size_t width_used;
static bool labels_known;

bool pla_can_stream(const struct pla_learner *asked)
{
    const struct pla_parameters *const p = &asked->parameters;
    const bool is_symmetric = asked->start == PLA_FROM_ZEROS && p->zero == PLA_ZERO_MISTAKE &&
                              !asked->data.classifier.multiclass;
    return p->epochs == 1 && p->order == PLA_CYCLIC && !p->dual && asked->trials == 1 &&
           !asked->folds && !asked->balance && !asked->verbose && !asked->stats.name &&
           !asked->trace.name && asked->start != PLA_FROM_LEAST_SQUARES &&
           asked->start != PLA_FROM_TYPED_WEIGHTS && (asked->data.classifier.owner || is_symmetric);
}

/* Writes the model as it stands, from a copy, so that training can go on. */
static void write_model(void)
{
    struct pla_reader reader = learner->data.reader;
    struct pla_schema schema = pla_learned_schema(learner);
    uint16_t new_class[2] = {0, 1};
    reader.schema.labels = (struct pla_names){};
    pla_names_copy(&reader.schema.labels, &schema.labels);
    if (!learner->data.classifier.owner)
        pla_settle_labels(&learner->data.classifier, &reader, new_class);
    schema.labels = reader.schema.labels;
    if (schema.sparse)
        schema.width = schema.indexes.count = width_used;

    struct pla_trainer copy = trainer;
    copy.weights = pla_interleaved_copy(&trainer.weights, trainer.width);
    pla_train_finish(&copy);
    pla_check_trainer(learner, &copy, rows_used - 1 - copy.mistake.row);
    if (new_class[0])
        pla_multiply_weights(&copy.weights, trainer.width, -1);
    pla_write_model(&schema, &copy.weights);
    pla_flush(&pla_stdout);
    rows_written = rows_used;
    pla_weights_free(&copy.weights);
    pla_names_free(&schema.labels);
}

[[noreturn]] static void finish(void)
{
    if (rows_used && !trainer.visits && trainer.state == PLA_RUNNING)
        pla_die(PLA_NO_WEIGHT);
    if (rows_written != rows_used)
        write_model();
    pla_exit(0);
}

/* Returns how many of the rows it went through before any limit stopped it. */
static size_t train_on(const struct pla_matrix *rows, const double *weights)
{
    const uint64_t visits = trainer.visits;
    trainer.examples = pla_choose_examples(learner, rows, weights, nullptr, 0);
    trainer.order = trainer.examples.subset;
    pla_measure_rows(&accelerator, &trainer);
    pla_train_pass(&trainer);
    pla_check_trainer(learner, &trainer, rows_used);
    const size_t visited = trainer.visits - visits;
    const size_t used = trainer.state == PLA_RUNNING ? rows->count
                        : visited                    ? pla_listed(trainer.order, visited - 1) + 1
                                                     : 1;
    pla_examples_free(&trainer.examples);
    return used;
}

/* Notes what the rows that have been used say about the model's columns and labels. */
static void take_note(struct pla_dataset *data, struct pla_matrix rows)
{
    if (!data->model)
        pla_watch_bias(&data->reader.schema, &rows, rows_used);
    if (rows.sparse && width_used < rows.width)
        for (size_t k = rows.starts[0]; k < rows.starts[rows.count]; k++)
            width_used = PLA_MAX(width_used, (size_t)rows.columns[k] + 1);
    for (size_t i = 0; i < rows.count && !labels_known; i++)
        labels_known = rows.classes[i];
    rows_used += rows.count;
}

static void learn_block(struct pla_dataset *data, struct pla_block *block)
{
    const size_t known = trainer.width;
    trainer.examples.rows = &data->rows;
    if (!rows_used)
        pla_trainer_open(&trainer, &learner->parameters,
                         PLA_MAX(data->reader.schema.labels.count, 2), trainer.examples);
    pla_trainer_widen(&trainer);
    pla_start_weights(learner, &trainer, known);
    if (!rows_used)
        pla_accelerate(&accelerator, &trainer, nullptr);
    for (size_t from = 0; from < block->matrix.count;) {
        const size_t left = block->matrix.count - from;
        const struct pla_matrix rows = pla_slice(
            &data->rows, from, from + (every ? PLA_MIN(left, every - rows_used % every) : left));
        const size_t used =
            trainer.state == PLA_RUNNING
                ? train_on(&rows, data->weights.values ? data->weights.values + from : nullptr)
                : 1;
        take_note(data, pla_slice(&rows, 0, used));
        from += used;
        if (labels_known && trainer.state != PLA_RUNNING) {
            pla_check_class_weights(learner);
            finish();
        }
        if (labels_known && every && rows_used % every == 0)
            write_model();
    }
}

void pla_learn_from_stream(struct pla_learner *chosen, uint64_t interval)
{
    learner = chosen;
    struct pla_dataset *const data = &learner->data;
    every = interval;
    labels_known = data->classifier.owner;
    width_used = data->model ? data->model->width : 0;
    data->is_stream = true;
    data->each_block = learn_block;
    if (labels_known)
        pla_check_class_weights(learner);
    pla_load_learner(learner);
    if (!rows_used)
        learn_block(data, &(struct pla_block){});
    finish();
}
