/*
 * Unless updates can be refused, PLA's path does not depend on the error counts. So candidates
 * wait, and are scored together in one pass that stops once none of them can win. That comes
 * soonest if the pass begins with the rows that the best weights get wrong or barely right.
 */
#include "pocket/pocket.h"

enum {
    ROWS_BETWEEN_CHECKS = 256,
    FEWEST_ROWS_TO_RANK = 2048,
    PASSES_PER_RANKING = 32,
    VALUES_WORTH_THREADS = 1 << 18,
    SPARE_WEIGHTS = 1 << 21,
    RANK_BITS = 13, /* a positive double's exponent and two bits more */
};

/* A counting sort by the rough logarithm of each row's margin. */
static void rank_rows(struct pla_pocket *pocket)
{
    const struct pla_matrix *const rows = pocket->judged.rows;
    uint16_t *ranks = pla_allocate(rows->count, sizeof *ranks);
    uint32_t *next = pla_allocate((1 << RANK_BITS) + 1, sizeof *next);
    struct pla_scorer scorer;
    pla_scorer_open(&scorer, pocket->best, pocket->trainer->classes);
    for (size_t i = 0; i < rows->count; i++) {
        /* The best weights have been scored on every row, so nothing overflows. */
        const double margin =
            pla_margin_of(pla_next_scores(&scorer, rows, i), scorer.classes, rows->classes[i]).size;
        ranks[i] = (uint16_t)(pla_key_of(margin > 0 ? margin : 0) << 1 >> (64 - RANK_BITS));
        next[ranks[i] + 1]++;
    }
    for (size_t rank = 1; rank < 1 << RANK_BITS; rank++)
        next[rank] += next[rank - 1];
    if (!pocket->hardest_first)
        pocket->hardest_first = pla_allocate(rows->count, sizeof *pocket->hardest_first);
    for (size_t i = 0; i < rows->count; i++)
        pocket->hardest_first[next[ranks[i]]++] = (uint32_t)i;
    if (!rows->sparse && scorer.classes == 2 && !pocket->judged.weights)
        pla_pruner_fill(&pocket->pruner, rows, pocket->hardest_first);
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

/* Narrows the candidates to those that pruning leaves, and returns how many go from the front. */
static size_t drop_dismissed(struct pla_weights *candidates, const struct pla_batch *batch)
{
    const size_t dropped = leader_of(batch) / PLA_LANES * PLA_LANES;
    while (candidates->vectors > dropped && isinf(batch->totals[candidates->vectors - 1]))
        candidates->vectors--;
    candidates->values += dropped;
    candidates->vectors -= dropped;
    return dropped;
}

/* Totals above the bound need not be right. */
static void count_batch(void *context, size_t job, size_t worker)
{
    (void)worker;
    struct pla_pocket *const pocket = context;
    struct pla_batch *const batch = &pocket->batches[pocket->first_batch + job];
    struct pla_scorer scorer = batch->scorer;
    const size_t count = pocket->judged.rows->count;
    struct pla_examples judged = pocket->judged;
    judged.subset = pocket->hardest_first;
    double *totals = batch->totals;
    scorer.weights.vectors = batch->waiting * pocket->best.vectors;
    memset(totals, 0, scorer.weights.column_stride * sizeof *totals);
    batch->rows_counted = 0;
    if (pocket->pruner.rows) {
        batch->rows_counted = pla_prune(&pocket->pruner, &scorer.weights, pocket->bound, totals);
        totals += drop_dismissed(&scorer.weights, batch);
        /* Those left will need most of the rows, which are quickest in their own order. */
        judged.subset = pocket->pruner.count > count / 2 ? NULL : judged.subset;
    }
    size_t from = 0;
    bool finite = true;
    for (; from < count && finite && batch->totals[leader_of(batch)] <= pocket->bound;
         from += ROWS_BETWEEN_CHECKS)
        finite = pla_add_errors(&scorer, &judged, from, PLA_MIN(from + ROWS_BETWEEN_CHECKS, count),
                                totals);
    batch->rows_counted += from;
    batch->bad_row = finite ? PLA_NONE : scorer.bad_row;
}

static struct pla_row every_column(const struct pla_pocket *pocket)
{
    return (struct pla_row){NULL, NULL, pocket->judged.rows->width};
}

static struct pla_weights slot_in(const struct pla_pocket *pocket, const struct pla_batch *batch,
                                  size_t slot)
{
    struct pla_weights weights = batch->scorer.weights;
    weights.vectors = pocket->best.vectors;
    weights.values += slot * weights.vectors;
    return weights;
}

static void keep_if_best(void *context, size_t job, size_t worker)
{
    (void)worker;
    struct pla_pocket *const pocket = context;
    const struct pla_batch *const batch = &pocket->batches[pocket->first_batch + job];
    const size_t leader = leader_of(batch);
    pocket->rows_counted += batch->rows_counted;
    if (batch->bad_row != PLA_NONE) {
        pocket->trainer->state = PLA_OVERFLOWED;
        pocket->trainer->mistake.row = batch->bad_row;
    } else if (batch->totals[leader] < pocket->errors) {
        pocket->errors = batch->totals[leader];
        pocket->ranking_is_stale = true;
        const struct pla_weights slot = slot_in(pocket, batch, leader);
        pla_copy_weights(every_column(pocket), &pocket->best, &slot);
    }
}

/* The first batch goes alone, to give the others a bound and an order. */
static void judge_waiting(struct pla_pocket *pocket)
{
    const size_t count = pocket->judged.rows->count,
                 batches = (pocket->waiting + pocket->batch_size - 1) / pocket->batch_size;
    pocket->waiting = 0;
    for (pocket->first_batch = 0; pocket->first_batch < batches;) {
        const size_t together = pocket->rows_counted ? batches - pocket->first_batch : 1;
        pocket->bound = pocket->errors - (pocket->accept != PLA_ACCEPT_NO_WORSE);
        if (pocket->bound < 0)
            return;
        /* A candidate one step from the best is too like it to be dismissed early. */
        if (!pocket->accepted.values && pocket->ranking_is_stale && count >= FEWEST_ROWS_TO_RANK &&
            pocket->rows_counted >= pocket->next_ranking)
            rank_rows(pocket);
        pla_parallel(together, count_batch, keep_if_best, pocket);
        pocket->first_batch += together;
    }
}

/* A slot was last filled a round of updates ago, so only those rows' columns can have changed. */
static void add_candidate(struct pla_pocket *pocket)
{
    const struct pla_trainer *const trainer = pocket->trainer;
    const struct pla_matrix *const rows = pocket->judged.rows;
    const size_t slots = pocket->batch_count * pocket->batch_size,
                 place = pocket->waiting % pocket->batch_size;
    struct pla_batch *const batch = &pocket->batches[pocket->waiting / pocket->batch_size];
    const struct pla_weights slot = slot_in(pocket, batch, place);
    const size_t previous = pocket->recent[pocket->waiting];
    pocket->recent[pocket->waiting] = (uint32_t)trainer->mistake.row;
    if (pla_row_at(rows, trainer->mistake.row).size * slots >= rows->width) {
        pla_copy_weights(every_column(pocket), &slot, &trainer->weights);
    } else {
        /* The slot's own last update may have been undone since. */
        pla_copy_weights(pla_row_at(rows, previous), &slot, &trainer->weights);
        for (size_t k = 0; k < slots; k++)
            pla_copy_weights(pla_row_at(rows, pocket->recent[k]), &slot, &trainer->weights);
    }
    batch->waiting = place + 1;
    if (++pocket->waiting == slots)
        judge_waiting(pocket);
}

void pla_pocket_consider(struct pla_pocket *pocket)
{
    struct pla_trainer *const trainer = pocket->trainer;
    add_candidate(pocket);
    if (pocket->accept == PLA_ACCEPT_ANY)
        return;
    /* Errors never rise, so the weights that were accepted have as few as the best. */
    const struct pla_row row = pla_row_at(pocket->judged.rows, trainer->mistake.row);
    if (pocket->batches[0].totals[0] <= pocket->bound)
        pla_copy_weights(row, &pocket->accepted, &trainer->weights);
    else
        pla_copy_weights(row, &trainer->weights, &pocket->accepted);
    if (pocket->errors == 0 && trainer->state == PLA_RUNNING)
        trainer->state = PLA_CONVERGED;
}

/* Returns `count` copies of the trainer's weights, interleaved. */
static struct pla_weights copy_start(const struct pla_pocket *pocket, size_t count)
{
    const struct pla_weights *const start = &pocket->trainer->weights;
    struct pla_weights copies = pla_interleaved(count * start->vectors);
    copies.values =
        pla_allocate_aligned(pocket->trainer->width, copies.column_stride * sizeof(double));
    for (struct pla_weights one = copies; count--; one.values += start->vectors)
        pla_copy_weights(every_column(pocket), &one, start);
    return copies;
}

void pla_pocket_open(struct pla_pocket *pocket, struct pla_trainer *trainer, enum pla_accept accept,
                     const double *costs, bool is_prompt)
{
    const struct pla_matrix *const rows = trainer->examples.rows;
    const size_t values = pla_matrix_size(rows), each = trainer->weights.vectors;
    is_prompt |= accept != PLA_ACCEPT_ANY;
    /* The candidates go by the size of the rows, never by the number of threads. */
    const bool many =
        !is_prompt && values >= VALUES_WORTH_THREADS &&
        values / PLA_MOST_BATCHES >= rows->width * PLA_MAX(PLA_BATCH_VECTORS, each) * 2;
    const size_t vectors =
        rows->width * PLA_BATCH_VECTORS > values + SPARE_WEIGHTS ? PLA_LANES : PLA_BATCH_VECTORS;
    *pocket = (struct pla_pocket){.trainer = trainer,
                                  .judged = {rows, NULL, rows->count, costs},
                                  .accept = accept,
                                  .batch_count = many ? PLA_MOST_BATCHES : 1,
                                  .batch_size = is_prompt ? 1 : PLA_MAX(vectors / each, 1)};
    pocket->best = copy_start(pocket, 1);
    pocket->errors = pla_errors_of(&pocket->best, trainer->classes, &pocket->judged);
    if (accept != PLA_ACCEPT_ANY)
        pocket->accepted = copy_start(pocket, 1);
    for (struct pla_batch *batch = pocket->batches; batch < pocket->batches + pocket->batch_count;
         batch++) {
        pla_scorer_open(&batch->scorer, copy_start(pocket, pocket->batch_size), trainer->classes);
        batch->totals =
            pla_allocate_aligned(batch->scorer.weights.column_stride, sizeof *batch->totals);
    }
    if (isinf(pocket->errors))
        trainer->state = PLA_OVERFLOWED;
}

void pla_pocket_close(struct pla_pocket *pocket)
{
    judge_waiting(pocket);
    pla_copy_weights(every_column(pocket), &pocket->trainer->weights, &pocket->best);
    for (size_t b = 0; b < pocket->batch_count; b++) {
        free(pocket->batches[b].scorer.weights.values);
        pla_scorer_close(&pocket->batches[b].scorer);
        free(pocket->batches[b].totals);
    }
    free(pocket->best.values);
    free(pocket->accepted.values);
    free(pocket->hardest_first);
    free(pocket->pruner.rows);
}
