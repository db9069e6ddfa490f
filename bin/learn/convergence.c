#include <inttypes.h>

#include "data/vectors.h"
#include "learn/accelerate.h"
#include "learn/learner.h"
#include "margin/margin.h"
#include "score/score.h"

static constexpr double MOST_UPDATES_TO_AWAIT = 1e9;

/* The budget is about the work of the epochs already run, or of a second. */
static void find_separation(struct pla_separation *found, const struct pla_examples *examples)
{
    const double spent = (double)PLA_USUAL_EPOCHS * (double)pla_matrix_size(examples->rows) / 8;
    pla_find_margin(found, examples, PLA_NONE, PLA_MAX(spent, PLA_WORK_PER_SECOND));
}

/* Trials have the same examples, so they share one search; but each fold has its own. */
static struct pla_separation separation_of(const struct pla_trainer *trainer, bool is_fold)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct pla_separation shared;
    static bool is_known;
    if (trainer->classes > 2 || trainer->parameters.dual)
        return (struct pla_separation){};
    pthread_mutex_lock(&lock);
    if (!is_known || is_fold) {
        pla_separation_free(&shared);
        find_separation(&shared, &trainer->examples);
    }
    is_known = true;
    const struct pla_separation found = shared;
    pthread_mutex_unlock(&lock);
    return found;
}

static bool has_constant_column(const struct pla_matrix *rows)
{
    struct pla_column_moments *columns = pla_moments_of(rows, nullptr);
    const bool found = pla_bias_column(columns, rows->width) != PLA_NONE;
    free(columns);
    return found;
}

static void explain(struct pla_trial *trial, enum pla_verdict verdict, double bound)
{
    struct pla_trainer *const trainer = &trial->trainer;
    struct pla_text *const text = &trial->refusal;
    const bool biased = trainer->parameters.dual || has_constant_column(trainer->examples.rows);
    /* Through the origin, --zero can make rows right that lie on every plane that comes near. */
    if (verdict == PLA_INSEPARABLE && !biased && trainer->parameters.zero != PLA_ZERO_MISTAKE)
        verdict = PLA_UNDECIDED;
    if (!pla_has_failed(trainer))
        trainer->state = PLA_OUT_OF_EPOCHS;
    pla_put_format(text, "not converged after %" PRIu64 " epochs", trainer->epoch);
    if (verdict == PLA_INSEPARABLE && !biased)
        pla_put_string(text, ": with no constant column the plane must pass through the origin; "
                             "add a bias with plaaug");
    else if (verdict == PLA_INSEPARABLE)
        pla_put_string(text,
                       ": the rows are not separable; plapocket finds a plane with few errors");
    else if (verdict == PLA_UNDECIDED)
        pla_put_string(text, ": the rows may not be separable; allow more with -e");
    else if (bound <= MOST_UPDATES_TO_AWAIT)
        pla_put_string(text, ", though the rows are separable; allow more with -e");
    else
        pla_put_format(
            text,
            ": the rows are separable, but PLA may need %.2g updates; rescale them with plascale",
            bound);
}

/*
 * Novikoff's bound holds for steps of one size from zero weights. A margin or another start adds
 * to it, and those terms are what keep a tiny rate from being waited for.
 */
static double updates_to_expect(const struct pla_trial *trial, const struct pla_separation *found)
{
    const struct pla_trainer *const trainer = &trial->trainer;
    const double length = pla_length(trainer->weights.values, trainer->width);
    const double start = trial->learner->start == PLA_FROM_ZEROS ? 0 : 2 * length / found->margin;
    return found->bound + (2 * trainer->parameters.margin / found->margin / found->margin + start) /
                              trainer->parameters.rate;
}

void pla_go_on_or_give_up(struct pla_trial *trial)
{
    struct pla_trainer *const trainer = &trial->trainer;
    const bool is_aggressive = trainer->parameters.aggressive > 0;
    pla_stop_packing(trainer);
    /* Passive-aggressive steps shrink for ever, so for them it is enough that no row is wrong. */
    if (is_aggressive ? pla_errors_of(&trainer->weights, trainer->classes, &trainer->examples) == 0
                      : !pla_has_mistake(trainer))
        return;
    const struct pla_separation found = separation_of(trainer, trial->learner->folds);
    const double bound =
        found.verdict == PLA_SEPARABLE ? updates_to_expect(trial, &found) : INFINITY;
    if (bound <= MOST_UPDATES_TO_AWAIT && !is_aggressive) {
        /* Rounding is outside the theorem, so there is a limit even now. */
        trainer->parameters.epochs = PLA_UNLIMITED;
        trainer->parameters.updates =
            trainer->updates +
            (uint64_t)(trainer->examples.weights ? MOST_UPDATES_TO_AWAIT : 2 * bound + 2);
        pla_train_epochs(trainer);
        if (trainer->state != PLA_OUT_OF_UPDATES)
            return;
    }
    explain(trial, found.verdict, bound);
}
