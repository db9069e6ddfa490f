#include "geometry/refine.h"

#include <stdlib.h>

#include "base/rule.h"
#include "geometry/margin.h"
#include "geometry/quest.h"
#include "learn/scorer.h"

#define MARGIN_BUDGET (PLA_WORK_PER_SECOND / 4)

/* The widest plane may pass through a wrong row. A nudge within its margin cures that. */
static void offer_widest(struct pla_quest *quest, const struct pla_margin *found)
{
    const size_t width = quest->tidy.width;
    if (found->verdict != PLA_SEPARABLE || pla_offer_tidy(quest, found->weights))
        return;
    const double nudge = found->margin / found->radius / sqrt((double)width) / 2;
    for (size_t j = 0; j < width; j++)
        found->weights[j] += nudge * pla_random_signed(&quest->random);
    pla_offer_tidy(quest, found->weights);
}

/* Moves the plane to the middle of the rows that it gets right. */
static void centre_plane(struct pla_quest *quest)
{
    const struct pla_matrix *const rows = quest->rows;
    uint32_t *right = pla_allocate(rows->count, sizeof *right);
    size_t count = 0;
    for (size_t i = 0; i < rows->count; i++) {
        const struct pla_row row = pla_row_at(rows, i);
        const double score = pla_score(row, quest->best);
        right[count] = (uint32_t)i;
        count += pla_winner(&score, 2) == rows->classes[i] && pla_squared_length(row) > 0;
    }
    struct pla_margin found;
    pla_find_margin(&found, &quest->tidy, right, count, MARGIN_BUDGET);
    offer_widest(quest, &found);
    pla_margin_free(&found);
    free(right);
}

static void try_to_separate(struct pla_quest *quest)
{
    struct pla_margin found;
    pla_find_margin(&found, quest->rows, NULL, quest->rows->count, MARGIN_BUDGET);
    if (found.verdict == PLA_SEPARABLE)
        pla_offer(quest, found.weights);
    /* Without a bias, negative rows on the plane can be right where no strict separation is. */
    if (found.verdict == PLA_INSEPARABLE && quest->bias != SIZE_MAX)
        quest->floor = fmax(quest->floor, fmin(quest->costs[0], quest->costs[1]));
    pla_margin_free(&found);
}

bool pla_refine(const struct pla_matrix *rows, const double *costs, uint64_t seed, double *weights)
{
    struct pla_quest quest;
    pla_quest_open(&quest, rows, costs);
    quest.random = pla_random_stream(seed, PLA_FOR_REFINING, 0);
    quest.best = weights;
    quest.errors = pla_errors_of(&(struct pla_bank){weights, 1, 1}, 2, rows, costs);
    if (quest.errors > 0 && !pla_try_every_line(&quest)) {
        try_to_separate(&quest);
        pla_anneal(&quest);
    }
    centre_plane(&quest);
    const bool optimal = quest.errors <= quest.floor;
    pla_quest_close(&quest);
    return optimal;
}
