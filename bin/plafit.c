/* plafit: the perceptron as practitioners run it: standardised, averaged and with a margin. */
#include "learn/learner.h"
#include "messages.h"

/* A small table gets more epochs, or its weights would have no time to outgrow the margin. */
enum { USUAL_EPOCHS = 10, FEWEST_VISITS = 2000 };

static struct pla_parameters parameters = {PLA_TEXTBOOK, .order = PLA_RESHUFFLE, .average = true};
static double relative_margin = 1;

static const struct pla_option options[] = {
    {'e', "epochs", "N", PLA_WHOLE, &parameters.epochs,
     "stop after N epochs (10, or more for few rows)"},
    {0, "margin", "X", PLA_NON_NEGATIVE, &relative_margin,
     "the margin, in mean squared lengths of a row (1)"},
    {0, "order", PLA_ORDER_NAMES, PLA_CHOICE, &parameters.order, nullptr},
    {},
};

static const struct pla_tool tool = {
    .name = "plafit",
    .operands = "[file ...]",
    .purpose = "Fit a classifier for new rows: an averaged perceptron that needs no options.",
    .example = "plaencode --save e data.csv | plaaug | plafit > w",
    .writes = PLA_WRITES_MODEL,
    .options = {options, pla_learner_options, pla_row_options},
    .unlisted = pla_run_options,
};

/* The rows as they were read are kept only if the model is to be judged on them. */
static double *standardise(struct pla_learner *learner)
{
    static struct pla_standardiser standardiser = {.is_for_perceptron = true};
    static struct pla_store copy;
    struct pla_dataset *const data = &learner->data;
    struct pla_store *rows = &data->store;
    pla_standardiser_open(&standardiser, &data->rows, data->weights.values);
    if (learner->folds || learner->verbose || learner->stats.name || standardiser.fills_columns) {
        pla_copy_for_standardising(&standardiser, &data->rows, &copy);
        rows = &copy;
    }
    learner->training_rows = &rows->rows;
    learner->standardiser = &standardiser;
    double *const squares = pla_allocate(data->rows.count, sizeof *squares);
    pla_standardise(&standardiser, &rows->rows, rows->values, squares);
    return squares;
}

/* An update moves its own row's score by the row's squared length, times the size of the step. */
static void set_margin_and_epochs(struct pla_learner *learner, const double *squares)
{
    const struct pla_dataset *const data = &learner->data;
    struct pla_parameters *const p = &learner->parameters;
    struct pla_examples examples =
        pla_choose_examples(learner, &data->rows, data->weights.values, nullptr, 0);
    const size_t count = PLA_MAX(examples.count, 1);
    double sum = 0;
    for (size_t k = 0; k < examples.count; k++) {
        const size_t i = pla_listed(examples.subset, k);
        sum += squares[i] * (examples.weights ? examples.weights[i] : 1);
    }
    pla_examples_free(&examples);
    /* Two classes share one vector, which moves half as fast as the gap between two of them. */
    p->margin = relative_margin * p->rate * sum / (double)count /
                (data->reader.schema.labels.count == 2 ? 2 : 1);
    /* On whole numbers a score can equal that margin, and rounding must not settle the tie. */
    p->margin *= 1 + 0x1p-30;
    if (isinf(p->margin))
        pla_die("overflow: the margin is too large for a double; lower --rate or the weights");
    if (!pla_given("epochs"))
        p->epochs = PLA_MAX(USUAL_EPOCHS, FEWEST_VISITS / count);
}

static void learn(struct pla_trial *trial)
{
    struct pla_trainer *const trainer = &trial->trainer;
    pla_train_in_runs(trainer);
    pla_train_finish(trainer);
    if (!pla_has_failed(trainer))
        pla_calibrate(trainer);
    pla_unscale_weights(trial->learner->standardiser, &trainer->weights);
}

int main(int argc, char **argv)
{
    const struct pla_operands files = pla_parse_options(&tool, argc, argv);
    if (pla_given("init"))
        pla_usage_error(
            "a fit cannot go on from a model; give it the old rows and the new together");
    struct pla_learner *const learner = pla_open_learner(&parameters, files);
    learner->gives_log_odds = learner->data.classifier.multiclass = true;
    learner->data.may_drop_zeros = true;
    pla_load_learner(learner);
    double *const squares = standardise(learner);
    set_margin_and_epochs(learner, squares);
    free(squares);
    pla_run_trials(learner, learn);
}
