/* The search among sparse rows. */
#include "learn/search.h"
#include "score/score.h"

enum { ROWS_AHEAD = 8, MOST_FETCHED = 64 };

/* In a shuffled order the hardware cannot guess the next rows. Their starts are needed first. */
[[gnu::always_inline]] static inline void fetch_sparse_rows(const struct pla_trainer *trainer,
                                                            size_t place)
{
    const struct pla_matrix *const rows = trainer->examples.rows;
    if (!trainer->order || place + 2 * (size_t)ROWS_AHEAD >= trainer->examples.count)
        return;
    const size_t later = trainer->order[place + 2 * (size_t)ROWS_AHEAD];
    __builtin_prefetch(rows->starts + later);
    __builtin_prefetch(rows->classes + later);
    const struct pla_row row = pla_row_at(rows, trainer->order[place + ROWS_AHEAD]);
    for (size_t k = 0; k < PLA_MIN(row.size, MOST_FETCHED); k += PLA_LANES) {
        __builtin_prefetch(row.values + k);
        __builtin_prefetch(row.columns + k);
    }
    __builtin_prefetch(row.values + row.size);
    __builtin_prefetch(row.columns + row.size);
}

/* The plain update for two classes, and that of the average, in one loop over a sparse row. */
static void update_sparse(struct pla_trainer *trainer, struct pla_row row, double step,
                          uint64_t visits)
{
    double *const weights = trainer->weights.values, *const lag = trainer->lag.values;
    const double late = step * (double)visits;
    for (size_t k = 0; k < row.size; k++) {
        const double x = row.values[k];
        weights[row.columns[k]] += step * x;
        if (lag)
            lag[row.columns[k]] += late * x;
    }
    trainer->updates++;
}

/* These are the reference sums. With several classes they run side by side. */
size_t pla_find_among_sparse(struct pla_trainer *trainer, size_t from, size_t to)
{
    const struct pla_matrix *const rows = trainer->examples.rows;
    const bool may_update = trainer->classes == 2 && pla_are_updates_plain(trainer);
    for (const size_t first = from; from < to && !pla_has_failed(trainer); from++) {
        const size_t i = pla_listed(trainer->order, from);
        enum pla_finding finding = PLA_TOO_CLOSE;
        fetch_sparse_rows(trainer, from);
        if (trainer->classes == 2) {
            const double score = pla_score_at(rows, i, trainer->weights.values),
                         margin = pla_sign_at(rows, i) * score;
            if (isfinite(margin) && margin != trainer->parameters.margin)
                finding = margin > trainer->parameters.margin ? PLA_RIGHT : PLA_WRONG;
        } else if (PLA_KERNEL(pla_score_rows)(rows, nullptr, i, i + 1, &trainer->weights,
                                              trainer->scores)) {
            finding = pla_judge_scores(trainer, i, 0);
        }
        if (may_update && finding == PLA_WRONG)
            update_sparse(trainer, pla_row_at(rows, i),
                          trainer->parameters.rate * pla_sign_at(rows, i),
                          trainer->visits + from - first);
        else if (pla_confirm_mistake(trainer, i, finding))
            return from;
    }
    return to;
}
