/*
 * Platt's scaling (1999) with no offset, so that no prediction changes: the factor that minimises
 * the log loss of the training scores. A row of a class of n has the target (n + 1) / (n + 2), not
 * 1, which keeps the factor finite where the rows separate.
 */
#include "data/vectors.h"
#include "learn/learner.h"
#include "score/score.h"

enum { ENOUGH_ROWS = 1 << 13, ENOUGH_SCORES = 1 << 17, SHARE_OF_ROWS = 32, MOST_STEPS = 100 };

/* Each row has a score for each class. Of two classes, the first has the score 0. */
struct sample {
    size_t count, classes;
    double *scores, *weights;
    double wanted; /* the sum of weight * target * score, which the probabilities should match */
};

/* The size of each class. Weights that average under 1 must not make the rows seem few. */
static double *class_sizes(const struct pla_examples *examples, size_t classes)
{
    double total, *const sizes = pla_class_sizes(examples, examples->weights, classes, &total);
    for (size_t c = 0; c < classes; c++)
        sizes[c] *= fmax(1, (double)examples->count / total);
    return sizes;
}

/* One number needs no more than a sample of a large table: a row from each stretch of it. */
static struct sample take_sample(const struct pla_trainer *trainer, double unit)
{
    const struct pla_examples *const examples = &trainer->examples;
    const size_t classes = trainer->classes, all = examples->count;
    const size_t enough = PLA_MIN(ENOUGH_ROWS, ENOUGH_SCORES / classes + 256);
    const size_t count = PLA_MIN(all, PLA_MAX(enough, all / SHARE_OF_ROWS / classes));
    struct sample sample = {count, classes,
                            pla_allocate(count * classes + PLA_LANES, sizeof(double)),
                            pla_allocate(count, sizeof(double)), 0};
    double *const sizes = class_sizes(examples, classes);
    struct pla_random random = {};
    for (size_t k = 0; k < count; k++) {
        const size_t from = k * all / count, to = (k + 1) * all / count;
        const size_t i = pla_listed(examples->subset, from + pla_random_below(&random, to - from));
        const size_t truth = examples->rows->classes[i];
        double *const scores = sample.scores + k * classes;
        (void)pla_scores(pla_row_at(examples->rows, i), &trainer->weights, scores + (classes == 2));
        for (size_t c = 0; c < classes; c++)
            scores[c] /= unit;
        sample.weights[k] = examples->weights ? examples->weights[i] / unit : 1;
        const double doubt = 1 / (sizes[truth] + 2);
        for (size_t c = 0; c < classes; c++)
            sample.wanted += sample.weights[k] * scores[c] *
                             (c == truth ? 1 - doubt : doubt / (double)(classes - 1));
    }
    free(sizes);
    return sample;
}

/* Returns the slope of the log loss at this factor, and sets its curvature. */
static double slope_at(const struct sample *sample, double factor, double *curvature)
{
    double slope = -sample->wanted, chances[PLA_MOST_CLASSES];
    *curvature = 0;
    for (size_t k = 0; k < sample->count; k++) {
        const double *const scores = sample->scores + k * sample->classes;
        double mean = 0, square = 0;
        (void)pla_softmax(scores, sample->classes, factor, chances);
        for (size_t c = 0; c < sample->classes; c++) {
            mean += chances[c] * scores[c];
            square += chances[c] * scores[c] * scores[c];
        }
        slope += sample->weights[k] * mean;
        *curvature += sample->weights[k] * (square - mean * mean);
    }
    return slope;
}

/* Newton's method, kept inside a bracket, since the slope only rises. */
static double find_factor(const struct sample *sample)
{
    const double size =
        pla_length(sample->scores, sample->count * sample->classes) / sqrt((double)sample->count);
    double low = 0, high = INFINITY, factor = 1 / size, curvature;
    if (!isfinite(factor) || factor == 0)
        return 1;
    /* Scores that tell nothing would have the factor 0, which would change the predictions. */
    for (int step = 0; step < MOST_STEPS && factor * size > 1e-6; step++) {
        const double slope = slope_at(sample, factor, &curvature),
                     next = factor - slope / curvature;
        if (fabs(next - factor) < 1e-6 * factor)
            return next;
        *(slope < 0 ? &low : &high) = factor;
        factor = next > low && next < high ? next : isinf(high) ? 2 * factor : (low + high) / 2;
    }
    return factor;
}

void pla_calibrate(struct pla_trainer *trainer)
{
    /* Scores grow with the rows' weights, and in this unit their squares cannot overflow. */
    const struct pla_examples *const examples = &trainer->examples;
    const double unit =
        examples->weights ? pla_greatest(examples->weights, examples->rows->count) : 1;
    const struct sample sample = take_sample(trainer, unit);
    pla_multiply_weights(&trainer->weights, trainer->width, find_factor(&sample) / unit);
    free(sample.scores);
    free(sample.weights);
}
