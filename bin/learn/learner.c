#include "learn/learner.h"

#include <inttypes.h>

#define START_NAMES "zeros|ones|random|least-squares"

struct pla_learner pla_learner = {.parameters = {PLA_TEXTBOOK},
                                  .start_name = "zeros",
                                  .trace = PLA_TRACE_FILE,
                                  .stats = PLA_STATS_FILE,
                                  .trials = 1};

const struct pla_option pla_learner_options[] = {
    {'r', "rate", "X", PLA_POSITIVE, &pla_learner.parameters.rate, "the size of a step (1)"},
    {'i', "init", START_NAMES "|MODEL", PLA_STRING, &pla_learner.start_name,
     "where to start (zeros)"},
    {'L', "labels", "A,B,...", PLA_STRING, &pla_learner.label_list,
     "the labels, negative first (those found, sorted)"},
    {'m', "multiclass", NULL, PLA_FLAG, &pla_learner.data.classifier.multiclass,
     "allow more than two labels"},
    {0, "balance", NULL, PLA_FLAG, &pla_learner.balance, "weigh each class inversely to its size"},
    {0, "class-weight", "LABEL:X,...", PLA_STRING, &pla_learner.class_weight_list,
     "make each row of a class count X times"},
    {'s', "seed", "N", PLA_WHOLE, &pla_learner.parameters.seed,
     "seed for random orders, starts and folds (1)"},
    {'k', "trials", "N", PLA_COUNTING, &pla_learner.trials,
     "make N runs, with seeds that count up (1)"},
    {0, "folds", "K", PLA_COUNTING, &pla_learner.folds,
     "write the error by K-fold cross-validation instead"},
    {'t', "trace", "FILE", PLA_OUTPUT_FILE, &pla_learner.trace,
     "write the model after each update"},
    {0, "stats", "FILE", PLA_OUTPUT_FILE, &pla_learner.stats,
     "write a table: seed updates epochs errors rows"},
    {'v', "verbose", NULL, PLA_FLAG, &pla_learner.verbose,
     "say the same in words, on standard error"},
    {0},
};

static void read_start_model(struct pla_learner *learner, const struct pla_names *labels)
{
    struct pla_models *const model = &learner->start_model;
    pla_read_model(model, learner->start_name);
    learner->data.model = &model->schema;
    if (!labels->count) {
        pla_give_labels(&learner->data, &model->schema.labels, "the model's");
        return;
    }
    /* A bare line of weights can be given any two labels. */
    if (model->labels_stated ? !pla_names_equal(labels, &model->schema.labels) : labels->count != 2)
        pla_usage_error("--labels (%s) contradicts the labels of the starting model (%s)",
                        PLA_SHOW_NAMES(labels), PLA_SHOW_NAMES(&model->schema.labels));
}

void pla_prepare_learner(struct pla_operands files)
{
    struct pla_learner *const learner = &pla_learner;
    struct pla_names labels = {0};
    if (learner->trials - 1 > UINT64_MAX - learner->parameters.seed)
        pla_usage_error("the seeds of so many trials would pass 2^64 - 1");
    if (learner->folds == 1)
        pla_usage_error("--folds takes a whole number from 2 up, not \"1\"");
    pla_conflict("folds", "trials");
    pla_conflict("folds", "trace");
    pla_parse_class_weights();
    learner->data.reader = pla_reader_for(files);
    if (learner->label_list) {
        pla_labels_option(&labels, learner->label_list);
        pla_give_labels(&learner->data, &labels, "--labels");
    }
    while (learner->start < PLA_FROM_MODEL &&
           !pla_same(pla_span_of(learner->start_name), pla_choice_at(START_NAMES, learner->start)))
        learner->start++;
    if (learner->start == PLA_FROM_MODEL)
        read_start_model(learner, &labels);
    pla_names_free(&labels);
}

void pla_load_learner(void)
{
    struct pla_dataset *const data = &pla_learner.data;
    pla_load(data);
    pla_check_class_weights();
    if (!data->reader.total)
        data->rows =
            (struct pla_matrix){.width = data->model->width, .sparse = data->model->sparse};
}

struct pla_schema pla_learned_schema(void)
{
    const struct pla_dataset *const data = &pla_learner.data;
    struct pla_schema schema = data->reader.schema;
    if (data->model && !data->reader.dialect.first_line && !data->reader.total)
        schema = *data->model;
    if (data->model && !schema.history && schema.sparse == data->model->sparse) {
        schema.names = data->model->names;
        schema.history = data->model->history;
    }
    schema.labels = data->reader.schema.labels;
    return schema;
}

static void start_from_model(struct pla_trainer *trainer, const struct pla_schema *schema)
{
    struct pla_weights start = pla_models_weights(&pla_learner.start_model, NULL, 1, schema);
    pla_copy_weights((struct pla_row){.size = schema->width}, &trainer->weights, &start);
    pla_weights_free(&start);
    if (pla_learner.standardiser)
        pla_scale_weights(pla_learner.standardiser, &trainer->weights);
}

void pla_start_weights(struct pla_trainer *trainer, size_t known)
{
    const struct pla_schema schema = pla_learned_schema();
    const enum pla_start start = pla_learner.start;
    pla_check_trainer(trainer, 0);
    if (start == PLA_FROM_MODEL && !known)
        start_from_model(trainer, &schema);
    if (start == PLA_FROM_LEAST_SQUARES)
        pla_start_from_least_squares(trainer);
    for (size_t j = known;
         j < trainer->width && (start == PLA_FROM_ONES || start == PLA_FROM_RANDOM); j++) {
        /*
         * A random weight depends on its index, so after plaaug sparse and dense rows start alike.
         */
        struct pla_random random = pla_random_stream(trainer->parameters.seed, PLA_FOR_START,
                                                     schema.sparse ? pla_index_at(&schema, j) : j);
        for (size_t v = 0; v < trainer->weights.vectors; v++)
            *pla_weight(&trainer->weights, v, j) =
                start == PLA_FROM_ONES ? 1 : pla_random_signed(&random);
    }
}

void pla_check_trainer(const struct pla_trainer *trainer, uint64_t first_row)
{
    if (trainer->state == PLA_OUT_OF_MEMORY)
        pla_die("out of memory");
    if (trainer->state == PLA_OVERFLOWED)
        pla_die("%s: overflow at row %" PRIu64 ": a score or a weight is too large for a double; "
                "rescale the rows with plascale, or lower --rate",
                PLA_SHOW_STRING(pla_learner.data.reader.input.name),
                first_row + trainer->mistake.row + 1);
}
