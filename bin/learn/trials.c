/* Runs on rows held in memory, one for each seed or fold: on all cores, with results in order. */
#include <inttypes.h>

#include "learn/learner.h"

enum { VALUES_PER_JOB = 1 << 16, MOST_TRIALS_PER_JOB = 64 };

/* What a worker has to show for one job. Messages are lines. */
struct results {
    struct pla_text models, stats, messages;
    struct pla_trainer failed;
    bool refused;
    double held_errors, held_weight; /* of a fold */
};

static struct {
    void (*learn)(struct pla_trial *trial);
    uint64_t count;
    size_t per_job;
    struct pla_schema schema;
    uint32_t *order, *folds;
    struct pla_examples examples; /* that all share, unless there are folds */
    struct pla_output *trace, *stats;
    struct results results[PLA_MOST_THREADS], all;
} trials;

/* Weights that were learned on standardised rows are written for the original ones. */
static bool put_weights(struct pla_text *text, const struct pla_weights *weights,
                        const struct pla_step *step)
{
    if (!pla_learner.standardiser)
        return pla_put_weights(text, &trials.schema, trials.order, weights, step);
    struct pla_weights copy = pla_interleaved_copy(weights, trials.schema.width);
    pla_unscale_weights(pla_learner.standardiser, &copy);
    const bool finite = pla_put_weights(text, &trials.schema, trials.order, &copy, step);
    pla_weights_free(&copy);
    return finite;
}

bool pla_trace(struct pla_output *trace, const struct pla_weights *weights, struct pla_step step)
{
    if (!step.epoch)
        pla_put_model_comments(&trace->text, &trials.schema);
    const bool finite = put_weights(&trace->text, weights, &step);
    pla_flush_if_full(trace);
    return finite;
}

void pla_trace_update(struct pla_trainer *trainer)
{
    if (trials.trace && !pla_trace(trials.trace, &trainer->weights, pla_step_of(trainer)))
        trainer->state = PLA_OVERFLOWED;
}

static void show_epoch(const struct pla_trainer *trainer, uint64_t mistakes)
{
    pla_progress("epoch %" PRIu64 ", %" PRIu64 " mistakes", trainer->epoch, mistakes);
}

/* A run goes by its seed, or by its fold from 1. */
static uint64_t name_of(uint64_t number)
{
    return trials.folds ? number + 1 : pla_learner.parameters.seed + number;
}

static void begin_message(struct pla_text *text, uint64_t number)
{
    if (trials.count > 1)
        pla_put_format(text, "%s %" PRIu64 ": ", trials.folds ? "fold" : "seed", name_of(number));
}

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

/* Counts the errors on all the rows, or on those of the fold that was held out. */
static void report(struct pla_trial *trial, uint64_t number, struct results *results)
{
    struct pla_trainer *const trainer = &trial->trainer;
    const struct pla_dataset *const data = &pla_learner.data;
    uint32_t *const held =
        trials.folds ? pla_allocate(data->rows.count / trials.count + 1, sizeof *held) : NULL;
    struct pla_examples judged = {&data->rows, held, held ? 0 : data->rows.count, NULL};
    for (size_t i = 0; held && i < data->rows.count; i++) {
        if (trials.folds[i] == number) {
            held[judged.count++] = (uint32_t)i;
            results->held_weight += data->weights.values ? data->weights.values[i] : 1;
        }
    }
    const double errors = results->held_errors =
        pla_errors_of(&trainer->weights, trainer->classes, &judged);
    judged.weights = data->weights.values;
    if (held && judged.weights)
        results->held_errors = pla_errors_of(&trainer->weights, trainer->classes, &judged);
    free(held);
    if (isinf(errors))
        trainer->state = PLA_OVERFLOWED;
    pla_put_format(&results->stats, "%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 "\t%.0f\t%zu\n",
                   name_of(number), trainer->updates, trainer->epoch, errors, judged.count);
    if (!pla_learner.verbose)
        return;
    begin_message(&results->messages, number);
    pla_put_format(&results->messages,
                   "%s after %" PRIu64 " update%s in %" PRIu64
                   " epoch%s; %.0f of %zu %srows wrong%s\n",
                   trainer->state == PLA_CONVERGED ? "converged" : "stopped", trainer->updates,
                   plural(trainer->updates), trainer->epoch, plural(trainer->epoch), errors,
                   judged.count, trials.folds ? "held-out " : "", trial->remark);
}

static void take_results(struct pla_trial *trial, uint64_t number, struct results *results)
{
    struct pla_trainer *const trainer = &trial->trainer;
    if (!pla_has_failed(trainer) && (trials.stats || trials.folds || pla_learner.verbose))
        report(trial, number, results);
    if (!pla_has_failed(trainer) && !trials.folds) {
        pla_put_model_comments(&results->models, &trials.schema);
        if (!put_weights(&results->models, &trainer->weights, NULL))
            trainer->state = PLA_OVERFLOWED;
    }
    if (pla_has_failed(trainer))
        results->failed = *trainer;
    if (trial->refusal.size) {
        results->refused = true;
        begin_message(&results->messages, number);
        pla_put_format(&results->messages, "%s\n", pla_text_string(&trial->refusal));
    }
}

static void run_trial(uint64_t number, struct results *results)
{
    const struct pla_dataset *const data = &pla_learner.data;
    struct pla_trial trial = {.remark = ""};
    struct pla_trainer *const trainer = &trial.trainer;
    struct pla_accelerator accelerator;
    struct pla_parameters parameters = pla_learner.parameters;
    parameters.seed += trials.folds ? 0 : number;
    pla_trainer_open(
        trainer, &parameters, trials.schema.labels.count,
        trials.folds ? pla_choose_examples(&data->rows, data->weights.values, trials.folds, number)
                     : trials.examples);
    pla_start_weights(trainer, 0);
    pla_accelerate(&accelerator, trainer);
    trainer->on_epoch = trials.count == 1 ? show_epoch : NULL;
    trainer->on_update = trials.trace ? pla_trace_update : NULL;
    pla_trace_update(trainer);
    if (trainer->examples.count)
        trials.learn(&trial);
    take_results(&trial, number, results);
    free(trial.refusal.bytes);
    if (trials.folds)
        pla_examples_free(&trainer->examples);
    pla_accelerator_close(&accelerator);
    pla_trainer_close(trainer);
}

static void run_job(void *context, size_t job, size_t worker)
{
    (void)context;
    struct results *const results = &trials.results[worker];
    const uint64_t first = job * trials.per_job,
                   count = PLA_MIN(trials.per_job, trials.count - first);
    for (uint64_t k = 0; k < count && !pla_has_failed(&results->failed); k++)
        run_trial(first + k, results);
}

static void deliver(void *context, size_t job, size_t worker)
{
    (void)context;
    struct results *const results = &trials.results[worker];
    pla_check_trainer(&results->failed, 0);
    /* A model is written only once its trace and statistics are. */
    if (trials.trace)
        pla_flush(trials.trace);
    if (trials.stats)
        pla_write(trials.stats, pla_text_span(&results->stats));
    pla_write(&pla_stdout, pla_text_span(&results->models));
    for (const char *line = pla_text_string(&results->messages), *end; (end = strchr(line, '\n'));
         line = end + 1)
        pla_say("%.*s", (int)(end - line), line);
    trials.all.refused |= results->refused;
    trials.all.held_errors += results->held_errors;
    trials.all.held_weight += results->held_weight;
    results->models.size = results->stats.size = results->messages.size = 0;
    results->held_weight = 0;
    if (trials.count > 1)
        pla_progress("%" PRIu64 " of %" PRIu64 " runs",
                     PLA_MIN((uint64_t)(job + 1) * trials.per_job, trials.count), trials.count);
}

static void plan_runs(const struct pla_dataset *data)
{
    trials.examples = pla_choose_examples(&data->rows, data->weights.values, NULL, 0);
    if (data->rows.count && !trials.examples.count)
        pla_die(PLA_NO_WEIGHT);
    if (pla_learner.folds > data->rows.count)
        pla_die("there are %zu rows, too few for %" PRIu64 " folds", data->rows.count,
                pla_learner.folds);
    trials.count = pla_learner.folds ? pla_learner.folds : pla_learner.trials;
    trials.per_job = 1;
    if (pla_learner.folds)
        trials.folds = pla_deal_folds(&data->rows, pla_learner.folds, pla_learner.parameters.seed);
    else
        trials.per_job += PLA_MIN(VALUES_PER_JOB / (pla_matrix_size(&data->rows) + 1),
                                  PLA_MIN(trials.count / 16, MOST_TRIALS_PER_JOB));
}

void pla_run_trials(void (*learn)(struct pla_trial *trial))
{
    trials.learn = learn;
    trials.schema = pla_learned_schema();
    trials.order = pla_indexes_in_order(&trials.schema.indexes);
    plan_runs(&pla_learner.data);
    /* A trace can be far larger than memory, so its runs write it in turn. */
    if ((trials.trace = pla_create(&pla_learner.trace)))
        pla_set_threads(1);
    if ((trials.stats = pla_create(&pla_learner.stats)))
        pla_put_format(&trials.stats->text, "%s\tupdates\tepochs\terrors\trows\n",
                       trials.folds ? "fold" : "seed");
    pla_parallel((trials.count - 1) / trials.per_job + 1, run_job, deliver, NULL);
    if (trials.folds) {
        if (isinf(trials.all.held_weight))
            pla_die("overflow: the weights of the rows add up to more than a double can hold");
        pla_put_number(&pla_stdout.text, trials.all.held_errors / trials.all.held_weight);
        pla_put_char(&pla_stdout.text, '\n');
    }
    pla_exit(trials.all.refused ? PLA_EXIT_NO : 0);
}
