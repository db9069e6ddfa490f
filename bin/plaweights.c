/* plaweights: list a model's weights by name, or write its length. */
#include <math.h>

#include "data/dataset.h"
#include "data/moments.h"
#include "data/vectors.h"
#include "reader.h"
#include "score/score.h"

static bool as_norm, as_steps;
static const char *rows_path;

static const struct pla_option options[] = {
    {0, "effect", "ROWS", PLA_STRING, &rows_path,
     "add weight times standard deviation, largest first"},
    {0, "norm", nullptr, PLA_FLAG, &as_norm, "write each model's length instead"},
    {0, "steps", nullptr, PLA_FLAG, &as_steps, "with --norm, write a table: run step norm"},
    {},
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

static void put_weight(const struct pla_models *models, size_t vector, size_t column, double weight)
{
    const struct pla_schema *const schema = &models->schema;
    const uint32_t index = pla_index_at(schema, column);
    const size_t place = index - pla_first_index(schema);
    struct pla_text *const out = &pla_stdout.text;
    pla_flush_if_full(&pla_stdout);
    if (models->vectors > 1)
        put_field(out, schema->labels.items[vector]);
    if (place < schema->names.count)
        put_field(out, schema->names.items[place]);
    else if (index == 0 && schema->biased)
        put_field(out, "bias");
    else
        pla_put_format(out, "x%u\t", (unsigned)index);
    pla_put_number(out, weight);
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
    for (size_t vector = 0; vector < models->vectors; vector++) {
        const struct pla_row row = pla_row_at(&models->weights, vector);
        for (size_t k = 0; k < row.size; k++) {
            put_weight(models, vector, row.columns[k], row.values[k]);
            pla_put_char(&pla_stdout.text, '\n');
        }
    }
}

static struct pla_model_reader scoring;
static struct pla_moments moments;

static void measure_columns(struct pla_reader *reader, struct pla_block *block)
{
    static struct pla_row_weights weights;
    pla_prepare_block(&scoring, block);
    pla_take_weights(&weights, 0, reader, block);
    pla_moments_add(&moments, &block->matrix, weights.values);
}

/* The model's k-th stored weight, times the standard deviation of its column. */
static double effect_of(const struct pla_models *models, size_t k)
{
    const size_t column =
        scoring.reader.schema.sparse
            ? models->columns[k]
            : pla_index_at(&models->schema, models->columns[k]) - pla_first_index(&models->schema);
    const struct pla_column_moments *const found = &moments.columns[column];
    const double effect =
        pla_has_spread(found) ? models->values[k] * sqrt(found->squares / found->count) : 0;
    if (!isfinite(effect))
        pla_die("overflow: an effect is too large for a double");
    return effect + 0; /* -0 is 0 */
}

static void put_effects(struct pla_operands files)
{
    if (files.count > 1)
        pla_usage_error("--effect takes one model");
    pla_open_model_reader(
        &scoring,
        (struct pla_operands){(const char *[]){files.count ? *files.items : "-", rows_path}, 2},
        true, false);
    scoring.reader.deliver = measure_columns;
    pla_read(&scoring.reader);
    if (!scoring.reader.total)
        pla_die_of_no_rows(&scoring.reader);
    if (!(moments.rows > 0))
        pla_die("--effect: every row has the weight 0");
    pla_moments_finish(&moments);
    const struct pla_models *const models = scoring.models;
    const size_t size = models->starts[models->vectors];
    struct pla_keyed *const ranked = pla_allocate(2 * size, sizeof *ranked);
    for (size_t k = 0; k < size; k++)
        ranked[k] = (struct pla_keyed){pla_key_of(-fabs(effect_of(models, k))), (uint32_t)k};
    pla_sort(ranked, ranked + size, size);
    for (size_t rank = 0; rank < size; rank++) {
        const size_t k = ranked[rank].item;
        size_t vector = 0;
        while (k >= models->starts[vector + 1])
            vector++;
        if (models->schema.biased && pla_index_at(&models->schema, models->columns[k]) == 0)
            continue;
        put_weight(models, vector, models->columns[k], models->values[k]);
        pla_put_char(&pla_stdout.text, '\t');
        pla_put_number(&pla_stdout.text, effect_of(models, k));
        pla_put_char(&pla_stdout.text, '\n');
    }
    free(ranked);
}

int main(int argc, char **argv)
{
    static struct pla_models models;
    const struct pla_operands files = pla_parse_options(&tool, argc, argv);
    pla_requires("steps", "norm");
    pla_conflict("effect", "norm");
    if (rows_path) {
        put_effects(files);
        pla_exit(0);
    }
    models.consume = as_norm ? put_norm : put_model;
    for (size_t i = 0; i < PLA_MAX(files.count, 1); i++)
        pla_read_models(&models, files.count ? files.items[i] : "-");
    pla_exit(0);
}
