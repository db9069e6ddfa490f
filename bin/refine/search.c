#include "refine/search.h"

#include "data/vectors.h"
#include "margin/proof.h"
#include "score/score.h"

static constexpr double MOST_MIXING_WORK = 1e9;
static constexpr double CLEARANCE = 1e-13;

enum { WIDEST_MIXED = 256 };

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
        double *const mix = mixing + j * padded, square = products[j * padded + j];
        mix[j] = 1;
        for (size_t k = 0; k < j; k++) {
            const double shared = pla_dot(mixing + k * padded, products + j * padded, width);
            pla_add_scaled(mix, -shared, mixing + k * padded, width);
            square -= shared * shared;
        }
        for (size_t k = 0; k <= j; k++)
            mix[k] = square > 1e-10 * products[j * padded + j] ? mix[k] / sqrt(square) : 0;
    }
    free(products);
}

void pla_search_open(struct pla_search *search, const struct pla_matrix *rows, const double *costs)
{
    const size_t width = rows->width;
    *search = (struct pla_search){.rows = rows,
                                  .costs = costs,
                                  .whitened = *rows,
                                  .values = pla_allocate(pla_matrix_size(rows), sizeof(double)),
                                  .scratch = pla_allocate(pla_padded(width), sizeof(double))};
    search->whitened.values = search->values;
    pla_standardiser_open(&search->standardiser, rows, nullptr);
    pla_standardise(&search->standardiser, rows, search->values, nullptr);
    if (rows->sparse || width > WIDEST_MIXED ||
        (double)(rows->count * width * width) > MOST_MIXING_WORK)
        return;
    search->mixing = pla_allocate(width * pla_padded(width), sizeof *search->mixing);
    pla_find_mixing(&search->whitened, nullptr, search->mixing);
    for (double *z = search->values; z < search->values + rows->count * width; z += width)
        for (size_t j = width; j-- > 0;)
            z[j] = pla_dot(search->mixing + j * pla_padded(width), z, j + 1);
}

void pla_search_close(struct pla_search *search)
{
    pla_standardiser_close(&search->standardiser);
    free(search->values);
    free(search->mixing);
    free(search->scratch);
}

bool pla_offer(struct pla_search *search, double *weights)
{
    const struct pla_matrix *const rows = search->rows;
    struct pla_weights model = pla_weights_at(weights, 1);
    model.last_wins = search->last_wins;
    const double errors =
        pla_errors_of(&model, 2, &(struct pla_examples){rows, nullptr, rows->count, search->costs});
    if (errors > search->errors)
        return false;
    /* Columns with a huge offset leave no plane well clear, so for fewer errors less will do. */
    const double clearance = errors < search->errors ? 0 : CLEARANCE;
    for (size_t i = 0; i < rows->count; i++)
        if (!pla_is_clear(pla_row_at(rows, i), weights, clearance) &&
            pla_squared_length(pla_row_at(rows, i)) > 0)
            return false;
    memcpy(search->best, weights, rows->width * sizeof *weights);
    search->errors = errors;
    return true;
}

bool pla_offer_whitened(struct pla_search *search, const double *weights)
{
    const size_t width = search->rows->width, padded = pla_padded(width);
    double *const original = search->scratch;
    memset(original, 0, padded * sizeof *original);
    if (!search->mixing)
        pla_add_scaled(original, 1, weights, width);
    for (size_t j = 0; search->mixing && j < width; j++)
        pla_add_scaled(original, weights[j], search->mixing + j * padded, width);
    const struct pla_weights model = pla_weights_at(original, 1);
    pla_unscale_weights(&search->standardiser, &model);
    return pla_offer(search, original);
}
