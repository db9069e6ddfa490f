/* How much each row counts: its own weight, times that of its class. */
#include "cells.h"
#include "data/vectors.h"
#include "labels.h"
#include "learn/learner.h"
#include "messages.h"

void pla_parse_class_weights(struct pla_learner *learner)
{
    struct pla_names items = {};
    struct pla_text label = {};
    if (learner->class_weight_list)
        pla_names_parse(&items, pla_span_of(learner->class_weight_list), ',');
    learner->class_weights = pla_allocate(items.count, sizeof(double));
    for (size_t k = 0; k < items.count; k++) {
        const char *const item = items.items[k], *const colon = strrchr(item, ':');
        double *const weight = &learner->class_weights[k];
        if (!colon || !pla_parse_number(pla_span_of(colon + 1), '.', weight) || *weight < 0 ||
            isinf(*weight))
            pla_usage_error("--class-weight takes LABEL:X,... with each X from 0 up, not \"%s\"",
                            PLA_SHOW_STRING(item));
        if (pla_names_find(&learner->weighted_labels,
                           pla_label_of(&label, (struct pla_span){item, (size_t)(colon - item)}),
                           0) != PLA_NONE)
            pla_usage_error("--class-weight names \"%s\" twice", PLA_SHOW_STRING(label.bytes));
        pla_names_add(&learner->weighted_labels, pla_text_span(&label));
    }
    pla_names_free(&items);
    free(label.bytes);
}

void pla_check_class_weights(const struct pla_learner *learner)
{
    const struct pla_names *const labels = &learner->data.reader.schema.labels;
    for (size_t k = 0; k < learner->weighted_labels.count; k++)
        if (pla_names_find(labels, learner->weighted_labels.items[k], 0) == PLA_NONE)
            pla_die("--class-weight: \"%s\" is not one of the labels (%s)",
                    PLA_SHOW_STRING(learner->weighted_labels.items[k]), PLA_SHOW_NAMES(labels));
}

/* Returns each class's factor from --class-weight, for the caller to free. */
static double *given_factors(const struct pla_learner *learner)
{
    const struct pla_names *const labels = &learner->data.reader.schema.labels;
    double *const factors = pla_allocate(labels->count, sizeof *factors);
    for (size_t c = 0; c < labels->count; c++) {
        const size_t k = pla_names_find(&learner->weighted_labels, labels->items[c], 0);
        factors[c] = k == PLA_NONE ? 1 : learner->class_weights[k];
    }
    return factors;
}

double *pla_class_sizes(const struct pla_examples *examples, const double *row_weights,
                        size_t classes, double *total)
{
    double *const sizes = pla_allocate(classes, sizeof *sizes);
    for (size_t k = 0; k < examples->count; k++) {
        const size_t i = pla_listed(examples->subset, k);
        sizes[examples->rows->classes[i]] += row_weights ? row_weights[i] : 1;
    }
    *total = 0;
    for (size_t c = 0; c < classes; c++) {
        *total += sizes[c];
        sizes[c] += sizes[c] == 0;
    }
    return sizes;
}

/* Returns, by row, its class's factor times its own weight, and 0 outside the examples. */
static double *spread_over_rows(const struct pla_examples *examples, const double *factors,
                                const double *row_weights)
{
    double *const weights = pla_allocate(examples->rows->count, sizeof *weights);
    for (size_t k = 0; k < examples->count; k++) {
        const size_t i = pla_listed(examples->subset, k);
        weights[i] = factors[examples->rows->classes[i]] * (row_weights ? row_weights[i] : 1);
    }
    return weights;
}

struct pla_examples pla_choose_examples(const struct pla_learner *learner,
                                        const struct pla_matrix *rows, const double *row_weights,
                                        const uint32_t *folds, size_t held_out)
{
    const size_t classes = learner->data.reader.schema.labels.count;
    const bool has_weights = row_weights || learner->weighted_labels.count;
    struct pla_examples examples = {rows, nullptr, rows->count, nullptr};
    if (!has_weights && !folds && !learner->balance)
        return examples;
    double *const factors = given_factors(learner);
    if (has_weights || folds) {
        uint32_t *const subset = pla_allocate(rows->count, sizeof *subset);
        examples = (struct pla_examples){rows, subset, 0, nullptr};
        for (size_t i = 0; i < rows->count; i++)
            if ((!folds || folds[i] != held_out) && factors[rows->classes[i]] > 0 &&
                (!row_weights || row_weights[i] > 0))
                subset[examples.count++] = (uint32_t)i;
    }
    if (learner->balance) {
        double total, *const sizes = pla_class_sizes(&examples, row_weights, classes, &total);
        for (size_t c = 0; c < classes; c++)
            factors[c] *= total / ((double)classes * sizes[c]);
        free(sizes);
    }
    if (has_weights || learner->balance)
        examples.weights = spread_over_rows(&examples, factors, row_weights);
    free(factors);
    return examples;
}

void pla_examples_free(struct pla_examples *examples)
{
    /* NOLINTBEGIN(performance-no-int-to-ptr): they are const only to the trainer. */
    free((void *)(uintptr_t)examples->subset);
    free((void *)(uintptr_t)examples->weights);
    /* NOLINTEND(performance-no-int-to-ptr) */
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

/* Costs inverse to the classes' sizes. If those are whole, a common multiple keeps ties exact. */
static void balance_costs(const struct pla_examples *examples, const double *row_weights,
                          size_t classes, double *factors)
{
    double total, *const sizes = pla_class_sizes(examples, row_weights, classes, &total);
    const uint64_t greatest = (UINT64_C(1) << 51) / classes;
    uint64_t whole = 1;
    for (size_t c = 0; c < classes; c++) {
        const uint64_t size = (uint64_t)fmin(ceil(sizes[c]), (double)greatest),
                       factor = size / common_divisor(whole, size);
        /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): no size is 0. */
        whole = whole > greatest / factor ? greatest : whole * factor;
    }
    for (size_t c = 0; c < classes; c++)
        factors[c] *= row_weights ? (double)whole / sizes[c] : floor((double)whole / sizes[c]);
    free(sizes);
}

double *pla_error_costs(const struct pla_learner *learner, const struct pla_examples *examples)
{
    if (!examples->weights && !examples->subset)
        return nullptr;
    double *const factors = given_factors(learner), total = 0;
    if (learner->balance)
        balance_costs(examples, learner->data.weights.values,
                      learner->data.reader.schema.labels.count, factors);
    double *const costs = spread_over_rows(examples, factors, learner->data.weights.values);
    free(factors);
    for (size_t i = 0; i < examples->rows->count; i++)
        total += costs[i];
    if (isinf(total))
        pla_die("overflow: the weights of the rows add up to more than a double can hold");
    /* A power of two brings the total near 2^52, below which whole numbers add up exactly. */
    for (size_t i = 0; i < examples->rows->count; i++)
        costs[i] = ceil(costs[i] * pla_factor_for(total) * 0x1p52);
    return costs;
}
