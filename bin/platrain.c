/* platrain: run the Perceptron Learning Algorithm, and write the model that it ends on. */
#include "learn/learner.h"

static struct pla_parameters *const parameters = &pla_learner.parameters;
static bool unlimited;
static uint64_t every;

static const struct pla_option options[] = {
    {'e', "epochs", "N", PLA_WHOLE, &pla_learner.parameters.epochs,
     "stop after N epochs (1000, then see if it can end)"},
    {'n', "updates", "N", PLA_WHOLE, &pla_learner.parameters.updates, "stop after N updates"},
    {0, "streak", "M", PLA_COUNTING, &pla_learner.parameters.streak,
     "stop after M right picks running"},
    {'a', "average", NULL, PLA_FLAG, &pla_learner.parameters.average,
     "write the mean of the weights after each row"},
    {0, "margin", "X", PLA_NON_NEGATIVE, &pla_learner.parameters.margin,
     "update while y * score <= X (0)"},
    {0, "aggressive", "C", PLA_POSITIVE, &pla_learner.parameters.aggressive,
     "take passive-aggressive steps of at most C"},
    {0, "repeat", NULL, PLA_FLAG, &pla_learner.parameters.repeat,
     "correct a row until it is right"},
    {0, "order", PLA_ORDER_NAMES, PLA_CHOICE, &pla_learner.parameters.order,
     "the order of visiting rows (cyclic)"},
    PLA_ZERO_OPTION,
    {0, "dual", NULL, PLA_FLAG, &pla_learner.parameters.dual,
     "the dual form, on the square table of plaphi --kernel"},
    {0, "every", "N", PLA_COUNTING, &every, "with -e 1, also write a model every N rows"},
    {0},
};

static const struct pla_tool tool = {
    .name = "platrain",
    .operands = "[file ...]",
    .purpose = "Run the Perceptron Learning Algorithm, and write the model that it ends on.",
    .example = "plaaug data | platrain -v > w",
    .writes = PLA_WRITES_MODEL,
    .options = {options, pla_learner_options, pla_row_options},
};

static void learn(struct pla_trial *trial)
{
    struct pla_trainer *const trainer = &trial->trainer;
    pla_train_epochs(trainer);
    /* A passive-aggressive pass is clean even if a row of zeros is wrong. */
    if (unlimited && (trainer->state == PLA_OUT_OF_EPOCHS ||
                      (trainer->state == PLA_CONVERGED && parameters->aggressive > 0)))
        pla_go_on_or_give_up(trial);
    pla_train_finish(trainer);
}

/* The dual form needs a column for each row, after any bias. */
static void check_square(struct pla_dataset *data, struct pla_block *block)
{
    const struct pla_matrix *const rows = &data->rows;
    const bool has_bias = data->reader.schema.biased && rows->width == rows->count + 1;
    if (rows->sparse)
        pla_die(
            "--dual takes the dense table that plaphi --kernel makes, but these rows are sparse");
    if (rows->count > rows->width || (!block && rows->count != rows->width && !has_bias))
        pla_die("--dual takes a square table, with or without a bias in front, but this has %zu "
                "columns and %s%zu rows; make it with plaphi --kernel, whose --basis is these same "
                "rows",
                rows->width, block ? "more than " : "", block ? rows->width : rows->count);
}

int main(int argc, char **argv)
{
    const struct pla_operands files = pla_parse_options(&tool, argc, argv);
    if (parameters->aggressive > 0 && !pla_given("margin"))
        parameters->margin = 1;
    if (parameters->aggressive > 0 && parameters->margin == 0)
        pla_usage_error("--aggressive steps up to the margin, so it contradicts --margin 0");
    if (parameters->margin > 0 && parameters->zero != PLA_ZERO_MISTAKE)
        pla_usage_error("a score of 0 is always short of the margin, so --zero contradicts --%s",
                        pla_given("margin") ? "margin" : "aggressive");
    unlimited = !pla_given("epochs") && !pla_given("updates");
    if (unlimited)
        parameters->epochs = PLA_USUAL_EPOCHS;
    pla_conflict("dual", "aggressive");
    pla_prepare_learner(files);
    if (pla_can_stream())
        pla_learn_from_stream(every);
    if (every)
        pla_usage_error("--every needs a stream: -e 1 in file order, no option that holds the rows "
                        "in memory, and -L if there is -m, -i or --zero");
    pla_learner.data.each_block = parameters->dual ? check_square : NULL;
    pla_load_learner();
    if (parameters->dual && pla_learner.data.rows.count)
        check_square(&pla_learner.data, NULL);
    pla_run_trials(learn);
}
