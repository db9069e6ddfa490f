/* The score, and the one place where it becomes a class. Every fast path must agree with these. */
#ifndef PLA_RULE_H
#define PLA_RULE_H

#include "base/matrix.h"

enum { PLA_MOST_CLASSES = 4096 };

/* Two classes share one line of weights; more have a line each. */
static inline size_t pla_lines_for(size_t classes)
{
    return classes == 2 ? 1 : classes;
}

/* The reference sum: left to right, each product and each addition rounded to double. */
static inline double pla_score(struct pla_row row, const double *weights)
{
    double sum = 0;
    if (row.columns)
        for (size_t k = 0; k < row.size; k++)
            sum += weights[row.columns[k]] * row.values[k];
    else
        for (size_t k = 0; k < row.size; k++)
            sum += weights[k] * row.values[k];
    return sum;
}

/* A macro, so that it serves a vector of scores too. */
#define PLA_IS_POSITIVE(score) ((score) > 0)

/* The class that a model's scores predict: the first of the highest. */
static inline size_t pla_winner(const double *scores, size_t classes)
{
    if (classes == 2)
        return PLA_IS_POSITIVE(scores[0]);
    size_t best = 0;
    for (size_t c = 1; c < classes; c++)
        best = scores[c] > scores[best] ? c : best;
    return best;
}

/* How far the true class is ahead of its best rival: y * score, where there are two. */
struct pla_lead {
    double size;
    size_t rival;
};

static inline struct pla_lead pla_lead_of(const double *scores, size_t classes, size_t truth)
{
    if (classes == 2)
        return (struct pla_lead){scores[0] * (2 * (int)truth - 1), !truth};
    size_t rival = truth == 0;
    for (size_t c = rival + 1; c < classes; c++)
        rival = ((c != truth) & (scores[c] > scores[rival])) ? c : rival;
    return (struct pla_lead){scores[truth] - scores[rival], rival};
}

#endif
