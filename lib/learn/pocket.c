/*
 * Unless updates can be refused, PLA's path does not depend on the error counts. So candidates
 * wait, and are scored together in one pass that stops once none of them can win. That comes
 * soonest if the pass begins with the rows that the best weights get wrong or barely right.
 */
#include "learn/pocket.h"

#include <stdlib.h>

#include "base/parallel.h"
#include "base/rule.h"
#include "base/sort.h"

enum {
    ROWS_BETWEEN_CHECKS = 256,
    FEWEST_ROWS_TO_RANK = 2048,
    PASSES_PER_RANKING = 32,
    VALUES_WORTH_THREADS = 1 << 18,
    SPARE_WEIGHTS = 1 << 21,
    RANK_BITS = 13, /* a positive double's exponent and two bits more */
};

static struct pla_bank best_bank(const struct pla_pocket *pocket)
{
    return (struct pla_bank){pocket->best, pocket->run->bank.lines, pocket->run->bank.stride};
}

/* A counting sort by the rough logarithm of each row's lead. */
static void rank_rows(struct pla_pocket *pocket)
{
    const struct pla_matrix *const rows = pocket->rows;
    uint16_t *ranks = pla_allocate(rows->count, sizeof *ranks);
    uint32_t *next = pla_allocate((1 << RANK_BITS) + 1, sizeof *next);
    struct pla_scorer scorer;
    pla_scorer_open(&scorer, best_bank(pocket), pocket->run->classes);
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
    if (!rows->sparse && scorer.classes == 2 && !pocket->batches[0].scorer.costs)
        pla_triage_fill(&pocket->triage, rows, pocket->hardest_first);
    pla_scorer_close(&scorer);
    free(ranks);
    free(next);
    pocket->ranking_is_stale = false;
    pocket->next_ranking = pocket->rows_counted + PASSES_PER_RANKING * rows->count;
}

static size_t leader_of(const struct pla_batch *batch)
{
    size_t leader = 0;
    for (size_t k = 1; k < batch->waiting; k++)
        leader = batch->totals[k] < batch->totals[leader] ? k : leader;
    return leader;
}

/* Narrows the bank to the lines that triage leaves, and returns how many go from its front. */
static size_t drop_dismissed(struct pla_bank *bank, const struct pla_batch *batch)
{
    const size_t dropped = leader_of(batch) / PLA_LANES * PLA_LANES;
    while (bank->lines > dropped && isinf(batch->totals[bank->lines - 1]))
        bank->lines--;
    bank->weights += dropped;
    bank->lines -= dropped;
    return dropped;
}

/* Totals above the bound need not be right. */
static void count_batch(void *context, size_t job, size_t worker)
{
    (void)worker;
    struct pla_pocket *const pocket = context;
    struct pla_batch *const batch = &pocket->batches[pocket->first_batch + job];
    struct pla_scorer scorer = batch->scorer;
    const size_t count = pocket->rows->count;
    const uint32_t *order = pocket->hardest_first;
    double *totals = batch->totals;
    scorer.bank.lines = batch->waiting * pocket->run->bank.lines;
    memset(totals, 0, scorer.bank.stride * sizeof *totals);
    batch->rows_counted = 0;
    if (pocket->triage.rows) {
        batch->rows_counted =
            pla_triage_dismiss(&pocket->triage, &scorer.bank, pocket->bound, totals);
        totals += drop_dismissed(&scorer.bank, batch);
        /* Those left will need most of the rows, which are quickest in their own order. */
        order = pocket->triage.count > count / 2 ? NULL : order;
    }
    size_t from = 0;
    bool finite = true;
    for (; from < count && finite && batch->totals[leader_of(batch)] <= pocket->bound;
         from += ROWS_BETWEEN_CHECKS)
        finite = pla_add_errors(&scorer, pocket->rows, order, from,
                                PLA_MIN(from + ROWS_BETWEEN_CHECKS, count), totals);
    batch->rows_counted += from;
    batch->bad_row = finite ? SIZE_MAX : scorer.bad_row;
}

/* Copies one model's weights for the columns of a row. */
static void copy_columns(struct pla_row row, struct pla_bank to, struct pla_bank from)
{
    for (size_t k = 0; k < row.size; k++) {
        const size_t column = pla_column_at(row, k);
        for (size_t line = 0; line < from.lines; line++)
            to.weights[column * to.stride + line] = from.weights[column * from.stride + line];
    }
}

static struct pla_row every_column(const struct pla_pocket *pocket)
{
    return (struct pla_row){NULL, NULL, pocket->rows->width};
}

static struct pla_bank slot_in(const struct pla_pocket *pocket, const struct pla_batch *batch,
                               size_t slot)
{
    const size_t lines = pocket->run->bank.lines;
    return (struct pla_bank){batch->scorer.bank.weights + slot * lines, lines,
                             batch->scorer.bank.stride};
}

static void keep_if_best(void *context, size_t job, size_t worker)
{
    (void)worker;
    struct pla_pocket *const pocket = context;
    const struct pla_batch *const batch = &pocket->batches[pocket->first_batch + job];
    const size_t leader = leader_of(batch);
    pocket->rows_counted += batch->rows_counted;
    if (batch->bad_row != SIZE_MAX) {
        pocket->run->state = PLA_OVERFLOWED;
        pocket->run->row = batch->bad_row;
    } else if (batch->totals[leader] < pocket->errors) {
        pocket->errors = batch->totals[leader];
        pocket->ranking_is_stale = true;
        copy_columns(every_column(pocket), best_bank(pocket), slot_in(pocket, batch, leader));
    }
}

/* The first batch goes alone, to give the others a bound and an order. */
static void judge_waiting(struct pla_pocket *pocket)
{
    const size_t count = pocket->rows->count,
                 batches = (pocket->waiting + pocket->batch_size - 1) / pocket->batch_size;
    pocket->waiting = 0;
    for (pocket->first_batch = 0; pocket->first_batch < batches;) {
        const size_t together = pocket->rows_counted ? batches - pocket->first_batch : 1;
        pocket->bound = pocket->errors - (pocket->accept != PLA_ACCEPT_NO_WORSE);
        if (pocket->bound < 0)
            return;
        /* A candidate one step from the best is too like it to be dismissed early. */
        if (!pocket->accepted && pocket->ranking_is_stale && count >= FEWEST_ROWS_TO_RANK &&
            pocket->rows_counted >= pocket->next_ranking)
            rank_rows(pocket);
        pla_parallel(together, count_batch, keep_if_best, pocket);
        pocket->first_batch += together;
    }
}

/* A slot was last filled a round of updates ago, so only those rows' columns can have changed. */
static void add_candidate(struct pla_pocket *pocket)
{
    const struct pla_run *const run = pocket->run;
    const size_t slots = pocket->batch_count * pocket->batch_size,
                 place = pocket->waiting % pocket->batch_size;
    struct pla_batch *const batch = &pocket->batches[pocket->waiting / pocket->batch_size];
    const struct pla_bank slot = slot_in(pocket, batch, place);
    pocket->recent[pocket->waiting] = (uint32_t)run->row;
    if (pla_row_at(pocket->rows, run->row).size * slots >= pocket->rows->width)
        copy_columns(every_column(pocket), slot, run->bank);
    else
        for (size_t k = 0; k < slots; k++)
            copy_columns(pla_row_at(pocket->rows, pocket->recent[k]), slot, run->bank);
    batch->waiting = place + 1;
    if (++pocket->waiting == slots)
        judge_waiting(pocket);
}

/* The one batch is the run's own bank. Errors never rise, so the accepted have as few as the best.
 */
static void accept_or_undo(struct pla_pocket *pocket)
{
    struct pla_run *const run = pocket->run;
    const struct pla_row row = pla_row_at(pocket->rows, run->row);
    const struct pla_bank accepted = {pocket->accepted, run->bank.lines, run->bank.stride};
    pocket->waiting = pocket->batches[0].waiting = 1;
    judge_waiting(pocket);
    if (pocket->batches[0].totals[0] <= pocket->bound)
        copy_columns(row, accepted, run->bank);
    else
        copy_columns(row, run->bank, accepted);
    if (pocket->errors == 0 && run->state == PLA_RUNNING)
        run->state = PLA_CONVERGED;
}

void pla_pocket_consider(struct pla_pocket *pocket)
{
    (pocket->accept == PLA_ACCEPT_ANY ? add_candidate : accept_or_undo)(pocket);
}

static void open_batch(struct pla_pocket *pocket, struct pla_batch *batch, const double *costs)
{
    struct pla_bank bank = pocket->run->bank;
    if (!pocket->accepted) {
        bank.stride = pla_stride_for(pocket->batch_size * bank.lines);
        bank.weights = pla_allocate_aligned(pocket->rows->width, bank.stride * sizeof(double));
    }
    pla_scorer_open(&batch->scorer, bank, pocket->run->classes);
    batch->scorer.costs = costs;
    batch->totals = pla_allocate_aligned(bank.stride, sizeof *batch->totals);
    for (size_t slot = 0; !pocket->accepted && slot < pocket->batch_size; slot++)
        copy_columns(every_column(pocket), slot_in(pocket, batch, slot), pocket->run->bank);
}

void pla_pocket_open(struct pla_pocket *pocket, struct pla_run *run, const struct pla_matrix *rows,
                     enum pla_accept accept, const double *costs)
{
    const size_t size = rows->width * run->bank.stride, values = pla_matrix_size(rows);
    /* The candidates go by the size of the rows, never by the number of threads. */
    const bool many =
        accept == PLA_ACCEPT_ANY && values >= VALUES_WORTH_THREADS &&
        values / PLA_MOST_BATCHES >= rows->width * PLA_MAX(PLA_BATCH_LINES, run->bank.stride) * 2;
    const size_t lines =
        rows->width * PLA_BATCH_LINES > values + SPARE_WEIGHTS ? PLA_LANES : PLA_BATCH_LINES;
    *pocket = (struct pla_pocket){.best = pla_duplicate(run->bank.weights, size, sizeof(double)),
                                  .errors = pla_errors_of(&run->bank, run->classes, rows, costs),
                                  .run = run,
                                  .rows = rows,
                                  .accept = accept,
                                  .batch_count = many ? PLA_MOST_BATCHES : 1,
                                  .batch_size = PLA_MAX(lines / run->bank.lines, 1)};
    if (accept != PLA_ACCEPT_ANY)
        pocket->accepted = pla_duplicate(run->bank.weights, size, sizeof(double));
    for (size_t b = 0; b < pocket->batch_count; b++)
        open_batch(pocket, &pocket->batches[b], costs);
    if (isinf(pocket->errors))
        run->state = PLA_OVERFLOWED;
}

void pla_pocket_close(struct pla_pocket *pocket)
{
    judge_waiting(pocket);
    copy_columns(every_column(pocket), pocket->run->bank, best_bank(pocket));
    for (size_t b = 0; b < pocket->batch_count; b++) {
        if (!pocket->accepted)
            free(pocket->batches[b].scorer.bank.weights);
        pla_scorer_close(&pocket->batches[b].scorer);
        free(pocket->batches[b].totals);
    }
    free(pocket->best);
    free(pocket->accepted);
    free(pocket->hardest_first);
    free(pocket->triage.rows);
}
