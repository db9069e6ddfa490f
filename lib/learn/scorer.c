#include "learn/scorer.h"

#include <math.h>
#include <stdlib.h>

#include "base/rule.h"

enum { SCORES_IN_CACHE = 2048, FEWEST_IN_BATCH = 4, MOST_IN_BATCH = 256 };

void pla_scorer_open(struct pla_scorer *scorer, struct pla_bank bank, size_t classes)
{
    const size_t fitting = SCORES_IN_CACHE / bank.stride / FEWEST_IN_BATCH * FEWEST_IN_BATCH;
    *scorer = (struct pla_scorer){.bank = bank, .classes = classes};
    scorer->batch = PLA_MIN(PLA_MAX(fitting, FEWEST_IN_BATCH), MOST_IN_BATCH);
    scorer->scores = pla_allocate_aligned(scorer->batch * bank.stride, sizeof *scorer->scores);
}

void pla_scorer_close(struct pla_scorer *scorer)
{
    free(scorer->scores);
}

static bool score_batch(struct pla_scorer *scorer, const struct pla_matrix *rows,
                        const uint32_t *list, size_t from, size_t to)
{
    if (pla_cpu()->arithmetic->score(rows, list, from, to, &scorer->bank, scorer->scores))
        return true;
    for (size_t k = from; k < to; k++) {
        for (size_t line = 0; line < scorer->bank.lines; line++) {
            scorer->bad_row = pla_listed(list, k);
            if (!isfinite(scorer->scores[(k - from) * scorer->bank.stride + line]))
                return false;
        }
    }
    return true;
}

const double *pla_next_scores(struct pla_scorer *scorer, const struct pla_matrix *rows, size_t i)
{
    if (i == 0 || i == scorer->first_row + scorer->batch) {
        scorer->first_row = i;
        if (!score_batch(scorer, rows, NULL, i, PLA_MIN(i + scorer->batch, rows->count)))
            return NULL;
    }
    return scorer->scores + (i - scorer->first_row) * scorer->bank.stride;
}

static void tally(const struct pla_scorer *scorer, const uint16_t *truths, size_t count,
                  double *totals)
{
    static const double ones[] = {1, 1};
    const double *const costs = scorer->costs ? scorer->costs : ones;
    const struct pla_bank *const bank = &scorer->bank;
    if (scorer->classes == 2 && bank->stride > 1) {
        pla_cpu()->arithmetic->tally(scorer->scores, bank, truths, count, costs, totals);
        return;
    }
    if (scorer->classes == 2) {
        size_t wrong[2] = {0, 0};
        for (size_t i = 0; i < count; i++) {
            const size_t predicted = pla_winner(scorer->scores + i, 2);
            wrong[0] += predicted > truths[i];
            wrong[1] += predicted < truths[i];
        }
        *totals += (double)wrong[0] * costs[0] + (double)wrong[1] * costs[1];
        return;
    }
    const size_t lines = scorer->classes;
    for (size_t model = 0; model * lines < bank->lines; model++) {
        double total = 0;
        for (size_t i = 0; i < count; i++) {
            const double *const scores = scorer->scores + i * bank->stride + model * lines;
            const int wrong = pla_winner(scores, scorer->classes) != truths[i];
            total += wrong * (scorer->costs ? scorer->costs[truths[i]] : 1);
        }
        totals[model] += total;
    }
}

bool pla_add_errors(struct pla_scorer *scorer, const struct pla_matrix *rows, const uint32_t *list,
                    size_t from, size_t to, double *totals)
{
    uint16_t truths[MOST_IN_BATCH];
    for (; from < to; from += scorer->batch) {
        const size_t count = PLA_MIN(scorer->batch, to - from);
        if (!score_batch(scorer, rows, list, from, from + count))
            return false;
        for (size_t i = 0; i < count; i++)
            truths[i] = rows->classes[pla_listed(list, from + i)];
        tally(scorer, truths, count, totals);
    }
    return true;
}

double pla_errors_of(const struct pla_bank *model, size_t classes, const struct pla_matrix *rows,
                     const double *costs)
{
    struct pla_scorer scorer;
    double total = 0;
    pla_scorer_open(&scorer, *model, classes);
    scorer.costs = costs;
    const bool finite = pla_add_errors(&scorer, rows, NULL, 0, rows->count, &total);
    pla_scorer_close(&scorer);
    return finite ? total : INFINITY;
}

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
    while (b) {
        const uint64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

void pla_balance(const struct pla_matrix *rows, size_t classes, double *rates, double *costs)
{
    uint64_t *sizes = pla_allocate(classes, sizeof *sizes);
    for (size_t i = 0; i < rows->count; i++)
        sizes[rows->classes[i]]++;
    /* The least common multiple keeps ties exact. Totals must stay below 2^53. */
    const uint64_t greatest = (UINT64_C(1) << 53) / classes;
    uint64_t whole = 1;
    for (size_t c = 0; c < classes; c++) {
        const uint64_t factor = sizes[c] ? sizes[c] / common_divisor(whole, sizes[c]) : 1;
        whole = whole > greatest / factor ? greatest : whole * factor;
    }
    for (size_t c = 0; c < classes; c++) {
        const uint64_t size = PLA_MAX(sizes[c], 1), cost = whole / size;
        rates[c] = (double)rows->count / (double)(classes * size);
        costs[c] = (double)cost;
    }
    free(sizes);
}
