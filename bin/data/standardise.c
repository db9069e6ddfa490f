#include "data/standardise.h"

#include <math.h>

#include "allocate.h"
#include "data/vectors.h"
#include "parallel.h"

enum { VALUES_PER_JOB = 1 << 16 };

struct pla_scale pla_fit_scale(const struct pla_column_moments *column, enum pla_method method,
                               bool may_shift)
{
    const double size = fmax(fabs(column->least), fabs(column->greatest));
    /* Of the rows themselves, not an estimate for others: it divides by their number. */
    const double deviation = sqrt(column->squares / column->count);
    if (!pla_has_spread(column))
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

/* The scale goes by the values alone, so the dense and the sparse form of a table fit alike. */
static struct pla_scale scale_for_perceptron(const struct pla_column_moments *column, bool has_bias)
{
    const bool shifts = has_bias && 2 * column->non_zeros > column->count;
    struct pla_scale fitted =
        pla_fit_scale(column, shifts ? PLA_STANDARD : PLA_ROOT_MEAN_SQUARE, shifts);
    /* A column that never varies tells nothing, so it is brought to 0 and learns no weight. */
    if (!pla_has_spread(column))
        return (struct pla_scale){shifts ? column->mean : 0, fitted.scale};
    if (is_indicator(column))
        return pla_fit_scale(column, PLA_MAXABS, false);
    /* A column of mostly zeros would become huge, so its other values are kept near size 2. */
    fitted.scale *= fmax(1, sqrt(column->count / column->non_zeros) / 2);
    return fitted;
}

void pla_standardiser_open(struct pla_standardiser *standardiser, const struct pla_matrix *rows,
                           const double *weights)
{
    struct pla_column_moments *const moments = standardiser->moments =
        pla_moments_of(rows, weights);
    struct pla_scale *const scales = standardiser->scales =
        pla_allocate(rows->width, sizeof *scales);
    const size_t bias = standardiser->bias = pla_bias_column(moments, rows->width);
    standardiser->width = rows->width;
    for (size_t j = 0; j < rows->width; j++) {
        const bool is_full = moments[j].stored == moments[j].count,
                   shifts = bias != PLA_NONE && is_full;
        scales[j] =
            standardiser->is_for_perceptron && j != bias
                ? scale_for_perceptron(&moments[j], bias != PLA_NONE)
                : pla_fit_scale(&moments[j], shifts ? PLA_STANDARD : PLA_ROOT_MEAN_SQUARE, shifts);
        /* The squares of an extreme column overflow or underflow, but its size does not. */
        if (!(scales[j].scale > 0) || isinf(scales[j].scale))
            scales[j] = pla_fit_scale(&moments[j], PLA_MAXABS, false);
        standardiser->fills_columns |= !is_full && scales[j].centre != 0;
    }
}

void pla_copy_for_standardising(const struct pla_standardiser *standardiser,
                                const struct pla_matrix *rows, struct pla_store *copy)
{
    if (!standardiser->fills_columns) {
        pla_store_rows(copy, rows);
        return;
    }
    /* The shifted columns come first in every row, each in a place of its own. */
    double *const values = pla_allocate(rows->width, sizeof *values);
    uint32_t *const columns = pla_allocate(2 * rows->width, sizeof *columns), *const places =
                                                                                  columns +
                                                                                  rows->width;
    uint32_t shifted = 0;
    for (uint32_t j = 0; j < rows->width; j++)
        if (standardiser->scales[j].centre != 0)
            columns[places[j] = shifted++] = j;
    for (size_t i = 0; i < rows->count; i++) {
        const struct pla_row row = pla_row_at(rows, i);
        size_t size = shifted;
        memset(values, 0, shifted * sizeof *values);
        for (size_t k = 0; k < row.size; k++) {
            const uint32_t j = row.columns[k];
            const size_t place = standardiser->scales[j].centre != 0 ? places[j] : size++;
            values[place] = row.values[k];
            columns[place] = j;
        }
        pla_store_row(copy, (struct pla_row){values, columns, size}, rows->width, rows->classes[i]);
    }
    free(values);
    free(columns);
}

struct standardising {
    const struct pla_scale *scales;
    const struct pla_matrix *rows;
    size_t rows_per_job;
    double *out, *squares;
};

static void standardise_some(void *context, size_t job, size_t)
{
    const struct standardising *const s = context;
    for (size_t i = job * s->rows_per_job; i < PLA_MIN(s->rows->count, (job + 1) * s->rows_per_job);
         i++) {
        const struct pla_row row = pla_row_at(s->rows, i);
        double *const out = s->out + (row.values - s->rows->values);
        pla_scale_row(row, s->scales, out);
        if (s->squares)
            s->squares[i] = pla_dot(out, out, row.size);
    }
}

/* NOLINTBEGIN(readability-non-const-parameter): the jobs write to both. */
void pla_standardise(const struct pla_standardiser *standardiser, const struct pla_matrix *rows,
                     double *out, double *squares)
/* NOLINTEND(readability-non-const-parameter) */
{
    const size_t jobs = pla_matrix_size(rows) / VALUES_PER_JOB + 1;
    pla_parallel(
        jobs, standardise_some, nullptr,
        &(struct standardising){standardiser->scales, rows, rows->count / jobs + 1, out, squares});
}

/* w * (x - centre) / scale is (w / scale) * x less a constant, which the bias takes over. */
void pla_unscale_weights(const struct pla_standardiser *standardiser,
                         const struct pla_weights *weights)
{
    const size_t bias = standardiser->bias;
    double *const offsets = pla_allocate(weights->vectors, sizeof *offsets);
    for (size_t j = 0; j < standardiser->width; j++) {
        const struct pla_scale fitted = standardiser->scales[j];
        const struct pla_weight_column column = pla_weights_in(weights, j);
        for (size_t k = 0; k < column.size; k++) {
            double *const w = &column.values[k * weights->vector_stride];
            *w /= fitted.scale;
            offsets[pla_listed(column.vectors, k)] += *w * fitted.centre;
        }
    }
    for (size_t v = 0; v < weights->vectors && bias != PLA_NONE; v++)
        *pla_weight(weights, v, bias) -= offsets[v] / standardiser->moments[bias].least;
    free(offsets);
}

void pla_standardiser_close(struct pla_standardiser *standardiser)
{
    free(standardiser->moments);
    free(standardiser->scales);
}
