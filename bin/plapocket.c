/* plapocket: run PLA, and write the best model seen on the way. */
#include <inttypes.h>

#include "command/learner.h"
#include "geometry/refine.h"
#include "learn/pocket.h"

enum { USUAL_UPDATES = 10000 };

static struct pla_rule *const rule = &pla_learner.rule;
static enum pla_accept accept_rule;
static bool refine;

static const struct pla_option options[] = {
    {'n', "updates", "N", PLA_WHOLE, &pla_learner.rule.updates,
     "stop after N updates (10000, unless -e is given)"},
    {'e', "epochs", "N", PLA_WHOLE, &pla_learner.rule.epochs, "stop after N epochs"},
    {0, "accept", "any|no-worse|better", PLA_CHOICE, &accept_rule, "which updates to take (any)"},
    {0, "refine", NULL, PLA_FLAG, &refine, "then search on for fewer errors"},
    {0, "order", "cyclic|shuffle|reshuffle|random|restart", PLA_CHOICE, &pla_learner.rule.order,
     "the order of visiting rows (random)"},
    {0},
};

static const struct pla_tool tool = {
    .name = "plapocket",
    .operands = "[file ...]",
    .purpose = "Run the perceptron, and write the model with the fewest errors on the way.",
    .example = "plaaug noisy | plapocket -n 100 > w",
    .options = {options, pla_learner_options, pla_row_options},
};

static void watch_update(void *watcher, struct pla_run *run)
{
    struct pla_pocket *const pocket = watcher;
    pla_pocket_consider(pocket);
    pla_trace_update(NULL, run);
    if (pla_learner.trials == 1 && pla_learner.costs)
        pla_progress("update %" PRIu64, run->updates);
    else if (pla_learner.trials == 1)
        pla_progress("update %" PRIu64 ", %.0f mistakes at best", run->updates, pocket->errors);
}

static void learn(struct pla_trial *trial)
{
    struct pla_run *const run = &trial->run;
    struct pla_pocket pocket;
    pla_pocket_open(&pocket, run, trial->rows, accept_rule, pla_learner.costs);
    run->watcher = &pocket;
    run->updated = watch_update;
    run->epoch_ended = NULL;
    pla_run_epochs(run, trial->rows);
    pla_pocket_close(&pocket);
    run->watcher = NULL;
    pla_run_finish(run);
    if (refine && !pla_run_failed(run)) {
        const bool optimal =
            pla_refine(trial->rows, pla_learner.costs, run->rule.seed, run->bank.weights);
        trial->remark = optimal ? " after refining, which is optimal" : " after refining";
    }
}

int main(int argc, char **argv)
{
    rule->order = PLA_RANDOM;
    const struct pla_operands files = pla_parse_options(&tool, argc, argv);
    if (!pla_given("updates") && !pla_given("epochs"))
        rule->updates = USUAL_UPDATES;
    if (rule->order == PLA_RESTART && accept_rule != PLA_ACCEPT_ANY)
        pla_misuse(
            "--order restart would try a refused update for ever, so it contradicts --accept");
    pla_prepare_learner(files);
    pla_load_rows(&pla_learner.reader, pla_learner.request, NULL);
    const size_t classes = pla_learned_form()->labels.names.count;
    if (refine && classes > 2)
        pla_misuse("--refine is for two classes, and there are %zu", classes);
    pla_run_trials(learn);
}
