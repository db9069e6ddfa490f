#include "learn/run.h"

#include <stdlib.h>

#include "learn/mistakes.h"
#include "learn/vectors.h"

enum {
    MOST_REPEATS = 1 << 20, /* on one visit, so that a tiny rate cannot hang the run */
    CHASED_AT_ONCE = 1024,
    CHASED_SPACING = 16, /* mistakes that lie closer than this are chased, not scanned for */
};

void pla_run_open(struct pla_run *run, const struct pla_rule *rule, size_t classes)
{
    const size_t lines = pla_lines_for(classes);
    *run = (struct pla_run){.rule = *rule,
                            .classes = classes,
                            .bank = {NULL, lines, pla_stride_for(lines)},
                            .cpu = pla_cpu(),
                            .random = pla_random_stream(rule->seed, PLA_FOR_ORDER, 0)};
    run->scores = malloc(PLA_ROWS_AT_ONCE * run->bank.stride * sizeof *run->scores);
    if (!run->scores)
        run->state = PLA_OUT_OF_MEMORY;
    else if (!rule->updates)
        run->state = PLA_OUT_OF_UPDATES;
    pla_run_widen(run, 0);
}

static bool enlarge(double **array, size_t size, size_t new_size)
{
    double *larger = aligned_alloc(PLA_ALIGNMENT, new_size * sizeof *larger);
    if (!larger)
        return false;
    if (size)
        memcpy(larger, *array, size * sizeof *larger);
    memset(larger + size, 0, (new_size - size) * sizeof *larger);
    free(*array);
    *array = larger;
    return true;
}

void pla_run_widen(struct pla_run *run, size_t width)
{
    if (width >= run->room) {
        const size_t room = pla_padded(PLA_MAX(width + 1, run->room + run->room / 2));
        const size_t size = run->room * run->bank.stride, new_size = room * run->bank.stride;
        if (!enlarge(&run->bank.weights, size, new_size) ||
            (run->rule.average && !enlarge(&run->lag, size, new_size))) {
            run->state = PLA_OUT_OF_MEMORY;
            return;
        }
        run->room = room;
    }
    run->width = width;
}

void pla_run_close(struct pla_run *run)
{
    free(run->bank.weights);
    free(run->lag);
    free(run->scores);
    free(run->order);
    pla_sieve_free(&run->sieve);
}

/* Adds step * y * x, or with several classes moves step * x from the rival to the true class. */
static inline void add_step(struct pla_run *run, double *weights, const struct pla_matrix *rows,
                            size_t i, size_t rival, double step)
{
    const struct pla_row row = pla_row_at(rows, i);
    const size_t stride = run->bank.stride, truth = rows->classes[i];
    if (run->mirror.weights && weights == run->bank.weights) {
        pla_mirror_add(&run->mirror, truth, step, row.values);
        pla_mirror_add(&run->mirror, rival, -step, row.values);
    } else if (run->classes > 2) {
        for (size_t k = 0; k < row.size; k++) {
            double *const column = weights + pla_column_at(row, k) * stride;
            const double change = step * row.values[k];
            column[truth] += change;
            column[rival] -= change;
        }
    } else if (rows->sparse) {
        pla_add_row(weights, step * pla_sign_at(rows, i), row);
    } else {
        run->cpu->scan->add(weights, step * pla_sign_at(rows, i), row.values, row.size);
    }
}

static double step_for(const struct pla_rule *rule, size_t class, double step)
{
    return rule->class_rates ? step * rule->class_rates[class] : step;
}

static void update(struct pla_run *run, const struct pla_matrix *rows, size_t i,
                   const struct pla_lead *lead)
{
    const struct pla_rule *const rule = &run->rule;
    double step = rule->rate;
    if (rule->aggressive > 0) {
        /* PA-I of Crammer et al. (2006): just enough to reach the margin, but at most C. */
        const double reach = pla_squared_length(pla_row_at(rows, i)) * (run->classes == 2 ? 1 : 2);
        const double enough = (rule->margin - lead->size) / reach;
        step *= PLA_MIN(rule->aggressive, enough);
        if (!isfinite(reach))
            run->state = PLA_OVERFLOWED;
    }
    step = step_for(rule, rows->classes[i], step);
    add_step(run, run->bank.weights, rows, i, lead->rival, step);
    if (run->lag)
        add_step(run, run->lag, rows, i, lead->rival, step * (double)run->visits);
    run->row = i;
    if (++run->updates == rule->updates && run->state == PLA_RUNNING)
        run->state = PLA_OUT_OF_UPDATES;
    if (run->updated)
        run->updated(run->watcher, run);
}

/* A row that an update does not help, such as one of zeros, is not repeated. */
static void correct(struct pla_run *run, const struct pla_matrix *rows, size_t i,
                    struct pla_lead *lead)
{
    update(run, rows, i, lead);
    for (int repeats = 0; run->rule.repeat && repeats < MOST_REPEATS; repeats++) {
        const struct pla_lead before = *lead;
        if (run->state != PLA_RUNNING || pla_check_exactly(run, rows, NULL, i, i + 1, lead) != i ||
            (lead->size <= before.size && lead->rival == before.rival))
            break;
        update(run, rows, i, lead);
    }
}

/*
 * May updates follow each other unseen? Watchers and exact leads need the bank at each one, and a
 * restart's epoch ends at the first.
 */
static bool runs_freely(const struct pla_run *run)
{
    const struct pla_rule *const rule = &run->rule;
    return !run->updated && rule->aggressive == 0 && !rule->repeat && rule->order != PLA_RESTART;
}

static bool is_worth_chasing(const struct pla_run *run)
{
    return run->spacing < CHASED_SPACING && !run->sieve.on &&
           run->rule.updates - run->updates > CHASED_AT_ONCE;
}

/* Lets the kernel visit and update for a while, then counts what it did. Returns where it ended. */
static size_t chase(struct pla_run *run, const struct pla_matrix *rows, size_t from)
{
    const struct pla_rule *const rule = &run->rule;
    const struct pla_scan scan = {rows, run->order, run->bank.weights, rule->margin};
    const size_t to = PLA_MIN(from + CHASED_AT_ONCE, rows->count);
    uint32_t places[CHASED_AT_ONCE];
    struct pla_chase made = {run->bank.weights,
                             {-step_for(rule, 0, rule->rate), step_for(rule, 1, rule->rate)},
                             places,
                             0};
    const size_t reached = run->cpu->scan->chase(&scan, from, to, &made);
    for (size_t k = 0; run->lag && k < made.count; k++) {
        const size_t i = pla_listed(run->order, places[k]);
        add_step(run, run->lag, rows, i, 0,
                 step_for(rule, rows->classes[i], rule->rate) *
                     (double)(run->visits + places[k] - from));
    }
    if (made.count)
        run->row = pla_listed(run->order, places[made.count - 1]);
    run->updates += made.count;
    run->visits += reached - from;
    run->sieve.work += reached - from;
    run->spacing = (reached - from) / (made.count + 1);
    return reached;
}

static void sweep(struct pla_run *run, const struct pla_matrix *rows)
{
    const bool may_chase =
        !rows->sparse && run->classes == 2 && runs_freely(run) && run->rule.streak == PLA_UNLIMITED;
    for (size_t at = 0; at < rows->count && run->state == PLA_RUNNING;) {
        if (may_chase && is_worth_chasing(run))
            at = chase(run, rows, at);
        const size_t end = at + PLA_MIN(rows->count - at, run->rule.streak - run->streak);
        struct pla_lead lead = {0};
        const size_t found = pla_next_mistake(run, rows, at, end, &lead);
        run->visits += found - at;
        run->streak += found - at;
        run->spacing = (7 * run->spacing + found - at) / 8;
        if (found == end) {
            if (run->streak == run->rule.streak && run->state == PLA_RUNNING)
                run->state = PLA_ON_STREAK;
            return;
        }
        correct(run, rows, pla_listed(run->order, found), &lead);
        run->visits++;
        run->streak = 0;
        if (run->sieve.on)
            pla_sieve_follow(&run->sieve, run->bank.weights);
        if (run->rule.order == PLA_RESTART)
            return;
        at = found + 1;
    }
}

void pla_run_block(struct pla_run *run, const struct pla_matrix *rows)
{
    run->epoch = 1;
    sweep(run, rows);
}

/* Returns whether the order changed. */
static bool choose_order(struct pla_run *run, size_t count)
{
    const enum pla_order order = run->rule.order;
    if (order == PLA_CYCLIC || order == PLA_RESTART || (order == PLA_SHUFFLE && run->order))
        return false;
    if (!run->order && !(run->order = calloc(count + 1, sizeof *run->order))) {
        run->state = PLA_OUT_OF_MEMORY;
        return false;
    }
    struct pla_random random = run->random;
    for (size_t k = 0; k < count; k++) {
        const size_t pick = pla_random_below(&random, order == PLA_RANDOM ? count : k + 1);
        if (order == PLA_RANDOM) {
            run->order[k] = (uint32_t)pick;
        } else {
            run->order[k] = run->order[pick];
            run->order[pick] = (uint32_t)k;
        }
    }
    run->random = random;
    return true;
}

void pla_run_epochs(struct pla_run *run, const struct pla_matrix *rows)
{
    if (run->state == PLA_OUT_OF_EPOCHS)
        run->state = PLA_RUNNING;
    while (run->state == PLA_RUNNING) {
        if (run->epoch == run->rule.epochs) {
            run->state = PLA_OUT_OF_EPOCHS;
            break;
        }
        const uint64_t before = run->updates;
        const bool reordered = choose_order(run, rows->count);
        if (!rows->sparse && run->classes == 2) {
            const struct pla_scan scan = {rows, run->order, run->bank.weights, run->rule.margin};
            pla_sieve_begin_epoch(&run->sieve, &scan, reordered);
        }
        run->epoch++;
        if (runs_freely(run))
            pla_mirror_open(&run->mirror, &run->bank, rows);
        sweep(run, rows);
        pla_mirror_close(&run->mirror);
        /* Random picks can miss a wrong row, so a clean epoch of them proves nothing. */
        if (run->state == PLA_RUNNING && run->updates == before &&
            (run->rule.order != PLA_RANDOM || !pla_run_has_mistake(run, rows)))
            run->state = PLA_CONVERGED;
        if (run->epoch_ended)
            run->epoch_ended(run->watcher, run->epoch, run->updates - before);
    }
}

/* An update made after t visits counts in T - t of the T terms, so their sum is T * w - lag. */
void pla_run_finish(struct pla_run *run)
{
    const double visits = (double)run->visits;
    for (size_t k = 0; k < run->width * run->bank.stride; k++) {
        double *const weight = &run->bank.weights[k];
        if (run->lag && run->visits)
            *weight = (visits * *weight - run->lag[k]) / visits;
        if (!isfinite(*weight))
            run->state = PLA_OVERFLOWED;
    }
}
