/* The calls of pla.h, on the same loop as the tools. */
#include "pla.h"

#include "trainer.h"

static bool all_finite(const double *values, size_t count)
{
    bool finite = true;
    for (size_t k = 0; k < count; k++)
        finite &= isfinite(values[k]) != 0;
    return finite;
}

static bool is_valid(const struct pla_data *data, const double *weights, const int *y)
{
    return data && weights && data->classes >= 2 && data->classes <= PLA_MOST_CLASSES &&
           data->width && data->width <= UINT32_MAX && data->rows <= UINT32_MAX &&
           (!data->rows || (data->x && y)) && all_finite(data->x, data->rows * data->width) &&
           all_finite(weights, pla_vectors_for((size_t)data->classes) * data->width);
}

static enum pla_result train(const struct pla_matrix *rows, const struct pla_parameters *parameters,
                             size_t classes, double *weights, unsigned long *updates)
{
    struct pla_trainer trainer;
    pla_trainer_open(&trainer, parameters, classes,
                     (struct pla_examples){.rows = rows, .count = rows->count});
    const size_t width = trainer.width, size = trainer.weights.vectors * width;
    for (size_t k = 0; k < size; k++)
        *pla_weight(&trainer.weights, k / width, k % width) = weights[k];
    pla_train_epochs(&trainer);
    pla_train_finish(&trainer);
    for (size_t k = 0; k < size && !pla_has_failed(&trainer); k++)
        weights[k] = *pla_weight(&trainer.weights, k / width, k % width);
    if (updates)
        *updates = trainer.updates;
    pla_trainer_close(&trainer);
    return trainer.state == PLA_OUT_OF_MEMORY ? PLA_NO_MEMORY
           : trainer.state == PLA_OVERFLOWED  ? PLA_OVERFLOW
           : trainer.state == PLA_CONVERGED   ? PLA_OK
                                              : PLA_NOT_CONVERGED;
}

enum pla_result pla_train(const struct pla_data *data, const int *y,
                          const struct pla_settings *settings, double *weights)
{
    const struct pla_settings chosen = settings ? *settings : (struct pla_settings){};
    if (!is_valid(data, weights, y) || !isfinite(chosen.rate) || chosen.rate < 0)
        return PLA_BAD_ARGUMENT;
    struct pla_parameters parameters = {PLA_TEXTBOOK};
    parameters.epochs = chosen.epochs ? chosen.epochs : PLA_USUAL_EPOCHS;
    parameters.rate = chosen.rate > 0 ? chosen.rate : 1;
    parameters.average = chosen.average != 0;
    parameters.order = chosen.seed ? PLA_RESHUFFLE : PLA_CYCLIC;
    parameters.seed = chosen.seed;

    uint16_t *classes = calloc(data->rows + 1, sizeof *classes);
    if (!classes)
        return PLA_NO_MEMORY;
    bool known = true;
    for (size_t i = 0; i < data->rows; i++) {
        known &= y[i] >= 0 && y[i] < data->classes;
        classes[i] = (uint16_t)y[i];
    }
    const struct pla_matrix rows = {
        .count = data->rows, .width = data->width, .values = data->x, .classes = classes};
    const enum pla_result result =
        known ? train(&rows, &parameters, (size_t)data->classes, weights, chosen.updates)
              : PLA_BAD_ARGUMENT;
    free(classes);
    return result;
}

enum pla_result pla_predict(const struct pla_data *data, const double *weights, int *y)
{
    if (!is_valid(data, weights, y))
        return PLA_BAD_ARGUMENT;
    const size_t classes = (size_t)data->classes;
    const struct pla_matrix rows = {.count = data->rows, .width = data->width, .values = data->x};
    /* Scoring only reads the weights. NOLINTNEXTLINE(performance-no-int-to-ptr) */
    const struct pla_weights model = {.values = (double *)(uintptr_t)weights,
                                      .vectors = pla_vectors_for(classes),
                                      .column_stride = 1,
                                      .vector_stride = data->width};
    double *scores = calloc(model.vectors, sizeof *scores);
    enum pla_result result = scores ? PLA_OK : PLA_NO_MEMORY;
    for (size_t i = 0; i < rows.count && result == PLA_OK; i++) {
        if (pla_scores(pla_row_at(&rows, i), &model, scores))
            y[i] = (int)pla_winner(scores, classes, false);
        else
            result = PLA_OVERFLOW;
    }
    free(scores);
    return result;
}

const char *pla_describe(enum pla_result result)
{
    static const char *const descriptions[] = {
        [PLA_OK] = "success",
        [PLA_NOT_CONVERGED] = "not converged",
        [PLA_BAD_ARGUMENT] = "bad argument",
        [PLA_OVERFLOW] = "a score or a weight overflowed",
        [PLA_NO_MEMORY] = "out of memory",
    };
    return (size_t)result < PLA_COUNT(descriptions) ? descriptions[result] : "unknown result";
}
