/*
 * Unless updates can be refused, PLA's path does not depend on the error counts. So candidates
 * wait, and are scored together in one pass that stops once none of them can win. That comes
 * soonest if the pass begins with the rows that the best weights get wrong or barely right.
 */
#include "pocket/pocket.h"

enum {
    ROWS_BETWEEN_CHECKS = 256,
    USUAL_BATCH = 32,
    FEWEST_ROWS_TO_RANK = 2048,
    PASSES_PER_RANKING = 32,
    VALUES_WORTH_THREADS = 1 << 18,
    SPARE_WEIGHTS = 1 << 21,
    RANK_BITS = 13, /* a positive double's exponent and two bits more */
};

static bool can_prune(const struct pla_examples *judged)
{
    return !judged->rows->sparse && !judged->weights && judged->count >= FEWEST_ROWS_TO_RANK;
}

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
    if (can_prune(&pocket->judged))
        pla_pruner_fill(&pocket->pruner, rows, scorer.classes, pocket->hardest_first);
    pla_scorer_close(&scorer);
    free(ranks);
    free(next);
    pocket->ranking_is_stale = false;
    pocket->next_ranking = pocket->rows_counted + PASSES_PER_RANKING * rows->count;
}

/* The first of the least. */
static size_t leader_of(const double *totals, size_t count)
{
    size_t leader = 0;
    for (size_t k = 1; k < count; k++)
        leader = totals[k] < totals[leader] ? k : leader;
    return leader;
}

/* Counts the errors of some neighbouring candidates, until all have more than the bound. */
static void count_errors(struct pla_batch *batch, const struct pla_examples *judged, size_t first,
                         size_t count, double bound, double *totals)
{
    struct pla_scorer scorer = batch->scorer;
    const size_t each = pla_vectors_for(scorer.classes);
    if (first)
        scorer.weights.values += first * each;
    scorer.weights.vectors = count * each;
    batch->exact += count;
    memset(totals, 0, pla_padded(count) * sizeof *totals);
    for (size_t from = 0; from < judged->count && batch->bad_row == PLA_NONE &&
                          totals[leader_of(totals, count)] <= bound;
         from += ROWS_BETWEEN_CHECKS) {
        const size_t to = PLA_MIN(from + ROWS_BETWEEN_CHECKS, judged->count);
        if (!pla_add_errors(&scorer, judged, from, to, totals))
            batch->bad_row = scorer.bad_row;
        batch->rows_counted += (to - from) * count / batch->waiting;
    }
}

/* Totals above the bound, or above the least of them, need not be right. */
static void count_batch(void *context, size_t job, size_t)
{
    struct pla_pocket *const pocket = context;
    struct pla_batch *const batch = &pocket->batches[pocket->first_batch + job];
    struct pla_examples judged = pocket->judged;
    double *const totals = batch->totals;
    batch->bad_row = PLA_NONE;
    batch->rows_counted = 0;
    if (!pocket->pruner.rows) {
        judged.subset = pocket->hardest_first;
        count_errors(batch, &judged, 0, batch->waiting, pocket->bound, totals);
        return;
    }
    /* Pruning gives lower bounds. The least is counted exactly, until it is an exact count. */
    batch->rows_counted = pla_prune(&pocket->pruner, batch, pocket->bound);
    bool is_counted[PLA_BATCH_SIZE] = {};
    for (size_t k;
         k = leader_of(totals, batch->waiting), !is_counted[k] && totals[k] <= pocket->bound;) {
        double total[PLA_LANES];
        count_errors(batch, &judged, k, 1, pocket->bound, total);
        totals[k] = total[0];
        is_counted[k] = true;
    }
}

static struct pla_row every_column(const struct pla_pocket *pocket)
{
    return (struct pla_row){nullptr, nullptr, pocket->judged.rows->width};
}

static struct pla_weights slot_in(const struct pla_pocket *pocket, const struct pla_batch *batch,
                                  size_t slot)
{
    struct pla_weights weights = batch->scorer.weights;
    weights.vectors = pocket->best.vectors;
    if (slot)
        weights.values += slot * weights.vectors;
    return weights;
}

static void keep_if_best(void *context, size_t job, size_t)
{
    struct pla_pocket *const pocket = context;
    const struct pla_batch *const batch = &pocket->batches[pocket->first_batch + job];
    const size_t leader = leader_of(batch->totals, batch->waiting);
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

/* Errors are whole numbers, so one fewer than the best's is the most that would be better. */
static double bound_of(const struct pla_pocket *pocket)
{
    return pocket->errors - (pocket->accept != PLA_ACCEPT_NO_WORSE);
}

/* The first batch goes alone, to give the others a bound and an order. */
static void judge_waiting(struct pla_pocket *pocket)
{
    const size_t count = pocket->judged.rows->count,
                 batches = (pocket->waiting + pocket->batch_size - 1) / pocket->batch_size;
    pocket->waiting = 0;
    for (pocket->first_batch = 0; pocket->first_batch < batches;) {
        const size_t together = pocket->rows_counted ? batches - pocket->first_batch : 1;
        pocket->bound = bound_of(pocket);
        if (pocket->bound < 0)
            return;
        /* A candidate one step from the best is too like it to be dismissed early. */
        if (pocket->accept == PLA_ACCEPT_ANY && pocket->ranking_is_stale &&
            count >= FEWEST_ROWS_TO_RANK && pocket->rows_counted >= pocket->next_ranking)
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
    batch->changed[place][0] = rows->classes[trainer->mistake.row];
    batch->changed[place][1] = (uint16_t)trainer->mistake.margin.rival;
    batch->waiting = place + 1;
    if (++pocket->waiting == slots)
        judge_waiting(pocket);
}

/* Judges the trainer's weights by the running scores, and returns their errors. */
static double judge_now(struct pla_pocket *pocket, struct pla_row row)
{
    struct pla_trainer *const trainer = pocket->trainer;
    const struct pla_matrix *const rows = pocket->judged.rows;
    size_t bad_row = PLA_NONE;
    pla_running_follow(&pocket->running, row, trainer->weights.values);
    const double errors = pla_running_errors(&pocket->running, &bad_row);
    /* The list stops growing once it is as long as the rows, and then all of those are copied. */
    PLA_RESERVE(pocket->since_best, pocket->since_room, pocket->since_count + 1);
    pocket->since_best[pocket->since_count] = (uint32_t)trainer->mistake.row;
    pocket->since_count += pocket->since_count < rows->count;
    if (bad_row != PLA_NONE) {
        trainer->state = PLA_OVERFLOWED;
        trainer->mistake.row = bad_row;
    } else if (errors < pocket->errors) {
        const uint32_t *const list =
            pocket->since_count < rows->count ? pocket->since_best : nullptr;
        for (size_t k = 0; k < pocket->since_count; k++)
            pla_copy_weights(pla_row_at(rows, pla_listed(list, k)), &pocket->best,
                             &trainer->weights);
        pocket->since_count = 0;
        pocket->errors = errors;
    }
    return errors;
}

void pla_pocket_consider(struct pla_pocket *pocket)
{
    struct pla_trainer *const trainer = pocket->trainer;
    const struct pla_row row = pla_row_at(pocket->judged.rows, trainer->mistake.row);
    const double bound = bound_of(pocket);
    if (!pocket->running.scores)
        add_candidate(pocket);
    const double errors =
        pocket->running.scores ? judge_now(pocket, row) : pocket->batches[0].totals[0];
    if (pocket->accept == PLA_ACCEPT_ANY)
        return;
    /* Errors never rise, so the weights that were accepted have as few as the best. */
    if (errors <= bound) {
        pla_copy_weights(row, &pocket->accepted, &trainer->weights);
    } else {
        pla_copy_weights(row, &trainer->weights, &pocket->accepted);
        trainer->mistake.step = 0;
        if (pocket->running.scores)
            pla_running_follow(&pocket->running, row, trainer->weights.values);
    }
    if (pocket->errors == 0 && trainer->state == PLA_RUNNING)
        trainer->state = PLA_CONVERGED;
}

/* The number of candidates goes by the size of the rows, never by the number of threads. */
static void size_batches(struct pla_pocket *pocket, bool is_prompt)
{
    const struct pla_matrix *const rows = pocket->judged.rows;
    const size_t values = pla_matrix_size(rows), each = pocket->best.vectors,
                 width = PLA_MAX(rows->width, 1), affordable = (values + SPARE_WEIGHTS) / width;
    /* Pruning scores only what is left or has changed, so it can take more vectors at once. */
    const size_t wanted = !can_prune(&pocket->judged) ? USUAL_BATCH
                          : each == 1                 ? PLA_BATCH_SIZE
                                                      : USUAL_BATCH * each;
    const size_t vectors = PLA_MAX(PLA_MIN(wanted, affordable / PLA_LANES * PLA_LANES), PLA_LANES);
    const size_t weights = PLA_MOST_BATCHES * PLA_MAX(vectors, each) * width;
    const bool many = values >= VALUES_WORTH_THREADS && weights <= values / 2 + SPARE_WEIGHTS / 4;
    pocket->batch_count = many && !is_prompt ? PLA_MOST_BATCHES : 1;
    pocket->batch_size = is_prompt ? 1 : PLA_MAX(vectors / each, 1);
}

/* Each slot begins as a copy of the best weights. */
static void open_batch(const struct pla_pocket *pocket, struct pla_batch *batch)
{
    struct pla_weights slots =
        pla_interleaved(pocket->batch_size * pocket->best.vectors, pocket->best.sparse);
    slots.last_wins = pocket->best.last_wins;
    pla_widen(&slots, pocket->trainer->width);
    pla_scorer_open(&batch->scorer, slots, pocket->trainer->classes);
    batch->totals = pla_allocate_aligned(PLA_BATCH_SIZE, sizeof *batch->totals);
    for (size_t k = 0; k < pocket->batch_size; k++) {
        const struct pla_weights slot = slot_in(pocket, batch, k);
        pla_copy_weights(every_column(pocket), &slot, &pocket->best);
    }
}

void pla_pocket_open(struct pla_pocket *pocket, struct pla_trainer *trainer, enum pla_accept accept,
                     const double *costs, bool is_prompt)
{
    const struct pla_matrix *const rows = trainer->examples.rows;
    *pocket = (struct pla_pocket){.trainer = trainer,
                                  .judged = {rows, nullptr, rows->count, costs},
                                  .accept = accept,
                                  .best = pla_interleaved_copy(&trainer->weights, trainer->width),
                                  .batch_size = 1};
    pocket->errors = pla_errors_of(&pocket->best, trainer->classes, &pocket->judged);
    if (isinf(pocket->errors))
        trainer->state = PLA_OVERFLOWED;
    if (accept != PLA_ACCEPT_ANY)
        pocket->accepted = pla_interleaved_copy(&trainer->weights, trainer->width);
    if (rows->sparse && trainer->classes == 2 &&
        pla_running_open(&pocket->running, pocket->judged, &trainer->weights))
        return;
    size_batches(pocket, is_prompt || accept != PLA_ACCEPT_ANY);
    for (size_t b = 0; b < pocket->batch_count; b++)
        open_batch(pocket, &pocket->batches[b]);
}

void pla_pocket_close(struct pla_pocket *pocket)
{
    judge_waiting(pocket);
    pla_copy_weights(every_column(pocket), &pocket->trainer->weights, &pocket->best);
    for (size_t b = 0; b < pocket->batch_count; b++) {
        pla_weights_free(&pocket->batches[b].scorer.weights);
        pla_scorer_close(&pocket->batches[b].scorer);
        free(pocket->batches[b].totals);
    }
    pla_weights_free(&pocket->best);
    pla_weights_free(&pocket->accepted);
    pla_running_close(&pocket->running);
    free(pocket->since_best);
    free(pocket->hardest_first);
    free(pocket->pruner.rows);
}
