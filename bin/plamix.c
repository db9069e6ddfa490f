/* plamix: write the mean of some models. */
#include "model.h"
#include "options.h"

static const struct pla_tool tool = {
    .name = "plamix",
    .operands = "[model ...]",
    .purpose = "Write the mean of all the models in the files.",
    .example = "plamix w1 w2 w3 > w",
    .writes = PLA_WRITES_MODEL,
};

static struct pla_weights sum;

static void add_model(const struct pla_models *models)
{
    if (!sum.vectors)
        sum = pla_interleaved(models->vectors, models->schema.sparse);
    pla_widen(&sum, models->schema.width);
    for (size_t v = 0; v < models->vectors; v++) {
        const struct pla_row row = pla_row_at(&models->weights, v);
        for (size_t k = 0; k < row.size; k++)
            *pla_weight(&sum, v, row.columns[k]) += row.values[k];
    }
}

int main(int argc, char **argv)
{
    static struct pla_models models = {.self_stating = true, .consume = add_model};
    const struct pla_operands files = pla_parse_options(&tool, argc, argv);
    for (size_t i = 0; i < PLA_MAX(files.count, 1); i++)
        pla_read_models(&models, files.count ? files.items[i] : "-");
    for (size_t j = 0; j < models.schema.width; j++) {
        const struct pla_weight_column column = pla_weights_in(&sum, j);
        for (size_t k = 0; k < column.size; k++)
            column.values[k] /= (double)models.count;
    }
    models.schema.states_zero = false;
    pla_write_model(&models.schema, &sum);
    pla_exit(0);
}
