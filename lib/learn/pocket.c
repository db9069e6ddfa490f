/*
 * Unless updates can be refused, PLA's path does not depend on the error counts. So candidates
 * wait, and are scored together in one pass that stops once none of them can win. That comes
 * soonest if the pass begins with the rows that the best weights get wrong or barely right.
 */
#include "learn/pocket.h"

#include <stdlib.h>

#include "base/rule.h"
#include "base/sort.h"

enum {
    ROWS_BETWEEN_CHECKS = 256,
    FEWEST_ROWS_TO_RANK = 2048,
    RANK_BITS = 13, /* a positive double's exponent and two bits more */
};

static struct pla_bank best_bank(const struct pla_pocket *pocket)
{
    return (struct pla_bank){pocket->best, pocket->lines, pocket->stride};
}

/* A counting sort by the rough logarithm of each row's lead. */
static void rank_rows(struct pla_pocket *pocket)
{
    const struct pla_matrix *const rows = pocket->rows;
    uint16_t *ranks = pla_allocate(rows->count, sizeof *ranks);
    uint32_t *next = pla_allocate((1 << RANK_BITS) + 1, sizeof *next);
    struct pla_scorer scorer;
    pla_scorer_open(&scorer, best_bank(pocket), pocket->scorer.classes);
    for (size_t i = 0; i < rows->count; i++) {
        /* The best weights have been scored on every row, so nothing overflows. */
        const double lead =
            pla_lead_of(pla_next_scores(&scorer, rows, i), scorer.classes, rows->classes[i]).size;
        ranks[i] = (uint16_t)(pla_key_of(lead > 0 ? lead : 0) << 1 >> (64 - RANK_BITS));
        next[ranks[i] + 1]++;
    }
    for (size_t rank = 1; rank < 1 << RANK_BITS; rank++)
        next[rank] += next[rank - 1];
    if (!pocket->hardest_first)
        pocket->hardest_first = pla_allocate(rows->count, sizeof *pocket->hardest_first);
    for (size_t i = 0; i < rows->count; i++)
        pocket->hardest_first[next[ranks[i]]++] = (uint32_t)i;
    pla_scorer_close(&scorer);
    free(ranks);
    free(next);
    pocket->ranking_is_stale = false;
    pocket->rows_counted = 0;
}

/* Returns the earliest candidate with the least total. Totals above `bound` may be too low. */
static size_t count_errors(struct pla_pocket *pocket, struct pla_run *run, size_t candidates,
                           double bound)
{
    const size_t count = pocket->rows->count;
    if (pocket->ranking_is_stale && count >= FEWEST_ROWS_TO_RANK && pocket->rows_counted >= count)
        rank_rows(pocket);
    pocket->scorer.bank.lines = candidates * pocket->lines;
    memset(pocket->totals, 0, pocket->scorer.bank.stride * sizeof *pocket->totals);
    size_t leader = 0;
    for (size_t from = 0; from < count && pocket->totals[leader] <= bound;) {
        const size_t to = PLA_MIN(from + ROWS_BETWEEN_CHECKS, count);
        if (!pla_add_errors(&pocket->scorer, pocket->rows, pocket->hardest_first, from, to,
                            pocket->totals)) {
            run->state = PLA_OVERFLOWED;
            run->row = pocket->scorer.bad_row;
            pocket->totals[leader] = INFINITY;
            break;
        }
        for (size_t k = leader = 0; k < candidates; k++)
            leader = pocket->totals[k] < pocket->totals[leader] ? k : leader;
        pocket->rows_counted += to - from;
        from = to;
    }
    return leader;
}

/* Copies one model's weights for the columns of a row. */
static void copy_columns(const struct pla_pocket *pocket, struct pla_row row, double *to,
                         size_t to_stride, const double *from, size_t from_stride)
{
    for (size_t k = 0; k < row.size; k++) {
        const size_t column = pla_column_at(row, k);
        for (size_t line = 0; line < pocket->lines; line++)
            to[column * to_stride + line] = from[column * from_stride + line];
    }
}

static struct pla_row every_column(const struct pla_pocket *pocket)
{
    return (struct pla_row){NULL, NULL, pocket->rows->width};
}

static void keep_if_best(struct pla_pocket *pocket, size_t slot)
{
    const struct pla_bank *const bank = &pocket->scorer.bank;
    if (pocket->totals[slot] >= pocket->errors)
        return;
    pocket->errors = pocket->totals[slot];
    pocket->ranking_is_stale = true;
    copy_columns(pocket, every_column(pocket), pocket->best, pocket->stride,
                 bank->weights + slot * pocket->lines, bank->stride);
}

static void judge_waiting(struct pla_pocket *pocket, struct pla_run *run)
{
    if (pocket->waiting && pocket->errors > 0)
        keep_if_best(pocket, count_errors(pocket, run, pocket->waiting, pocket->errors - 1));
    pocket->waiting = 0;
}

/* A slot was last filled a round of updates ago, so only those rows' columns can have changed. */
static void add_candidate(struct pla_pocket *pocket, struct pla_run *run)
{
    const struct pla_bank *const bank = &pocket->scorer.bank;
    const struct pla_matrix *const rows = pocket->rows;
    double *const slot = bank->weights + pocket->waiting * pocket->lines;
    pocket->recent[pocket->waiting] = run->row;
    if (pla_row_at(rows, run->row).size * pocket->slots >= rows->width)
        copy_columns(pocket, every_column(pocket), slot, bank->stride, run->bank.weights,
                     pocket->stride);
    else
        for (size_t k = 0; k < pocket->slots; k++)
            copy_columns(pocket, pla_row_at(rows, pocket->recent[k]), slot, bank->stride,
                         run->bank.weights, pocket->stride);
    if (++pocket->waiting == pocket->slots)
        judge_waiting(pocket, run);
}

/* Errors never rise here, so the accepted weights have as few as the best. */
static void accept_or_undo(struct pla_pocket *pocket, struct pla_run *run)
{
    const struct pla_row row = pla_row_at(pocket->rows, run->row);
    const double bound = pocket->errors - (pocket->accept == PLA_ACCEPT_BETTER);
    const bool taken = pocket->totals[count_errors(pocket, run, 1, bound)] <= bound;
    copy_columns(pocket, row, taken ? pocket->accepted : run->bank.weights, pocket->stride,
                 taken ? run->bank.weights : pocket->accepted, pocket->stride);
    if (taken)
        keep_if_best(pocket, 0);
    if (pocket->errors == 0 && run->state == PLA_RUNNING)
        run->state = PLA_CONVERGED;
}

void pla_pocket_consider(struct pla_pocket *pocket, struct pla_run *run)
{
    if (pocket->accept == PLA_ACCEPT_ANY)
        add_candidate(pocket, run);
    else
        accept_or_undo(pocket, run);
}

void pla_pocket_open(struct pla_pocket *pocket, struct pla_run *run, const struct pla_matrix *rows,
                     enum pla_accept accept, const double *costs)
{
    struct pla_bank bank = run->bank;
    const size_t size = rows->width * bank.stride;
    *pocket = (struct pla_pocket){.best = pla_duplicate(bank.weights, size, sizeof(double)),
                                  .errors = pla_errors_of(&bank, run->classes, rows, costs),
                                  .rows = rows,
                                  .accept = accept,
                                  .lines = bank.lines,
                                  .stride = bank.stride,
                                  .slots = PLA_MAX(PLA_POCKET_SLOTS / bank.lines, 1)};
    if (accept == PLA_ACCEPT_ANY) {
        bank.stride = pla_stride_for(pocket->slots * bank.lines);
        bank.weights = pla_allocate(rows->width, bank.stride * sizeof(double));
        for (size_t slot = 0; slot < pocket->slots; slot++)
            copy_columns(pocket, every_column(pocket), bank.weights + slot * bank.lines,
                         bank.stride, pocket->best, pocket->stride);
    } else {
        pocket->accepted = pla_duplicate(bank.weights, size, sizeof(double));
    }
    pla_scorer_open(&pocket->scorer, bank, run->classes);
    pocket->scorer.costs = costs;
    pocket->totals = pla_allocate(bank.stride, sizeof *pocket->totals);
    if (isinf(pocket->errors))
        run->state = PLA_OVERFLOWED;
}

void pla_pocket_close(struct pla_pocket *pocket, struct pla_run *run)
{
    judge_waiting(pocket, run);
    memcpy(run->bank.weights, pocket->best, pocket->rows->width * pocket->stride * sizeof(double));
    if (pocket->accept == PLA_ACCEPT_ANY)
        free(pocket->scorer.bank.weights);
    pla_scorer_close(&pocket->scorer);
    free(pocket->best);
    free(pocket->accepted);
    free(pocket->totals);
    free(pocket->hardest_first);
}
