#include "refine/refine.h"

#include "margin/margin.h"
#include "refine/search.h"
#include "score/score.h"

static constexpr double MARGIN_BUDGET = PLA_WORK_PER_SECOND / 4;

/* The widest plane may pass through a wrong row. A nudge within its margin cures that. */
static void offer_widest(struct pla_search *search, const struct pla_separation *found)
{
    const size_t width = search->whitened.width;
    if (found->verdict != PLA_SEPARABLE || pla_offer_whitened(search, found->weights))
        return;
    const double nudge = found->margin / found->radius / sqrt((double)width) / 2;
    for (size_t j = 0; j < width; j++)
        found->weights[j] += nudge * pla_random_signed(&search->random);
    pla_offer_whitened(search, found->weights);
}

/* Moves the plane to the middle of the rows that it gets right. */
static void centre_plane(struct pla_search *search)
{
    const struct pla_matrix *const rows = search->rows;
    uint32_t *right = pla_allocate(rows->count, sizeof *right);
    size_t count = 0;
    for (size_t i = 0; i < rows->count; i++) {
        const struct pla_row row = pla_row_at(rows, i);
        const double score = pla_score(row, search->best);
        right[count] = (uint32_t)i;
        count += pla_winner(&score, 2, search->last_wins) == rows->classes[i] &&
                 pla_squared_length(row) > 0;
    }
    struct pla_separation found;
    pla_find_margin(&found, &(struct pla_examples){&search->whitened, right, count, nullptr},
                    PLA_NONE, MARGIN_BUDGET);
    offer_widest(search, &found);
    pla_separation_free(&found);
    free(right);
}

static void try_to_separate(struct pla_search *search)
{
    struct pla_separation found;
    pla_find_margin(&found,
                    &(struct pla_examples){search->rows, nullptr, search->rows->count, nullptr},
                    PLA_NONE, MARGIN_BUDGET);
    if (found.verdict == PLA_SEPARABLE)
        pla_offer(search, found.weights);
    /* Without a bias, negative rows on the plane can be right where no strict separation is. */
    if (found.verdict == PLA_INSEPARABLE && !found.within_rounding &&
        search->standardiser.bias != PLA_NONE) {
        double cheapest = INFINITY;
        for (size_t k = 0; k < found.witness_count; k++)
            cheapest = fmin(cheapest, pla_cost_at(search, found.witnesses[k]));
        search->floor = fmax(search->floor, cheapest);
    }
    pla_separation_free(&found);
}

static bool refine(const struct pla_matrix *rows, const double *costs, uint64_t seed,
                   const struct pla_weights *weights)
{
    struct pla_search search;
    pla_search_open(&search, rows, costs);
    search.random = pla_random_stream(seed, PLA_FOR_REFINING, 0);
    search.best = weights->values;
    search.last_wins = weights->last_wins;
    search.errors =
        pla_errors_of(weights, 2, &(struct pla_examples){rows, nullptr, rows->count, costs});
    if (search.errors > 0 && !pla_try_every_line(&search)) {
        try_to_separate(&search);
        pla_anneal(&search);
    }
    centre_plane(&search);
    const bool optimal = search.errors <= search.floor;
    pla_search_close(&search);
    return optimal;
}

/* The search looks at every row that it has, so it gets a copy of any subset. */
bool pla_refine(const struct pla_examples *examples, uint64_t seed,
                const struct pla_weights *weights)
{
    const struct pla_matrix *const rows = examples->rows;
    if (!examples->subset)
        return refine(rows, examples->weights, seed, weights);
    struct pla_store copy = {};
    double *const costs = pla_allocate(examples->count, sizeof *costs);
    for (size_t k = 0; k < examples->count; k++) {
        const size_t i = examples->subset[k];
        pla_store_row(&copy, pla_row_at(rows, i), rows->width, rows->classes[i]);
        costs[k] = examples->weights[i];
    }
    const bool optimal = refine(&copy.rows, costs, seed, weights);
    pla_store_free(&copy);
    free(costs);
    return optimal;
}
