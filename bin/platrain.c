/* platrain: run the Perceptron Learning Algorithm, and write the model that it ends on. */
#include "files.h"
#include "learn/accelerate.h"
#include "learn/learner.h"
#include "messages.h"

static struct pla_parameters parameters = {PLA_TEXTBOOK};
static bool unlimited;
static uint64_t every;
static struct pla_output visits_file = {.kind = "a table of visits", .signatures = "epoch\trow\t"},
                         *visits;

static const struct pla_option options[] = {
    {'e', "epochs", "N", PLA_WHOLE, &parameters.epochs,
     "stop after N epochs (1000, then see if it can end)"},
    {'n', "updates", "N", PLA_WHOLE, &parameters.updates, "stop after N updates"},
    {0, "streak", "M", PLA_COUNTING, &parameters.streak, "stop after M right picks running"},
    {'a', "average", nullptr, PLA_FLAG, &parameters.average,
     "write the mean of the weights after each row"},
    {0, "margin", "X", PLA_NON_NEGATIVE, &parameters.margin, "update while y * score <= X (0)"},
    {0, "aggressive", "C", PLA_POSITIVE, &parameters.aggressive,
     "take passive-aggressive steps of at most C"},
    {0, "repeat", nullptr, PLA_FLAG, &parameters.repeat, "correct a row until it is right"},
    {0, "order", PLA_ORDER_NAMES, PLA_CHOICE, &parameters.order,
     "the order of visiting rows (cyclic)"},
    {0, "zero", PLA_ZERO_NAMES, PLA_CHOICE, &parameters.zero, "what a score of 0 is (mistake)"},
    {0, "visits", "FILE", PLA_OUTPUT_FILE, &visits_file,
     "write a table with a line for each row visited"},
    {0, "dual", nullptr, PLA_FLAG, &parameters.dual,
     "the dual form, on the square table of plaphi --kernel"},
    {0, "every", "N", PLA_COUNTING, &every, "with -e 1, also write a model every N rows"},
    {},
};

static const struct pla_tool tool = {
    .name = "platrain",
    .operands = "[file ...]",
    .purpose = "Run the Perceptron Learning Algorithm, and write the model that it ends on.",
    .example = "plaaug data | platrain -v > w",
    .writes = PLA_WRITES_MODEL,
    .options = {options, pla_run_options, pla_learner_options, pla_row_options},
};

static void learn(struct pla_trial *trial)
{
    struct pla_trainer *const trainer = &trial->trainer;
    if (visits)
        pla_list_visits(trial, visits);
    pla_train_epochs(trainer);
    /* A passive-aggressive pass is clean even if a row of zeros is wrong. */
    if (unlimited && (trainer->state == PLA_OUT_OF_EPOCHS ||
                      (trainer->state == PLA_CONVERGED && parameters.aggressive > 0)))
        pla_go_on_or_give_up(trial);
    pla_train_finish(trainer);
    if (visits)
        pla_flush(visits);
}

[[noreturn]] static void refuse_table(const char *cause)
{
    pla_die("--dual takes a square table, with or without a bias in front, but this %s; make it "
            "with plaphi --kernel, whose --basis is these same rows",
            cause);
}

static void check_height(struct pla_dataset *data, struct pla_block *)
{
    if (data->rows.sparse)
        refuse_table("is sparse");
    if (data->rows.count > data->rows.width)
        refuse_table("has more rows than columns");
}

/* The dual form needs the Gram matrix: a column for each row, after any bias, and symmetric. */
static void check_gram_matrix(const struct pla_dataset *data)
{
    const struct pla_matrix *const rows = &data->rows;
    const size_t bias = rows->width - rows->count;
    if (bias > data->reader.schema.biased)
        refuse_table("has more columns than rows");
    for (size_t i = 0; i < rows->count; i++) {
        for (size_t k = 0; k < i; k++) {
            const double a = pla_row_at(rows, i).values[bias + k],
                         b = pla_row_at(rows, k).values[bias + i];
            if (fabs(a - b) > 1e-9 * PLA_MAX(fabs(a), 1))
                refuse_table("is not symmetric");
        }
    }
}

/* True for one plain run of several epochs in file order, where only the search reads the rows. */
static bool can_pack(const struct pla_learner *learner)
{
    return pla_are_parameters_plain(&parameters) && parameters.epochs > 3 &&
           parameters.order == PLA_CYCLIC && learner->trials == 1 && !learner->folds &&
           !learner->balance && !learner->class_weight_list && !learner->trace.name &&
           !visits_file.name && learner->start != PLA_FROM_LEAST_SQUARES;
}

int main(int argc, char **argv)
{
    const struct pla_operands files = pla_parse_options(&tool, argc, argv);
    if (parameters.aggressive > 0 && !pla_given("margin"))
        parameters.margin = 1;
    if (parameters.aggressive > 0 && parameters.margin == 0)
        pla_usage_error("--aggressive steps up to the margin, so it contradicts --margin 0");
    if (parameters.margin > 0 && parameters.zero != PLA_ZERO_MISTAKE)
        pla_usage_error("a score of 0 is always short of the margin, so --zero contradicts --%s",
                        pla_given("margin") ? "margin" : "aggressive");
    unlimited = !pla_given("epochs") && !pla_given("updates");
    if (unlimited)
        parameters.epochs = PLA_USUAL_EPOCHS;
    pla_conflict("dual", "aggressive");
    pla_conflict("visits", "folds");
    pla_conflict("visits", "trials");
    struct pla_learner *const learner = pla_open_learner(&parameters, files);
    if (!visits_file.name && pla_can_stream(learner))
        pla_learn_from_stream(learner, every);
    if (every)
        pla_usage_error("--every needs a stream: -e 1 in file order, no option that holds the rows "
                        "in memory, and -L if there is -m, -i or --zero");
    learner->data.each_block = parameters.dual ? check_height : nullptr;
    /* Zeros change no sum. But two classes have quicker searches among dense rows. */
    learner->data.may_drop_zeros = learner->data.classifier.multiclass && !parameters.dual &&
                                   learner->start != PLA_FROM_LEAST_SQUARES;
    learner->data.may_pack = can_pack(learner);
    pla_load_learner(learner);
    if (parameters.dual && learner->data.rows.count)
        check_gram_matrix(&learner->data);
    visits = pla_create(&visits_file);
    pla_run_trials(learner, learn);
}
