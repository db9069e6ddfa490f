/* Runs on rows held in memory, one for each seed or fold: on all cores, with results in order. */
#include <inttypes.h>

#include "files.h"
#include "learn/accelerate.h"
#include "learn/learner.h"
#include "messages.h"
#include "score/score.h"
#include "trainer.h"

enum { VALUES_PER_JOB = 1 << 16, MOST_TRIALS_PER_JOB = 64 };

/* What a worker has to show for one job. Messages are lines. */
struct results {
    struct pla_text models, stats, messages;
    struct pla_trainer failed;
    bool refused;
    double errors, total; /* of the latest run, by weight */
};

static struct {
    struct pla_learner *learner;
    void (*learn)(struct pla_trial *trial);
    uint64_t count;
    size_t per_job;
    struct pla_schema schema;
    uint32_t *order, *folds;
    double *held_scores;          /* by row, for --held-out */
    struct pla_examples examples; /* that all share, unless there are folds */
    struct pla_output *trace, *stats;
    struct results results[PLA_MOST_THREADS], all;
} trials;

/* Weights that are being learned on standardised rows are written for the original ones. */
bool pla_trace(struct pla_output *trace, const struct pla_weights *weights, struct pla_step step)
{
    struct pla_schema schema = trials.schema;
    struct pla_weights copy = {};
    schema.log_odds = false;
    /* Any other trace than PLA's own is of models that were judged as plaerr judges them. */
    schema.states_zero =
        trace != trials.trace || trials.learner->parameters.zero != PLA_ZERO_MISTAKE;
    if (!step.epoch)
        pla_put_model_comments(&trace->text, &schema);
    if (trials.learner->standardiser) {
        copy = pla_interleaved_copy(weights, schema.width);
        pla_unscale_weights(trials.learner->standardiser, &copy);
    }
    const bool finite =
        pla_put_weights(&trace->text, &schema, trials.order, copy.vectors ? &copy : weights, &step);
    pla_weights_free(&copy);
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
    return trials.folds ? number + 1 : trials.learner->parameters.seed + number;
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

/* Counts errors as plaerr does, on all the rows or on those of the fold that was held out. */
static void judge(struct pla_trainer *trainer, uint64_t number, double *errors, double *total)
{
    const struct pla_dataset *const data = &trials.learner->data;
    uint32_t *const held = trials.folds ? pla_allocate(data->rows.count, sizeof *held) : nullptr;
    pla_stop_packing(trainer);
    struct pla_examples judged = {&data->rows, held, 0, data->weights.values};
    *total = 0;
    for (size_t i = 0; i < data->rows.count; i++) {
        if (held && trials.folds[i] != number)
            continue;
        if (held)
            held[judged.count] = (uint32_t)i;
        if (trials.held_scores)
            (void)pla_scores(pla_row_at(&data->rows, i), &trainer->weights,
                             trials.held_scores + i * trainer->weights.vectors);
        judged.count++;
        *total += judged.weights ? judged.weights[i] : 1;
    }
    *errors = pla_errors_of(&trainer->weights, trainer->classes, &judged);
    free(held);
    if (isinf(*total))
        pla_die("overflow: the weights of the rows add up to more than a double can hold");
    if (isinf(*errors))
        trainer->state = PLA_OVERFLOWED;
}

static void report(struct pla_trial *trial, uint64_t number, struct results *results)
{
    struct pla_trainer *const trainer = &trial->trainer;
    judge(trainer, number, &results->errors, &results->total);
    pla_put_format(&results->stats, "%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 "\t%.15g\t%.15g\n",
                   name_of(number), trainer->updates, trainer->epoch, results->errors,
                   results->total);
    if (!trials.learner->verbose)
        return;
    begin_message(&results->messages, number);
    pla_put_format(&results->messages,
                   "%s after %" PRIu64 " update%s in %" PRIu64
                   " epoch%s; %.15g of %.15g %srows wrong%s\n",
                   trainer->state == PLA_CONVERGED ? "converged" : "stopped", trainer->updates,
                   plural(trainer->updates), trainer->epoch, plural(trainer->epoch),
                   results->errors, results->total, trials.folds ? "held-out " : "", trial->remark);
}

static void take_results(struct pla_trial *trial, uint64_t number, struct results *results)
{
    struct pla_trainer *const trainer = &trial->trainer;
    if (!pla_has_failed(trainer) && (trials.stats || trials.folds || trials.learner->verbose))
        report(trial, number, results);
    if (!pla_has_failed(trainer) && !trials.folds) {
        pla_put_model_comments(&results->models, &trials.schema);
        if (!pla_put_weights(&results->models, &trials.schema, trials.order, &trainer->weights,
                             nullptr))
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
    const struct pla_learner *const learner = trials.learner;
    struct pla_trial trial = {.learner = learner, .remark = ""};
    struct pla_trainer *const trainer = &trial.trainer;
    struct pla_accelerator accelerator;
    struct pla_parameters parameters = learner->parameters;
    parameters.seed += trials.folds ? 0 : number;
    pla_trainer_open(trainer, &parameters, trials.schema.labels.count,
                     trials.folds
                         ? pla_choose_examples(learner, learner->training_rows,
                                               learner->data.weights.values, trials.folds, number)
                         : trials.examples);
    pla_start_weights(learner, trainer, 0);
    pla_accelerate(&accelerator, trainer, &trials.learner->data);
    trainer->on_epoch = trials.count == 1 ? show_epoch : nullptr;
    trainer->on_update = trials.trace ? pla_trace_update : nullptr;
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

static void run_job(void *, size_t job, size_t worker)
{
    struct results *const results = &trials.results[worker];
    const uint64_t first = job * trials.per_job,
                   count = PLA_MIN(trials.per_job, trials.count - first);
    for (uint64_t k = 0; k < count && !pla_has_failed(&results->failed); k++)
        run_trial(first + k, results);
}

static void deliver(void *, size_t job, size_t worker)
{
    struct results *const results = &trials.results[worker];
    pla_check_trainer(trials.learner, &results->failed, 0);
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
    trials.all.errors += results->errors;
    trials.all.total += results->total;
    results->models.size = results->stats.size = results->messages.size = 0;
    if (trials.count > 1)
        pla_progress("%" PRIu64 " of %" PRIu64 " runs",
                     PLA_MIN((uint64_t)(job + 1) * trials.per_job, trials.count), trials.count);
}

static void plan_runs(const struct pla_learner *learner)
{
    const struct pla_dataset *const data = &learner->data;
    const size_t classes = trials.schema.labels.count;
    trials.examples =
        pla_choose_examples(learner, learner->training_rows, data->weights.values, nullptr, 0);
    if (data->rows.count && !trials.examples.count)
        pla_die(PLA_NO_WEIGHT);
    if (learner->held_out == PLA_ROC)
        pla_check_roc_classes(classes);
    if (learner->held_out != PLA_ERROR_RATE)
        trials.held_scores =
            pla_allocate(data->rows.count * pla_vectors_for(classes) + PLA_LANES, sizeof(double));
    trials.count = learner->folds ? learner->folds : learner->trials;
    trials.per_job = 1;
    if (learner->folds)
        trials.folds = pla_deal_folds(learner);
    else
        trials.per_job += PLA_MIN(VALUES_PER_JOB / (pla_matrix_size(&data->rows) + 1),
                                  PLA_MIN(trials.count / 16, MOST_TRIALS_PER_JOB));
}

void pla_run_trials(struct pla_learner *learner, void (*learn)(struct pla_trial *trial))
{
    trials.learner = learner;
    trials.learn = learn;
    trials.schema = pla_learned_schema(learner);
    trials.order = pla_indexes_in_order(&trials.schema.indexes);
    plan_runs(learner);
    trials.trace = pla_create(&learner->trace);
    trials.stats = pla_create(&learner->stats);
    /* A trace can be far larger than memory, so its runs write it in turn. */
    if (trials.trace)
        pla_set_threads(1);
    if (trials.stats)
        pla_put_format(&trials.stats->text, "%s\tupdates\tepochs\terrors\trows\n",
                       trials.folds ? "fold" : "seed");
    pla_parallel((trials.count - 1) / trials.per_job + 1, run_job, deliver, nullptr);
    if (trials.held_scores) {
        pla_write_held_out(learner, &trials.schema, trials.held_scores);
    } else if (trials.folds) {
        if (isinf(trials.all.total))
            pla_die("overflow: the weights of the rows add up to more than a double can hold");
        pla_put_number(&pla_stdout.text, trials.all.errors / trials.all.total);
        pla_put_char(&pla_stdout.text, '\n');
    }
    pla_exit(trials.all.refused ? PLA_EXIT_NO : 0);
}
