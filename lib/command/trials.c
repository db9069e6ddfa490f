/* Runs on rows held in memory: on all cores, with their results in seed order. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/parallel.h"
#include "command/learner.h"
#include "rows/writer.h"

enum { VALUES_PER_JOB = 1 << 16, MOST_TRIALS_PER_JOB = 64 };

/* What a worker has to show for one job. Messages are lines. */
struct results {
    struct pla_text models, stats, messages;
    struct pla_run failed;
    bool refused;
};

static struct {
    void (*learn)(struct pla_trial *trial);
    size_t per_job;
    uint32_t *order;
    struct pla_output *trace, *stats;
    struct results results[PLA_MOST_THREADS];
    bool refused;
} trials;

static void trace_step(struct pla_run *run, struct pla_step step)
{
    if (!pla_put_weights(&trials.trace->text, pla_learned_form(), trials.order, &run->bank, &step))
        run->state = PLA_OVERFLOWED;
    pla_flush_if_full(trials.trace);
}

void pla_trace_update(void *watcher, struct pla_run *run)
{
    (void)watcher;
    if (trials.trace)
        trace_step(run, (struct pla_step){run->epoch, run->row + 1});
}

static void show_epoch(void *watcher, uint64_t epoch, uint64_t mistakes)
{
    (void)watcher;
    pla_progress("epoch %" PRIu64 ", %" PRIu64 " mistakes", epoch, mistakes);
}

static void put_seed(struct pla_text *text, const struct pla_run *run)
{
    if (pla_learner.trials > 1)
        pla_put_format(text, "seed %" PRIu64 ": ", run->rule.seed);
}

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

static void report(struct pla_trial *trial, struct results *results)
{
    struct pla_run *const run = &trial->run;
    const double errors = pla_errors_of(&run->bank, run->classes, trial->rows, NULL);
    if (isinf(errors)) {
        run->state = PLA_OVERFLOWED;
        return;
    }
    pla_put_format(&results->stats, "%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 "\t%.0f\t%zu\n",
                   run->rule.seed, run->updates, run->epoch, errors, trial->rows->count);
    if (!pla_learner.verbose)
        return;
    put_seed(&results->messages, run);
    pla_put_format(
        &results->messages,
        "%s after %" PRIu64 " update%s in %" PRIu64 " epoch%s; %.0f of %zu rows wrong%s\n",
        run->state == PLA_CONVERGED ? "converged" : "stopped", run->updates, plural(run->updates),
        run->epoch, plural(run->epoch), errors, trial->rows->count, trial->remark);
}

static void run_trial(uint64_t seed, struct results *results)
{
    const struct pla_form *const form = pla_learned_form();
    struct pla_trial trial = {.rows = &pla_learner.reader.kept, .remark = ""};
    struct pla_run *const run = &trial.run;
    struct pla_rule rule = pla_learner.rule;
    rule.seed = seed;
    pla_run_open(run, &rule, form->labels.names.count);
    pla_start_weights(run);
    run->epoch_ended = pla_learner.trials == 1 ? show_epoch : NULL;
    if (trials.trace) {
        run->updated = pla_trace_update;
        pla_put_model_comments(&trials.trace->text, form);
        trace_step(run, (struct pla_step){0});
    }
    if (trial.rows->count)
        trials.learn(&trial);
    if (!pla_run_failed(run) && (trials.stats || pla_learner.verbose))
        report(&trial, results);
    if (pla_run_failed(run)) {
        results->failed = *run;
    } else {
        pla_put_model_comments(&results->models, form);
        (void)pla_put_weights(&results->models, form, trials.order, &run->bank, NULL);
    }
    if (trial.refusal.size && !pla_run_failed(run)) {
        results->refused = true;
        put_seed(&results->messages, run);
        pla_put_format(&results->messages, "%s\n", pla_text_string(&trial.refusal));
    }
    free(trial.refusal.bytes);
    pla_run_close(run);
}

static void run_job(void *context, size_t job, size_t worker)
{
    (void)context;
    struct results *const results = &trials.results[worker];
    const uint64_t first = job * trials.per_job;
    const uint64_t count = PLA_MIN(trials.per_job, pla_learner.trials - first);
    for (uint64_t k = 0; k < count && !pla_run_failed(&results->failed); k++)
        run_trial(pla_learner.rule.seed + first + k, results);
}

static void deliver(void *context, size_t job, size_t worker)
{
    (void)context;
    struct results *const results = &trials.results[worker];
    pla_check_run(&results->failed, 0);
    /* A model is written only once its trace and statistics are. */
    if (trials.trace)
        pla_flush(trials.trace);
    if (trials.stats)
        pla_write(trials.stats, pla_text_span(&results->stats));
    pla_write(pla_stdout, pla_text_span(&results->models));
    for (const char *line = pla_text_string(&results->messages), *end; (end = strchr(line, '\n'));
         line = end + 1)
        pla_say("%.*s", (int)(end - line), line);
    trials.refused |= results->refused;
    results->models.size = results->stats.size = results->messages.size = 0;
    if (pla_learner.trials > 1)
        pla_progress("%" PRIu64 " of %" PRIu64 " trials",
                     PLA_MIN((uint64_t)(job + 1) * trials.per_job, pla_learner.trials),
                     pla_learner.trials);
}

static void balance_classes(void)
{
    static double rates[PLA_MOST_CLASSES], costs[PLA_MOST_CLASSES];
    pla_balance(&pla_learner.reader.kept, pla_learned_form()->labels.names.count, rates, costs);
    pla_learner.rule.class_rates = rates;
    pla_learner.costs = costs;
}

void pla_run_trials(void (*learn)(struct pla_trial *trial))
{
    if (pla_learner.balance)
        balance_classes();
    trials.learn = learn;
    trials.order = pla_indexes_in_order(&pla_learned_form()->indexes);
    trials.per_job = PLA_MIN(VALUES_PER_JOB / (pla_matrix_size(&pla_learner.reader.kept) + 1),
                             PLA_MIN(pla_learner.trials / 16, MOST_TRIALS_PER_JOB)) +
                     1;
    if (pla_learner.trace_path) {
        /* A trace can be far larger than memory, so its runs write it in turn. */
        pla_set_threads(1);
        trials.trace = pla_create(pla_learner.trace_path);
    }
    if (pla_learner.stats_path) {
        trials.stats = pla_create(pla_learner.stats_path);
        pla_put_string(&trials.stats->text, "seed\tupdates\tepochs\terrors\trows\n");
    }
    pla_parallel((pla_learner.trials - 1) / trials.per_job + 1, run_job, deliver, NULL);
    pla_exit(trials.refused ? PLA_EXIT_NO : 0);
}
