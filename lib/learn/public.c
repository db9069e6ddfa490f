/* The calls of pla.h, on the same loop and the same rule as the tools. */
#include <stdlib.h>

#include "base/rule.h"
#include "learn/run.h"
#include "pla.h"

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
           all_finite(weights, pla_lines_for((size_t)data->classes) * data->width);
}

static enum pla_result train(const struct pla_matrix *rows, const struct pla_rule *rule,
                             size_t classes, double *weights)
{
    struct pla_run run;
    pla_run_open(&run, rule, classes);
    pla_run_widen(&run, rows->width);
    const size_t width = run.width, size = run.bank.lines * width, stride = run.bank.stride;
    for (size_t k = 0; k < size; k++)
        run.bank.weights[k % width * stride + k / width] = weights[k];
    pla_run_epochs(&run, rows);
    pla_run_finish(&run);
    const enum pla_result result = run.state == PLA_OUT_OF_MEMORY ? PLA_NO_MEMORY
                                   : run.state == PLA_OVERFLOWED  ? PLA_OVERFLOW
                                   : run.state == PLA_CONVERGED   ? PLA_OK
                                                                  : PLA_NOT_CONVERGED;
    for (size_t k = 0; k < size && (result == PLA_OK || result == PLA_NOT_CONVERGED); k++)
        weights[k] = run.bank.weights[k % width * stride + k / width];
    pla_run_close(&run);
    return result;
}

enum pla_result pla_train(const struct pla_data *data, const int *y,
                          const struct pla_settings *settings, double *weights)
{
    const struct pla_settings chosen = settings ? *settings : (struct pla_settings){0};
    if (!is_valid(data, weights, y) || !isfinite(chosen.rate) || chosen.rate < 0)
        return PLA_BAD_ARGUMENT;
    struct pla_rule rule = PLA_TEXTBOOK_RULE;
    rule.epochs = chosen.epochs ? chosen.epochs : PLA_USUAL_EPOCHS;
    rule.rate = chosen.rate > 0 ? chosen.rate : 1;
    rule.average = chosen.average != 0;
    rule.order = chosen.seed ? PLA_RESHUFFLE : PLA_CYCLIC;
    rule.seed = chosen.seed;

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
        known ? train(&rows, &rule, (size_t)data->classes, weights) : PLA_BAD_ARGUMENT;
    free(classes);
    return result;
}

enum pla_result pla_predict(const struct pla_data *data, const double *weights, int *y)
{
    if (!is_valid(data, weights, y))
        return PLA_BAD_ARGUMENT;
    const size_t classes = (size_t)data->classes, lines = pla_lines_for(classes);
    double *scores = calloc(lines, sizeof *scores);
    enum pla_result result = scores ? PLA_OK : PLA_NO_MEMORY;
    for (size_t i = 0; i < data->rows && result == PLA_OK; i++) {
        const struct pla_row row = {data->x + i * data->width, NULL, data->width};
        for (size_t line = 0; line < lines; line++)
            scores[line] = pla_score(row, weights + line * data->width);
        if (all_finite(scores, lines))
            y[i] = (int)pla_winner(scores, classes);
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
