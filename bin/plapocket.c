/* plapocket: run PLA, and write the best model seen on the way. */
#include <inttypes.h>

#include "files.h"
#include "learn/learner.h"
#include "messages.h"
#include "pocket/pocket.h"
#include "refine/refine.h"

enum { USUAL_UPDATES = 10000 };

static struct pla_parameters parameters = {PLA_TEXTBOOK, .order = PLA_RANDOM};
static enum pla_accept accept_rule;
static bool refine, shows_progress;
static struct pla_output best_trace_file = PLA_TRACE_FILE, *best_trace;

static const struct pla_option options[] = {
    {'n', "updates", "N", PLA_WHOLE, &parameters.updates,
     "stop after N updates (10000, unless -e is given)"},
    {'e', "epochs", "N", PLA_WHOLE, &parameters.epochs, "stop after N epochs"},
    {0, "accept", "any|no-worse|better", PLA_CHOICE, &accept_rule, "which updates to take (any)"},
    {0, "refine", nullptr, PLA_FLAG, &refine, "then search on for fewer errors"},
    {0, "trace-best", "FILE", PLA_OUTPUT_FILE, &best_trace_file,
     "write the pocket's model after each update"},
    {0, "order", PLA_ORDER_NAMES, PLA_CHOICE, &parameters.order,
     "the order of visiting rows (random)"},
    {0, "zero", PLA_ZERO_NAMES, PLA_CHOICE, &parameters.zero, "what a score of 0 is (mistake)"},
    {},
};

static const struct pla_tool tool = {
    .name = "plapocket",
    .operands = "[file ...]",
    .purpose = "Run the perceptron, and write the model with the fewest errors on the way.",
    .example = "plaaug noisy | plapocket -n 100 > w",
    .writes = PLA_WRITES_MODEL,
    .options = {options, pla_run_options, pla_learner_options, pla_row_options},
};

static void trace_best(const struct pla_pocket *pocket, struct pla_trainer *trainer)
{
    if (best_trace && !pla_trace(best_trace, &pocket->best, pla_step_of(trainer)))
        trainer->state = PLA_OVERFLOWED;
}

static void watch_update(struct pla_trainer *trainer)
{
    struct pla_pocket *const pocket = trainer->observer;
    pla_pocket_consider(pocket);
    pla_trace_update(trainer);
    trace_best(pocket, trainer);
    if (!shows_progress)
        return;
    if (pocket->judged.weights)
        pla_progress("update %" PRIu64, trainer->updates);
    else
        pla_progress("update %" PRIu64 ", %.0f mistakes at best", trainer->updates, pocket->errors);
}

static void learn(struct pla_trial *trial)
{
    struct pla_trainer *const trainer = &trial->trainer;
    struct pla_pocket pocket;
    double *const costs = pla_error_costs(trial->learner, &trainer->examples);
    pla_pocket_open(&pocket, trainer, accept_rule, costs, best_trace);
    trace_best(&pocket, trainer);
    trainer->observer = &pocket;
    trainer->on_update = watch_update;
    trainer->on_epoch = nullptr;
    pla_train_epochs(trainer);
    pla_pocket_close(&pocket);
    trainer->observer = nullptr;
    pla_train_finish(trainer);
    if (refine && !pla_has_failed(trainer)) {
        struct pla_examples judged = trainer->examples;
        judged.weights = costs;
        const bool optimal = pla_refine(&judged, trainer->parameters.seed, &trainer->weights);
        trial->remark = optimal ? " after refining, which is optimal" : " after refining";
        /* The trace ends on the answer, as a last step that no row led to. */
        if (best_trace)
            (void)pla_trace(best_trace, &trainer->weights,
                            (struct pla_step){trainer->epoch + 1, 0});
    }
    if (best_trace)
        pla_flush(best_trace);
    free(costs);
}

int main(int argc, char **argv)
{
    const struct pla_operands files = pla_parse_options(&tool, argc, argv);
    if (!pla_given("updates") && !pla_given("epochs"))
        parameters.updates = USUAL_UPDATES;
    if (parameters.order == PLA_RESTART && accept_rule != PLA_ACCEPT_ANY)
        pla_usage_error(
            "--order restart would try a refused update for ever, so it contradicts --accept");
    pla_conflict("folds", "trace-best");
    struct pla_learner *const learner = pla_open_learner(&parameters, files);
    pla_load_learner(learner);
    shows_progress = learner->trials == 1 && !learner->folds;
    const size_t classes = learner->data.reader.schema.labels.count;
    if (refine && classes > 2)
        pla_usage_error("--refine is for two classes, and there are %zu", classes);
    best_trace = pla_create(&best_trace_file);
    if (best_trace)
        pla_set_threads(1);
    pla_run_trials(learner, learn);
}
