#include "learn/learner.h"

#include <inttypes.h>
#include <unistd.h>

#include "reader.h"
#include "score/score.h"

#define START_NAMES "zeros|ones|random|least-squares"

/* What the options set. */
static struct pla_learner chosen = {.parameters = {PLA_TEXTBOOK},
                                    .start_name = "zeros",
                                    .trace = PLA_TRACE_FILE,
                                    .stats = PLA_STATS_FILE,
                                    .trials = 1,
                                    .held_out = PLA_ERROR_RATE};

const struct pla_option pla_learner_options[] = {
    {0, "folds", "K", PLA_COUNTING, &chosen.folds,
     "write the error by K-fold cross-validation instead"},
    {0, "held-out", "predictions|report|roc", PLA_CHOICE, &chosen.held_out,
     "with --folds, write this of the rows when held out"},
    {0, "balance", nullptr, PLA_FLAG, &chosen.balance, "weigh each class inversely to its size"},
    {0, "class-weight", "LABEL:X,...", PLA_STRING, &chosen.class_weight_list,
     "make each row of a class count X times"},
    {'L', "labels", "A,B,...", PLA_STRING, &chosen.label_list,
     "the labels, negative first (those found, sorted)"},
    {'s', "seed", "N", PLA_WHOLE, &chosen.parameters.seed, "seed for all that is random (1)"},
    {'v', "verbose", nullptr, PLA_FLAG, &chosen.verbose, "say how the run went, on standard error"},
    {},
};

const struct pla_option pla_run_options[] = {
    {'r', "rate", "X", PLA_POSITIVE, &chosen.parameters.rate, "the size of a step (1)"},
    {'i', "init", START_NAMES "|MODEL|WEIGHTS", PLA_STRING, &chosen.start_name,
     "where to start (zeros)"},
    {'m', "multiclass", nullptr, PLA_FLAG, &chosen.data.classifier.multiclass,
     "allow more than two labels"},
    {'k', "trials", "N", PLA_COUNTING, &chosen.trials, "make N runs, with seeds that count up (1)"},
    {'t', "trace", "FILE", PLA_OUTPUT_FILE, &chosen.trace, "write the model after each update"},
    {0, "stats", "FILE", PLA_OUTPUT_FILE, &chosen.stats,
     "write a table: seed updates epochs errors rows"},
    {},
};

/* Returns false unless the start is a list of numbers, and names no file. */
static bool read_typed_weights(struct pla_learner *learner)
{
    const struct pla_span list = pla_span_of(learner->start_name);
    struct pla_names items = {};
    pla_names_parse(&items, list, pla_holds(list, ',') ? ',' : PLA_BLANKS);
    learner->typed_weights = pla_allocate(learner->typed_count = items.count, sizeof(double));
    bool are_numbers = items.count && access(learner->start_name, F_OK) != 0;
    for (size_t k = 0; k < items.count; k++)
        are_numbers &=
            pla_parse_number(pla_span_of(items.items[k]), '.', &learner->typed_weights[k]) &&
            isfinite(learner->typed_weights[k]);
    pla_names_free(&items);
    if (!are_numbers && pla_holds(list, ',') && access(learner->start_name, F_OK) != 0)
        pla_usage_error("--init: \"%s\" is neither a file nor a list of numbers", PLA_SHOW(list));
    return are_numbers;
}

static void read_start_model(struct pla_learner *learner, const struct pla_names *labels)
{
    struct pla_models *const model = &learner->start_model;
    pla_read_model(model, learner->start_name);
    learner->data.model = &model->schema;
    if (model->schema.last_wins && !pla_given("zero") && learner->parameters.margin == 0)
        learner->parameters.zero = PLA_ZERO_POSITIVE;
    if (!labels->count) {
        pla_give_labels(&learner->data, &model->schema.labels, "the model's");
        return;
    }
    /* A bare line of weights can be given any two labels. */
    if (model->labels_stated ? !pla_names_equal(labels, &model->schema.labels) : labels->count != 2)
        pla_usage_error("--labels (%s) contradicts the labels of the starting model (%s)",
                        PLA_SHOW_NAMES(labels), PLA_SHOW_NAMES(&model->schema.labels));
}

struct pla_learner *pla_open_learner(const struct pla_parameters *parameters,
                                     struct pla_operands files)
{
    struct pla_learner *const learner = &chosen;
    const struct pla_parameters shared = learner->parameters;
    struct pla_names labels = {};
    learner->parameters = *parameters;
    learner->parameters.rate = shared.rate;
    learner->parameters.seed = shared.seed;
    if (learner->trials - 1 > UINT64_MAX - learner->parameters.seed)
        pla_usage_error("the seeds of so many trials would pass 2^64 - 1");
    if (learner->folds == 1)
        pla_usage_error("--folds takes a whole number from 2 up, not \"1\"");
    pla_conflict("folds", "trials");
    pla_conflict("folds", "trace");
    pla_requires("held-out", "folds");
    pla_parse_class_weights(learner);
    learner->data.reader = pla_reader_for(files);
    if (learner->label_list) {
        pla_labels_option(&labels, learner->label_list);
        pla_give_labels(&learner->data, &labels, "--labels");
    }
    const size_t start = pla_find_choice(START_NAMES, learner->start_name);
    learner->start = start != PLA_NONE             ? (enum pla_start)start
                     : read_typed_weights(learner) ? PLA_FROM_TYPED_WEIGHTS
                                                   : PLA_FROM_MODEL;
    if (learner->start == PLA_FROM_MODEL)
        read_start_model(learner, &labels);
    pla_names_free(&labels);
    return learner;
}

void pla_load_learner(struct pla_learner *learner)
{
    struct pla_dataset *const data = &learner->data;
    data->ids = learner->held_out == PLA_PREDICTIONS ? &learner->ids : nullptr;
    pla_load(data);
    pla_check_class_weights(learner);
    learner->training_rows = &data->rows;
    if (!data->reader.total)
        data->rows =
            (struct pla_matrix){.width = data->model->width, .sparse = data->model->sparse};
}

struct pla_schema pla_learned_schema(const struct pla_learner *learner)
{
    const struct pla_dataset *const data = &learner->data;
    struct pla_schema schema = data->reader.schema;
    if (data->model && !data->reader.dialect.first_line && !data->reader.total)
        schema = *data->model;
    if (data->model && !schema.history && schema.sparse == data->model->sparse) {
        schema.names = data->model->names;
        schema.history = data->model->history;
    }
    schema.labels = data->reader.schema.labels;
    schema.states_zero = false;
    schema.last_wins = learner->parameters.zero == PLA_ZERO_POSITIVE;
    schema.log_odds =
        learner->gives_log_odds || (!data->reader.total && data->model && data->model->log_odds);
    return schema;
}

static void start_from_model(const struct pla_learner *learner, struct pla_trainer *trainer,
                             const struct pla_schema *schema)
{
    struct pla_weights start = pla_models_weights(&learner->start_model, nullptr, 1, schema);
    pla_copy_weights((struct pla_row){.size = schema->width}, &trainer->weights, &start);
    pla_weights_free(&start);
}

/* They are typed as a dense model is written: bias first, and one class after another. */
static void start_from_typed_weights(const struct pla_learner *learner, struct pla_trainer *trainer,
                                     const struct pla_schema *schema)
{
    const size_t width = pla_dense_width(schema), vectors = trainer->weights.vectors;
    if (learner->typed_count != vectors * width)
        pla_die("--init has %zu weights, but these rows need %zu: one for each column%s%s",
                learner->typed_count, vectors * width, schema->biased ? ", the bias first" : "",
                vectors > 1 ? ", for each class in turn" : "");
    for (size_t v = 0; v < vectors; v++)
        for (size_t j = 0; j < schema->width; j++)
            *pla_weight(&trainer->weights, v, j) =
                learner
                    ->typed_weights[v * width + pla_index_at(schema, j) - pla_first_index(schema)];
}

void pla_start_weights(const struct pla_learner *learner, struct pla_trainer *trainer, size_t known)
{
    const struct pla_schema schema = pla_learned_schema(learner);
    const enum pla_start start = learner->start;
    pla_check_trainer(learner, trainer, 0);
    if (start == PLA_FROM_MODEL && !known)
        start_from_model(learner, trainer, &schema);
    if (start == PLA_FROM_TYPED_WEIGHTS)
        start_from_typed_weights(learner, trainer, &schema);
    if (start == PLA_FROM_LEAST_SQUARES)
        pla_start_from_least_squares(trainer, learner->data.weights.values);
    for (size_t j = known;
         j < trainer->width && (start == PLA_FROM_ONES || start == PLA_FROM_RANDOM); j++) {
        /* A random weight goes by its index, so that sparse and dense rows start alike. */
        struct pla_random random = pla_random_stream(trainer->parameters.seed, PLA_FOR_START,
                                                     schema.sparse ? pla_index_at(&schema, j) : j);
        for (size_t v = 0; v < trainer->weights.vectors; v++)
            *pla_weight(&trainer->weights, v, j) =
                start == PLA_FROM_ONES ? 1 : pla_random_signed(&random);
    }
}

void pla_check_trainer(const struct pla_learner *learner, const struct pla_trainer *trainer,
                       uint64_t first_row)
{
    if (trainer->state == PLA_OUT_OF_MEMORY)
        pla_die("out of memory");
    if (trainer->state == PLA_OVERFLOWED)
        pla_die("%s: overflow at row %" PRIu64 ": a score or a weight is too large for a double; "
                "rescale the rows with plascale, or lower --rate",
                PLA_SHOW_STRING(learner->data.reader.input.name),
                first_row + trainer->mistake.row + 1);
}
