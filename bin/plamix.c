/* plamix: write the mean of some models. */
#include "model.h"
#include "tool.h"

static const struct pla_tool tool = {
    .name = "plamix",
    .operands = "[model ...]",
    .purpose = "Write the mean of all the models in the files.",
    .example = "plamix w1 w2 w3 > w",
    .writes = PLA_WRITES_MODEL,
};

static struct pla_weights sum;
static size_t size, room;

static void add_model(const struct pla_models *models)
{
    const size_t needed = models->schema.width * models->vectors;
    PLA_RESERVE(sum.values, room, needed);
    for (; size < needed; size++)
        sum.values[size] = 0;
    sum = (struct pla_weights){sum.values, models->vectors, models->vectors, 1};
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
    for (size_t k = 0; k < size; k++)
        sum.values[k] /= (double)models.count;
    pla_write_model(&models.schema, &sum);
    pla_exit(0);
}
