#include "geometry/quest.h"

#include <stdlib.h>

#include "base/rule.h"
#include "geometry/proof.h"
#include "kernel/kernel.h"
#include "learn/vectors.h"

#define MOST_MIXING_WORK 1e9
#define CLEARANCE 1e-13

enum { WIDEST_MIXED = 256 };

/* Without a bias to absorb it a column cannot be shifted, nor can a sparse one stay sparse. */
static void standardise(struct pla_quest *quest)
{
    const struct pla_matrix *const rows = quest->rows;
    for (size_t j = 0; j < rows->width; j++) {
        const struct pla_column_moments *const column = &quest->moments[j];
        const bool centred = quest->bias != SIZE_MAX && j != quest->bias && !rows->sparse;
        const double deviation = pla_deviation(column);
        const double scale =
            centred ? deviation : sqrt(deviation * deviation + column->mean * column->mean);
        const double size = fmax(fabs(column->least), fabs(column->greatest));
        quest->centres[j] = centred ? column->mean : 0;
        quest->scales[j] = scale > 0 && isfinite(scale) ? scale : size > 0 ? size : 1;
    }
    double *value = quest->values;
    for (size_t i = 0; i < rows->count; i++) {
        const struct pla_row row = pla_row_at(rows, i);
        for (size_t k = 0; k < row.size; k++) {
            const size_t j = pla_column_at(row, k);
            *value++ = (row.values[k] - quest->centres[j]) / quest->scales[j];
        }
    }
}

/* The inverse of the Cholesky factor of the columns' mean products, less dependent columns. */
void pla_find_mixing(const struct pla_matrix *rows, const double *emphasis, double *mixing)
{
    const size_t width = rows->width, padded = pla_padded(width);
    double *products = pla_allocate(width * padded, sizeof *products);
    for (size_t i = 0; i < rows->count; i++) {
        const double *const z = rows->values + i * width;
        const double share = (emphasis ? emphasis[i] : 1) / (double)rows->count;
        for (size_t j = 0; j < width; j++)
            pla_add_scaled(products + j * padded, share * z[j], z, j + 1);
    }
    memset(mixing, 0, width * padded * sizeof *mixing);
    for (size_t j = 0; j < width; j++) {
        double *const line = mixing + j * padded, square = products[j * padded + j];
        line[j] = 1;
        for (size_t k = 0; k < j; k++) {
            const double shared = pla_dot(mixing + k * padded, products + j * padded, width);
            pla_add_scaled(line, -shared, mixing + k * padded, width);
            square -= shared * shared;
        }
        for (size_t k = 0; k <= j; k++)
            line[k] = square > 1e-10 * products[j * padded + j] ? line[k] / sqrt(square) : 0;
    }
    free(products);
}

void pla_quest_open(struct pla_quest *quest, const struct pla_matrix *rows, const double *costs)
{
    const size_t width = rows->width;
    *quest = (struct pla_quest){.rows = rows,
                                .costs = {costs ? costs[0] : 1, costs ? costs[1] : 1},
                                .moments = pla_moments_of(rows),
                                .tidy = *rows,
                                .values = pla_allocate(pla_matrix_size(rows), sizeof(double)),
                                .centres = pla_allocate(width, sizeof(double)),
                                .scales = pla_allocate(width, sizeof(double)),
                                .scratch = pla_allocate(pla_padded(width), sizeof(double))};
    quest->bias = pla_bias_column(quest->moments, width);
    quest->tidy.values = quest->values;
    standardise(quest);
    if (rows->sparse || width > WIDEST_MIXED ||
        (double)(rows->count * width * width) > MOST_MIXING_WORK)
        return;
    quest->mixing = pla_allocate(width * pla_padded(width), sizeof *quest->mixing);
    pla_find_mixing(&quest->tidy, NULL, quest->mixing);
    for (double *z = quest->values; z < quest->values + rows->count * width; z += width)
        for (size_t j = width; j-- > 0;)
            z[j] = pla_dot(quest->mixing + j * pla_padded(width), z, j + 1);
}

void pla_quest_close(struct pla_quest *quest)
{
    free(quest->moments);
    free(quest->values);
    free(quest->centres);
    free(quest->scales);
    free(quest->mixing);
    free(quest->scratch);
}

bool pla_offer(struct pla_quest *quest, const double *weights)
{
    const struct pla_matrix *const rows = quest->rows;
    double errors = 0;
    bool grazes = false;
    for (size_t i = 0; i < rows->count && errors <= quest->errors; i++) {
        const struct pla_row row = pla_row_at(rows, i);
        const double score = pla_score(row, weights);
        if (!pla_is_clear(row, weights, CLEARANCE) && (score != 0 || pla_squared_length(row) > 0)) {
            if (!pla_is_clear(row, weights, 0))
                return false;
            grazes = true;
        }
        errors += pla_winner(&score, 2) != rows->classes[i] ? quest->costs[rows->classes[i]] : 0;
    }
    /* Columns with a huge offset leave no plane well clear, so fewer errors come first. */
    if (errors > quest->errors || (grazes && errors == quest->errors))
        return false;
    memcpy(quest->best, weights, rows->width * sizeof *weights);
    quest->errors = errors;
    return true;
}

bool pla_offer_tidy(struct pla_quest *quest, const double *weights)
{
    const size_t width = quest->rows->width, padded = pla_padded(width);
    double *const original = quest->scratch, offset = 0;
    memset(original, 0, padded * sizeof *original);
    if (!quest->mixing)
        pla_add_scaled(original, 1, weights, width);
    for (size_t j = 0; quest->mixing && j < width; j++)
        pla_add_scaled(original, weights[j], quest->mixing + j * padded, width);
    for (size_t j = 0; j < width; j++) {
        original[j] /= quest->scales[j];
        offset += original[j] * quest->centres[j];
    }
    if (quest->bias != SIZE_MAX)
        original[quest->bias] -= offset / quest->moments[quest->bias].least;
    return pla_offer(quest, original);
}
