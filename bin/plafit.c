/* plafit: the perceptron as practitioners run it: standardised, averaged and with a margin. */
#include "learn/learner.h"

/* A small table gets more epochs, or its weights would have no time to outgrow the margin. */
enum { USUAL_EPOCHS = 10, FEWEST_VISITS = 2000 };

static struct pla_parameters *const parameters = &pla_learner.parameters;
static double relative_margin = 1;

static const struct pla_option options[] = {
    {'e', "epochs", "N", PLA_WHOLE, &pla_learner.parameters.epochs,
     "stop after N epochs (10, or more for few rows)"},
    {0, "margin", "X", PLA_NON_NEGATIVE, &relative_margin,
     "the margin, in mean squared lengths of a row (1)"},
    {0, "order", PLA_ORDER_NAMES, PLA_CHOICE, &pla_learner.parameters.order,
     "the order of visiting rows (reshuffle)"},
    {0},
};

static const struct pla_tool tool = {
    .name = "plafit",
    .operands = "[file ...]",
    .purpose = "Fit a classifier for new rows: an averaged perceptron that needs no options.",
    .example = "plaencode --save e data.csv | plaaug | plafit > w",
    .writes = PLA_WRITES_MODEL,
    .options = {options, pla_learner_options, pla_row_options},
};

/* How far an update moves the score of its own row, on average. */
static double mean_gain(const struct pla_dataset *data)
{
    struct pla_examples examples = pla_choose_examples(&data->rows, data->weights.values, NULL, 0);
    double sum = 0;
    for (size_t k = 0; k < examples.count; k++) {
        const size_t i = pla_listed(examples.subset, k);
        const struct pla_row row = pla_row_at(&data->rows, i);
        sum += pla_dot(row.values, row.values, row.size) *
               (examples.weights ? examples.weights[i] : 1);
    }
    const double mean = parameters->rate * sum / (double)PLA_MAX(examples.count, 1);
    pla_examples_free(&examples);
    return mean;
}

static void learn(struct pla_trial *trial)
{
    pla_train_epochs(&trial->trainer);
    pla_train_finish(&trial->trainer);
}

int main(int argc, char **argv)
{
    static struct pla_standardiser standardiser = {.keeps_indicators = true};
    struct pla_dataset *const data = &pla_learner.data;
    parameters->order = PLA_RESHUFFLE;
    parameters->average = data->classifier.multiclass = true;
    pla_prepare_learner(pla_parse_options(&tool, argc, argv));
    pla_load_learner();
    if (data->rows.count) {
        pla_standardiser_open(&standardiser, &data->rows);
        pla_standardise(&standardiser, &data->rows, data->store.values);
        pla_learner.standardiser = &standardiser;
    }
    /* Two classes share one vector, which moves half as fast as the gap between two of them. */
    parameters->margin =
        relative_margin * mean_gain(data) / (data->reader.schema.labels.count == 2 ? 2 : 1);
    if (isinf(parameters->margin))
        pla_die("overflow: the margin is too large for a double; lower --rate or the weights");
    if (!pla_given("epochs"))
        parameters->epochs = PLA_MAX(USUAL_EPOCHS, FEWEST_VISITS / PLA_MAX(data->rows.count, 1));
    pla_run_trials(learn);
}
