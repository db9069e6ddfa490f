#include <math.h>

#include "data/numeric.h"

struct pla_scale pla_fit_scale(const struct pla_column_moments *column, enum pla_method method,
                               bool may_shift)
{
    const double size = fmax(fabs(column->least), fabs(column->greatest));
    /* Of the rows themselves, not an estimate for others: it divides by their number. */
    const double deviation = sqrt(column->squares / column->count);
    if (pla_is_constant(column))
        return (struct pla_scale){0, size > 0 ? size : 1};
    if (method == PLA_STANDARD)
        return (struct pla_scale){may_shift ? column->mean : 0, deviation};
    if (method == PLA_RANGE && may_shift)
        return (struct pla_scale){column->least, column->greatest - column->least};
    /* Unshifted, the range must reach to 0, or values far from it would stay large. */
    if (method == PLA_RANGE)
        return (struct pla_scale){0, fmax(column->greatest, 0) - fmin(column->least, 0)};
    return (struct pla_scale){
        0, method == PLA_MAXABS ? size : sqrt(deviation * deviation + column->mean * column->mean)};
}

void pla_scale_row(struct pla_row row, const struct pla_scale *scales, double *out)
{
    for (size_t k = 0; k < row.size; k++) {
        const struct pla_scale fitted = scales[pla_column_at(row, k)];
        out[k] = (row.values[k] - fitted.centre) / fitted.scale;
    }
}

/* The variance is (mean - least) * (greatest - mean) only if no value lies between those two. */
static bool is_indicator(const struct pla_column_moments *column)
{
    const double most = (column->mean - column->least) * (column->greatest - column->mean);
    return (column->least == 0 || column->greatest == 0) &&
           column->squares / column->count >= most * (1 - 1e-9);
}

void pla_standardiser_open(struct pla_standardiser *standardiser, const struct pla_matrix *rows)
{
    struct pla_column_moments *const moments = standardiser->moments = pla_moments_of(rows, NULL);
    struct pla_scale *const scales = standardiser->scales =
        pla_allocate(rows->width, sizeof *scales);
    standardiser->width = rows->width;
    standardiser->bias = pla_bias_column(moments, rows->width);
    for (size_t j = 0; j < rows->width; j++) {
        const bool may_shift =
            standardiser->bias != PLA_NONE && moments[j].stored == moments[j].count;
        scales[j] =
            pla_fit_scale(&moments[j], may_shift ? PLA_STANDARD : PLA_ROOT_MEAN_SQUARE, may_shift);
        /* A rare sparse column would become huge, so its stored values are kept near size 2. */
        if (standardiser->keeps_indicators)
            scales[j].scale *= fmax(1, sqrt(moments[j].count / moments[j].stored) / 2);
        /* The squares of an extreme column overflow or underflow, but its size does not. */
        if (!(scales[j].scale > 0) || isinf(scales[j].scale) ||
            (standardiser->keeps_indicators && is_indicator(&moments[j])))
            scales[j] = pla_fit_scale(&moments[j], PLA_MAXABS, false);
    }
}

void pla_standardise(const struct pla_standardiser *standardiser, const struct pla_matrix *rows,
                     double *out)
{
    for (size_t i = 0; i < rows->count; i++) {
        const struct pla_row row = pla_row_at(rows, i);
        pla_scale_row(row, standardiser->scales, out + (row.values - rows->values));
    }
}

/* w * (x - centre) / scale is (w / scale) * x less a constant, which the bias takes over. */
static void convert_weights(const struct pla_standardiser *standardiser,
                            const struct pla_weights *weights, bool to_original)
{
    const size_t bias = standardiser->bias;
    double *const offsets = pla_allocate(weights->vectors, sizeof *offsets);
    for (size_t j = 0; j < standardiser->width; j++) {
        const struct pla_scale fitted = standardiser->scales[j];
        const struct pla_weight_column column = pla_weights_in(weights, j);
        for (size_t k = 0; k < column.size; k++) {
            double *const w = &column.values[k * weights->vector_stride];
            const double original = to_original ? *w / fitted.scale : *w;
            offsets[pla_listed(column.vectors, k)] += original * fitted.centre;
            *w = to_original ? original : original * fitted.scale;
        }
    }
    for (size_t v = 0; v < weights->vectors && bias != PLA_NONE; v++)
        *pla_weight(weights, v, bias) += offsets[v] / standardiser->moments[bias].least *
                                         (to_original ? -1 : standardiser->scales[bias].scale);
    free(offsets);
}

void pla_unscale_weights(const struct pla_standardiser *standardiser,
                         const struct pla_weights *weights)
{
    convert_weights(standardiser, weights, true);
}

void pla_scale_weights(const struct pla_standardiser *standardiser,
                       const struct pla_weights *weights)
{
    convert_weights(standardiser, weights, false);
}

void pla_standardiser_close(struct pla_standardiser *standardiser)
{
    free(standardiser->moments);
    free(standardiser->scales);
}
