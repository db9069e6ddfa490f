/* The search among dense rows of several classes, under a copy of the weights as floats. */
#include "data/rounding.h"
#include "learn/search.h"

/* Between such lengths, floats neither overflow nor lose more than rounding does. */
static bool suits_floats(double square)
{
    return square > 1e-24 && square < 1e36;
}

/* Brings the copy up to date. Returns the greatest squared length, or NaN if floats will not do. */
static double copy_weights(struct pla_accelerator *accelerator, const struct pla_trainer *trainer)
{
    const uint64_t news = trainer->updates - accelerator->updates;
    double longest = 0, all = 0;
    for (size_t c = 0; c < trainer->classes; c++) {
        /* One update changes two vectors. */
        if (news && (news > 1 || c == accelerator->truth || c == trainer->mistake.margin.rival ||
                     trainer->parameters.repeat))
            accelerator->squares[c] =
                PLA_KERNEL(pla_narrow)(pla_weight(&trainer->weights, c, 0), trainer->width,
                                       accelerator->floats + c * pla_float_stride(trainer->width));
        longest = PLA_MAX(longest, accelerator->squares[c]);
        all += accelerator->squares[c];
    }
    accelerator->updates = trainer->updates;
    return suits_floats(all) ? longest : NAN;
}

/* Packed rows are floats already. */
static enum pla_finding judge_row(struct pla_trainer *trainer, size_t i, size_t later,
                                  double longest)
{
    const struct pla_accelerator *const accelerator = trainer->accelerator;
    const struct pla_matrix *const rows = trainer->examples.rows;
    const size_t classes = trainer->classes, width = trainer->width;
    const struct pla_packing *const packing =
        accelerator->packed_data ? &accelerator->packed_data->store.packing : nullptr;
    float *const x = packing ? packing->floats + i * width
                             : accelerator->floats + classes * pla_float_stride(width);
    const double square = packing ? packing->greatest_square
                                  : PLA_KERNEL(pla_narrow)(pla_row_at(rows, i).values, width, x);
    if (!suits_floats(square) || isnan(longest))
        return PLA_TOO_CLOSE;
    const struct pla_span fetched =
        packing ? (struct pla_span){(const char *)(packing->floats + later * width),
                                    width * sizeof(float)}
                : (struct pla_span){(const char *)(rows->values + later * width),
                                    width * sizeof(double)};
    const size_t additions = PLA_KERNEL(pla_float_score)(x, accelerator->floats, classes, width,
                                                         fetched, trainer->scores);
    return pla_judge_scores(trainer, i,
                            2 * pla_rounding(additions, PLA_FLOAT_UNIT) * sqrt(square * longest));
}

size_t pla_find_in_float32(struct pla_trainer *trainer, size_t from, size_t to)
{
    struct pla_accelerator *const accelerator = trainer->accelerator;
    const double longest = copy_weights(accelerator, trainer);
    if (accelerator->packed_data)
        pla_review_packing(trainer);
    for (; from < to && !pla_has_failed(trainer); from++) {
        const size_t i = pla_listed(trainer->order, from),
                     later = pla_listed(trainer->order, PLA_MIN(from + 2, to - 1));
        accelerator->truth = trainer->examples.rows->classes[i];
        if (pla_confirm_mistake(trainer, i, judge_row(trainer, i, later, longest)))
            return from;
    }
    return to;
}
