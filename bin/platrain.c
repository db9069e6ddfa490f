/* platrain: run the Perceptron Learning Algorithm, and write the model that it ends on. */
#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>

#include "command/learner.h"
#include "geometry/margin.h"
#include "learn/moments.h"
#include "learn/vectors.h"

#define MOST_UPDATES_TO_AWAIT 1e9

static struct pla_rule *const rule = &pla_learner.rule;
static bool unlimited;

static const struct pla_option options[] = {
    {'e', "epochs", "N", PLA_WHOLE, &pla_learner.rule.epochs,
     "stop after N epochs (1000, then see if it can end)"},
    {'n', "updates", "N", PLA_WHOLE, &pla_learner.rule.updates, "stop after N updates"},
    {0, "streak", "M", PLA_COUNTING, &pla_learner.rule.streak, "stop after M right picks running"},
    {'a', "average", NULL, PLA_FLAG, &pla_learner.rule.average,
     "write the mean of the weights after each row"},
    {0, "margin", "X", PLA_NON_NEGATIVE, &pla_learner.rule.margin,
     "update while y * score <= X (0)"},
    {0, "aggressive", "C", PLA_POSITIVE, &pla_learner.rule.aggressive,
     "take passive-aggressive steps of at most C"},
    {0, "repeat", NULL, PLA_FLAG, &pla_learner.rule.repeat, "correct a row until it is right"},
    {0, "order", "cyclic|shuffle|reshuffle|random|restart", PLA_CHOICE, &pla_learner.rule.order,
     "the order of visiting rows (cyclic)"},
    {0},
};

static const struct pla_tool tool = {
    .name = "platrain",
    .operands = "[file ...]",
    .purpose = "Run the Perceptron Learning Algorithm, and write the model that it ends on.",
    .example = "plaaug data | platrain -v > w",
    .options = {options, pla_learner_options, pla_row_options},
};

static struct pla_margin margin;

/* The budget is about the work of the epochs already run, or of a second. All trials share it. */
static void find_margin(void)
{
    const struct pla_matrix *const rows = &pla_learner.reader.kept;
    const double spent = PLA_USUAL_EPOCHS * (double)pla_matrix_size(rows) / 8;
    pla_find_margin(&margin, rows, NULL, rows->count, PLA_MAX(spent, PLA_WORK_PER_SECOND));
}

static bool has_constant_column(const struct pla_matrix *rows)
{
    struct pla_column_moments *columns = pla_moments_of(rows);
    const bool found = pla_bias_column(columns, rows->width) != SIZE_MAX;
    free(columns);
    return found;
}

static void explain(struct pla_trial *trial, enum pla_verdict verdict, double bound)
{
    struct pla_text *const text = &trial->refusal;
    const bool biased = has_constant_column(trial->rows);
    /* Through the origin, --zero can make rows right that lie on every plane that comes near. */
    if (verdict == PLA_INSEPARABLE && !biased && rule->zero != PLA_ZERO_MISTAKE)
        verdict = PLA_UNDECIDED;
    if (!pla_run_failed(&trial->run))
        trial->run.state = PLA_OUT_OF_EPOCHS;
    pla_put_format(text, "not converged after %" PRIu64 " epochs", trial->run.epoch);
    if (verdict == PLA_INSEPARABLE)
        pla_put_string(text, ": the rows are not separable, so PLA would never stop; plapocket "
                             "finds a plane with few errors, and plaphi may make them separable");
    else if (verdict == PLA_UNDECIDED)
        pla_put_string(text, "; allow more with -e, or let plapocket find a model with few errors");
    else if (bound <= MOST_UPDATES_TO_AWAIT)
        pla_put_string(text,
                       ", though the rows are separable; allow more with -e, or raise --rate");
    else
        pla_put_format(text,
                       ": the rows are separable, but PLA may need %.2g updates; rescale "
                       "them with plascale, or let plamargin find the plane",
                       bound);
    if (verdict != PLA_SEPARABLE && !biased)
        pla_put_string(text, "; no column is constant, so the plane must pass through the origin: "
                             "add a bias with plaaug");
}

/*
 * Novikoff's bound holds for steps of one size from zero weights. A margin or another start adds
 * to it, and those terms are what keep a tiny rate from being waited for.
 */
static double updates_to_expect(const struct pla_run *run)
{
    const double length = pla_length(run->bank.weights, run->width);
    const double start = pla_learner.start == PLA_FROM_ZEROS ? 0 : 2 * length / margin.margin;
    return margin.bound + (2 * rule->margin / margin.margin / margin.margin + start) / rule->rate;
}

static void go_on_or_give_up(struct pla_trial *trial)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    struct pla_run *const run = &trial->run;
    /* Passive-aggressive steps shrink for ever, so for them it is enough that no row is wrong. */
    if (rule->aggressive > 0 ? pla_errors_of(&run->bank, run->classes, trial->rows, NULL) == 0
                             : !pla_run_has_mistake(run, trial->rows))
        return;
    if (run->classes == 2)
        pthread_once(&once, find_margin);
    const double bound = margin.verdict == PLA_SEPARABLE ? updates_to_expect(run) : INFINITY;
    if (bound <= MOST_UPDATES_TO_AWAIT && rule->aggressive == 0) {
        /* Rounding is outside the theorem, so there is a limit even now. */
        run->rule.epochs = PLA_UNLIMITED;
        run->rule.updates =
            run->updates + (uint64_t)(rule->class_rates ? MOST_UPDATES_TO_AWAIT : 2 * bound + 2);
        pla_run_epochs(run, trial->rows);
        if (run->state != PLA_OUT_OF_UPDATES)
            return;
    }
    explain(trial, margin.verdict, bound);
}

static void learn(struct pla_trial *trial)
{
    pla_run_epochs(&trial->run, trial->rows);
    /* A passive-aggressive pass is clean even if a row of zeros is wrong. */
    if (unlimited && (trial->run.state == PLA_OUT_OF_EPOCHS ||
                      (trial->run.state == PLA_CONVERGED && rule->aggressive > 0)))
        go_on_or_give_up(trial);
    pla_run_finish(&trial->run);
}

int main(int argc, char **argv)
{
    const struct pla_operands files = pla_parse_options(&tool, argc, argv);
    if (rule->aggressive > 0 && !pla_given("margin"))
        rule->margin = 1;
    if (rule->aggressive > 0 && rule->margin == 0)
        pla_misuse("--aggressive steps up to the margin, so it contradicts --margin 0");
    if (rule->margin > 0 && rule->zero != PLA_ZERO_MISTAKE)
        pla_misuse("a score of 0 is always short of the margin, so --zero contradicts --%s",
                   pla_given("margin") ? "margin" : "aggressive");
    unlimited = !pla_given("epochs") && !pla_given("updates");
    if (unlimited)
        rule->epochs = PLA_USUAL_EPOCHS;
    pla_prepare_learner(files);
    if (pla_can_stream())
        pla_learn_from_stream();
    pla_load_rows(&pla_learner.reader, pla_learner.request, NULL);
    pla_run_trials(learn);
}
