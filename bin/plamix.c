/* plamix: write the mean of some models. */
#include "command/source.h"
#include "rows/writer.h"

static const struct pla_tool tool = {
    .name = "plamix",
    .operands = "[model ...]",
    .purpose = "Write the mean of all the models in the files.",
    .example = "plamix w1 w2 w3 > w",
};

static struct pla_bank sum;
static size_t size, room;

static void add_model(const struct pla_models *models, void *context)
{
    (void)context;
    const size_t needed = models->form.width * models->lines;
    PLA_RESERVE(sum.weights, room, needed);
    for (; size < needed; size++)
        sum.weights[size] = 0;
    sum.lines = sum.stride = models->lines;
    for (size_t line = 0; line < models->lines; line++) {
        const struct pla_row row = pla_row_at(&models->weights, line);
        for (size_t k = 0; k < row.size; k++)
            sum.weights[row.columns[k] * sum.stride + line] += row.values[k];
    }
}

int main(int argc, char **argv)
{
    static struct pla_models models = {.self_stating = true, .consume = add_model};
    const struct pla_operands files = pla_parse_options(&tool, argc, argv);
    for (size_t i = 0; i < PLA_MAX(files.count, 1); i++)
        pla_load_models(&models, files.count ? files.items[i] : "-");
    for (size_t k = 0; k < size; k++)
        sum.weights[k] /= (double)models.count;
    if (!pla_put_model(&pla_stdout->text, &models.form, &sum))
        pla_die("overflow: the sum of the weights is too large for a double");
    pla_exit(0);
}
