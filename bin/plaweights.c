/* plaweights: list a model's weights by name, or write its length. */
#include <math.h>

#include "score/score.h"

static bool as_norm, as_steps;

static const struct pla_option options[] = {
    {0, "norm", NULL, PLA_FLAG, &as_norm, "write each model's length instead"},
    {0, "steps", NULL, PLA_FLAG, &as_steps, "with --norm, write a table: run step norm"},
    {0},
};

static const struct pla_tool tool = {
    .name = "plaweights",
    .operands = "[model ...]",
    .purpose = "Write a name, a tab and a weight on each line.",
    .example = "plaweights w | sort -k2,2g",
    .options = {options},
};

/* A tab in a name would shift the columns, and other control characters could work a terminal. */
static void put_field(struct pla_text *text, const char *field)
{
    const size_t start = text->size;
    pla_put_string(text, field);
    pla_hide_controls(text->bytes + start, text->size - start, "");
    pla_put_char(text, '\t');
}

static void put_weights(const struct pla_models *models, size_t vector)
{
    const struct pla_schema *const schema = &models->schema;
    const struct pla_row row = pla_row_at(&models->weights, vector);
    struct pla_text *const out = &pla_stdout.text;
    for (size_t k = 0; k < row.size; k++) {
        const uint32_t index = pla_index_at(schema, row.columns[k]);
        const size_t place = index - pla_first_index(schema);
        if (models->vectors > 1)
            put_field(out, schema->labels.items[vector]);
        if (place < schema->names.count)
            put_field(out, schema->names.items[place]);
        else if (index == 0 && schema->biased)
            put_field(out, "bias");
        else
            pla_put_format(out, "x%u\t", (unsigned)index);
        pla_put_number(out, row.values[k]);
        pla_put_char(out, '\n');
        pla_flush_if_full(&pla_stdout);
    }
}

/* The length is that of all the weights as one vector, with the bias and every class. */
static void put_norm(const struct pla_models *models)
{
    static struct pla_run_counter counter;
    const double norm = pla_length(models->values, models->starts[models->vectors]);
    if (isinf(norm))
        pla_die("overflow: a model's length is too large for a double");
    if (as_steps)
        pla_put_run_and_step(&pla_stdout.text, &counter, models->steps[0], "norm");
    pla_put_number(&pla_stdout.text, norm);
    pla_put_char(&pla_stdout.text, '\n');
    pla_flush_if_full(&pla_stdout);
}

static void put_model(const struct pla_models *models)
{
    for (size_t vector = 0; vector < models->vectors; vector++)
        put_weights(models, vector);
}

int main(int argc, char **argv)
{
    static struct pla_models models;
    const struct pla_operands files = pla_parse_options(&tool, argc, argv);
    pla_requires("steps", "norm");
    models.consume = as_norm ? put_norm : put_model;
    for (size_t i = 0; i < PLA_MAX(files.count, 1); i++)
        pla_read_models(&models, files.count ? files.items[i] : "-");
    pla_exit(0);
}
