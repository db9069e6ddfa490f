#include "data/match.h"
#include "plot/scene.h"
#include "reader.h"

/* Replaces the rows with a copy that has the bias in front. */
static void add_bias(struct pla_dataset *data, double bias)
{
    struct pla_schema *const schema = &data->reader.schema;
    const uint32_t bias_column = schema->sparse ? pla_indexes_add(&schema->indexes, 0) : 0;
    schema->width = schema->sparse ? schema->indexes.count : schema->width + 1;
    double *const values = pla_allocate(schema->width, sizeof *values);
    uint32_t *const columns = pla_allocate(schema->width, sizeof *columns);
    struct pla_store biased = {};
    values[0] = bias;
    columns[0] = bias_column;
    for (size_t i = 0; i < data->rows.count; i++) {
        const struct pla_row row = pla_row_at(&data->rows, i);
        memcpy(values + 1, row.values, row.size * sizeof *values);
        if (row.columns)
            memcpy(columns + 1, row.columns, row.size * sizeof *columns);
        pla_store_row(&biased,
                      (struct pla_row){values, row.columns ? columns : nullptr, row.size + 1},
                      schema->width, data->rows.classes[i]);
    }
    pla_store_free(&data->store);
    data->store = biased;
    data->rows = biased.rows;
    schema->biased = true;
    schema->bias = bias;
    free(values);
    free(columns);
}

static bool has_index_0(const struct pla_dataset *data)
{
    for (size_t i = 0; i < data->rows.count; i++) {
        const struct pla_row row = pla_row_at(&data->rows, i);
        if (row.size && pla_index_at(&data->reader.schema, row.columns[0]) == 0)
            return true;
    }
    return false;
}

static void match_model(struct pla_dataset *data, const struct pla_schema *model)
{
    struct pla_reader *const reader = &data->reader;
    struct pla_schema *const schema = &reader->schema;
    if (model->biased &&
        (schema->sparse ? !has_index_0(data) : schema->width + 1 == pla_dense_width(model))) {
        struct pla_names names = {};
        add_bias(data, model->bias);
        if (schema->names.count)
            pla_names_add(&names, pla_span_of(model->names.count ? model->names.items[0] : "bias"));
        pla_names_copy(&names, &schema->names);
        pla_names_free(&schema->names);
        schema->names = names;
    }
    if (model->history && *model->history &&
        (schema->history ? !*schema->history
                         : !schema->sparse && schema->width != pla_dense_width(model)))
        PLA_DIE_HERE(
            reader,
            "the model's rows went through %s; name those filters and plaaug with --through",
            PLA_SHOW_STRING(model->history));
    if (!schema->sparse && schema->width != pla_dense_width(model))
        PLA_DIE_HERE(
            reader,
            "the rows have %zu columns and the model has %zu weights; give them the same -x "
            "as the model's rows had, and name any other filters and plaaug with --through",
            schema->width + 1, pla_dense_width(model));
    pla_check_names(reader, model);
    if (model->biased ? !schema->biased || schema->bias != model->bias
                      : schema->sparse && pla_first_index(model) && has_index_0(data))
        PLA_DIE_HERE(reader, "the rows do not have the model's bias; give plaaug the same -b as "
                             "its rows had, or leave it out");
    if (!schema->names.count && !schema->sparse && !model->sparse)
        pla_names_copy(&schema->names, &model->names);
}

void pla_load_for_picture(struct pla_dataset *data, const struct pla_schema *model)
{
    data->classifier.is_lenient = true;
    /* Sparse rows get the model's columns first. Dense ones must not keep that list. */
    if (model)
        pla_copy_indexes(&data->reader.schema.indexes, model);
    pla_load(data);
    if (!data->rows.sparse)
        data->reader.schema.indexes.count = 0;
    if (!data->rows.width)
        pla_die_of_no_rows(&data->reader);
    if (model)
        match_model(data, model);
}
