#include "scale/scaling.h"

#include <math.h>

#include "comments.h"
#include "filter/filter.h"
#include "model.h"
#include "reader.h"

static void take_schema(struct pla_scaling *scaling, const struct pla_schema *schema)
{
    scaling->schema = (struct pla_schema){
        .sparse = schema->sparse, .width = schema->width, .names = schema->names};
    pla_copy_indexes(&scaling->schema.indexes, schema);
    scaling->scales = pla_allocate(schema->width, sizeof *scaling->scales);
}

void pla_fit_scaling(struct pla_scaling *scaling, enum pla_method method,
                     const struct pla_reader *reader, const struct pla_column_moments *columns)
{
    take_schema(scaling, &reader->schema);
    for (size_t j = 0; j < reader->schema.width; j++) {
        /* Shifting a sparse column would fill it. */
        const struct pla_scale fitted = scaling->scales[j] =
            pla_fit_scale(&columns[j], method, !reader->schema.sparse);
        if (!isfinite(fitted.centre) || !isfinite(fitted.scale) ||
            (method == PLA_STANDARD && fitted.scale < 1e-150 && pla_has_spread(&columns[j])))
            pla_die(
                "%s: feature %u: its spread overflows or underflows a double; use --method maxabs",
                PLA_SHOW_STRING(reader->input.name), (unsigned)pla_index_at(&scaling->schema, j));
    }
}

/* A line of centres and a line of scales, each spelled as a model's weights are. */
static void put_numbers(struct pla_text *text, const struct pla_scaling *scaling)
{
    const struct pla_weights lines = pla_weights_at((double *)scaling->scales, 2);
    uint32_t *order = pla_indexes_in_order(&scaling->schema.indexes);
    if (scaling->schema.width)
        (void)pla_put_weights(text, &scaling->schema, order, &lines, nullptr);
    else
        pla_put_string(text, "1:0\n1:1\n");
    free(order);
}

void pla_put_scaling(struct pla_text *text, const struct pla_scaling *scaling,
                     enum pla_method method)
{
    pla_put_format(text, "# scaling: %s\n", PLA_SHOW(pla_choice_at(PLA_METHOD_NAMES, method)));
    pla_put_columns(text, &scaling->schema.names, nullptr, nullptr, false);
    put_numbers(text, scaling);
}

uint32_t pla_scaling_digest(const struct pla_scaling *scaling)
{
    struct pla_text text = {};
    put_numbers(&text, scaling);
    const uint32_t digest = pla_digest(pla_text_span(&text));
    free(text.bytes);
    return digest;
}

void pla_restore_scaling(struct pla_scaling *scaling, const char *path)
{
    static struct pla_models stored = {.scaling = true};
    pla_read_model(&stored, path);
    const struct pla_weights lines = pla_models_weights(&stored, nullptr, 1, &stored.schema);
    take_schema(scaling, &stored.schema);
    for (size_t j = 0; j < stored.schema.width; j++) {
        scaling->scales[j] =
            (struct pla_scale){*pla_weight(&lines, 0, j), *pla_weight(&lines, 1, j)};
        if (scaling->scales[j].scale == 0)
            pla_die("%s: a scaling has no scale of 0", PLA_SHOW_STRING(path));
    }
    free(lines.values);
}

void pla_begin_scaling(const struct pla_scaling *scaling, const struct pla_reader *reader)
{
    const size_t features = reader->columns.features, width = pla_dense_width(&scaling->schema);
    for (size_t j = 0; reader->schema.sparse && j < scaling->schema.width; j++)
        if (scaling->scales[j].centre != 0)
            PLA_DIE_HERE(
                reader,
                "the rows are sparse, but the scaling shifts its columns; fit it to sparse rows");
    if (!reader->schema.sparse && features != width)
        PLA_DIE_HERE(reader, "the rows have %zu features and the scaling has %zu; %s", features,
                     width,
                     features + 1 == width ? "if they have no labels, say -u"
                     : features == width + 1
                         ? "if they have labels, leave out -u; and run plascale before plaaug"
                         : "give them the same -x as the rows that it was fitted to");
}

void pla_check_scaling_names(const struct pla_scaling *scaling, const struct pla_reader *reader)
{
    const struct pla_names *const names = &reader->schema.names, *const own =
                                                                     &scaling->schema.names;
    const size_t k = pla_names_differ(names, own);
    if (k != PLA_NONE)
        PLA_DIE_HERE(reader,
                     "the columns differ: \"%s\" stands where the scaling has \"%s\"; put them in "
                     "the same order",
                     PLA_SHOW_STRING(names->items[k]), PLA_SHOW_STRING(own->items[k]));
}

void pla_apply_scaling(const struct pla_scaling *scaling, struct pla_row row, double *out)
{
    const struct pla_schema *const schema = &scaling->schema;
    if (!row.columns && !schema->sparse) {
        pla_scale_row(row, scaling->scales, out);
        return;
    }
    const uint32_t first = pla_first_index(schema);
    for (size_t k = 0; k < row.size; k++) {
        const uint32_t column =
            pla_column_of(&schema->indexes, row.columns ? row.columns[k] : (uint32_t)k + first);
        out[k] = row.values[k];
        if (column != PLA_NO_COLUMN)
            pla_scale_row((struct pla_row){&row.values[k], &column, 1}, scaling->scales, &out[k]);
    }
}
