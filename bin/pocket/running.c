#include "data/moments.h"
#include "data/rounding.h"
#include "data/vectors.h"
#include "pocket/pocket.h"

static bool is_whole(double value)
{
    return value == rint(value);
}

/* Lists each column's rows and values. Returns false if that would not save work. */
static bool invert(struct pla_running_scores *running, const struct pla_matrix *rows)
{
    const size_t size = pla_matrix_size(rows);
    size_t *const starts = running->starts = pla_allocate(rows->width + 2, sizeof *starts);
    for (size_t k = 0; k < size; k++)
        starts[rows->columns[k] + 2] += rows->columns[k] != running->bias;
    /* A column of n values is in n of the rows that might be picked, and costs n each time. */
    double work = 0;
    for (size_t j = 2; j < rows->width + 2; j++) {
        work += (double)starts[j] * (double)starts[j] / (double)rows->count;
        starts[j] += starts[j - 1];
    }
    if (4 * work > (double)size)
        return false;
    running->rows = pla_allocate(size, sizeof *running->rows);
    running->values = pla_allocate(size, sizeof *running->values);
    for (size_t i = 0; i < rows->count; i++) {
        const struct pla_row row = pla_row_at(rows, i);
        for (size_t k = 0; k < row.size; k++) {
            if (row.columns[k] == running->bias)
                continue;
            const size_t place = starts[row.columns[k] + 1]++;
            running->rows[place] = (uint32_t)i;
            running->values[place] = row.values[k];
        }
        running->longest = PLA_MAX(running->longest, row.size);
    }
    return true;
}

static void follow_column(struct pla_running_scores *running, size_t j, double weight)
{
    const double change = weight - running->weights[j];
    if (change == 0)
        return;
    running->weights[j] = weight;
    running->total_change += fabs(change);
    running->is_whole &= is_whole(weight);
    running->additions += pla_is_moderate(change * change) ? 1 : INFINITY;
    for (size_t k = running->starts[j]; k < running->starts[j + 1]; k++) {
        const double term = change * running->values[k];
        running->scores[running->rows[k]] += term;
        running->sizes[running->rows[k]] += fabs(term);
    }
}

static void refresh(struct pla_running_scores *running, const double *weights)
{
    const struct pla_matrix *const rows = running->judged.rows;
    memset(running->weights, 0, rows->width * sizeof *running->weights);
    memset(running->scores, 0, rows->count * sizeof *running->scores);
    memset(running->sizes, 0, rows->count * sizeof *running->sizes);
    running->is_whole = running->has_whole_values;
    running->total_change = running->additions = 0;
    running->close_calls = 0;
    for (size_t j = 0; j < rows->width; j++)
        follow_column(running, j, weights[j]);
    /* No score took more additions than its row has values. */
    running->additions = isinf(running->additions) ? INFINITY : (double)running->longest;
}

bool pla_running_open(struct pla_running_scores *running, struct pla_examples judged,
                      const struct pla_weights *weights)
{
    const struct pla_matrix *const rows = judged.rows;
    const size_t size = pla_matrix_size(rows), padded = pla_padded(rows->count);
    struct pla_column_moments *const moments = pla_moments_of(rows, nullptr);
    *running = (struct pla_running_scores){.judged = judged,
                                           .bias = pla_bias_column(moments, rows->width),
                                           .greatest = pla_greatest(rows->values, size),
                                           .has_whole_values = true,
                                           .last_wins = weights->last_wins};
    running->bias_value = running->bias == PLA_NONE ? 0 : moments[running->bias].least;
    free(moments);
    for (const double *value = rows->values; value < rows->values + size; value++) {
        if (*value != 0 && !pla_is_moderate(*value * *value))
            return false;
        running->has_whole_values &= is_whole(*value);
    }
    if (!invert(running, rows))
        return false;
    running->weights = pla_allocate(rows->width, sizeof *running->weights);
    running->close = pla_allocate(padded, sizeof *running->close);
    running->scores = pla_allocate_aligned(3 * padded, sizeof *running->scores);
    running->sizes = running->scores + padded;
    running->costs = running->sizes + padded;
    for (size_t i = 0; i < rows->count; i++) {
        running->costs[i] = pla_sign_at(rows, i) * (judged.weights ? judged.weights[i] : 1);
        running->positive_cost += fmax(running->costs[i], 0);
    }
    refresh(running, weights->values);
    return true;
}

void pla_running_follow(struct pla_running_scores *running, struct pla_row row,
                        const double *weights)
{
    for (size_t k = 0; k < row.size; k++)
        follow_column(running, row.columns[k], weights[row.columns[k]]);
    /* The error grows, so start afresh once close calls have cost as much as that does. */
    if (running->close_calls > running->judged.count)
        refresh(running, weights);
}

/*
 * A row's size is the sum of the magnitudes of all that was added to its score, so it will do for A
 * in the bound of data/rounding.h. It is doubled for the bias, which is no larger where a score is
 * near 0. Whole numbers below 2^53 are added exactly.
 */
double pla_running_errors(struct pla_running_scores *running, size_t *bad_row)
{
    const struct pla_matrix *const rows = running->judged.rows;
    const double offset =
        running->bias == PLA_NONE ? 0 : running->weights[running->bias] * running->bias_value;
    /* No score is clear of NaN, so with extreme weights every row gets the reference sum. */
    double rounding = NAN, errors = running->positive_cost;
    if (running->is_whole && running->total_change * running->greatest < 0x1p52)
        rounding = 0;
    else if (!isinf(running->additions))
        rounding = 2 * pla_rounding((size_t)running->additions, PLA_DOUBLE_UNIT);
    const size_t close = PLA_KERNEL(pla_count_by_sign)(running, offset, rounding, &errors);
    running->close_calls += close;
    for (size_t k = 0; k < close && running->close[k] < rows->count; k++) {
        const size_t i = running->close[k];
        const double score = pla_score_at(rows, i, running->weights);
        errors -= PLA_IS_POSITIVE(score, running->last_wins) ? running->costs[i] : 0;
        *bad_row = isfinite(score) ? *bad_row : PLA_MIN(*bad_row, i);
    }
    return errors;
}

void pla_running_close(struct pla_running_scores *running)
{
    void *const arrays[] = {running->starts,  running->rows,  running->values,
                            running->weights, running->close, running->scores};
    for (size_t i = 0; i < PLA_COUNT(arrays); i++)
        free(arrays[i]);
}
