#include "data/match.h"

#include "lines.h"
#include "number.h"
#include "reader.h"

static const char *likely_cause(const struct pla_schema *model, size_t cells, size_t weights)
{
    if (cells == weights)
        return model->biased ? "they lack the bias column that plaaug adds, or their labels"
                             : "they lack their labels";
    if (cells + 1 == weights && model->biased)
        return "they probably lack the bias column that plaaug adds, and any labels that are "
               "needed";
    if (cells == weights + 2)
        return model->biased ? "they may have been through plaaug twice, or have a column that -x "
                               "should leave out"
                             : "they may have been through plaaug, which the model's rows were not";
    return "give them the same -x, plascale, plaphi and plaaug as the model's rows had, with -u if "
           "they have no labels";
}

static void check_width(const struct pla_reader *reader, const struct pla_schema *model,
                        size_t features)
{
    const size_t weights = pla_dense_width(model);
    if (!reader->schema.sparse && features != weights)
        PLA_DIE_HERE(reader, "the rows have %zu columns and the model has %zu weights; %s",
                     features + 1, weights, likely_cause(model, features + 1, weights));
}

/* Either history is null where it is unknown, as for rows with no names. */
static void check_history(const struct pla_reader *reader, const char *history,
                          const struct pla_schema *model)
{
    if (history && model->history && strcmp(history, model->history) != 0)
        PLA_DIE_HERE(reader,
                     "these rows went through %s, but the model's rows went through %s; give them "
                     "just the same filters, with -u only if they have no labels",
                     PLA_SHOW_HISTORY(history), PLA_SHOW_HISTORY(model->history));
    const char *const of_sparse = reader->schema.sparse ? history : model->history;
    if (reader->schema.sparse != model->sparse && of_sparse && strstr(of_sparse, PLA_SPARSE_ORDER))
        PLA_DIE_HERE(reader,
                     "plaphi orders the monomials of sparse and dense rows differently, so these "
                     "rows must be %s, as the model's were",
                     model->sparse ? "sparse" : "dense");
}

void pla_match_columns(struct pla_reader *reader, const struct pla_schema *model,
                       bool may_lack_labels)
{
    const struct pla_dialect *const dialect = &reader->dialect;
    /* A missing filter may change the width too, but its name is the more useful message. */
    check_history(reader, dialect->history || !dialect->header.count ? dialect->history : "",
                  model);
    if (may_lack_labels && !reader->schema.sparse && !reader->selection.label &&
        !dialect->labelled && reader->columns.features + 1 == pla_dense_width(model))
        pla_make_label_a_feature(reader);
    check_width(reader, model, reader->columns.features);
}

void pla_check_names(const struct pla_reader *reader, const struct pla_schema *model)
{
    const struct pla_names *const names = &reader->schema.names;
    const size_t k = pla_names_differ(names, &model->names);
    check_history(reader, reader->schema.history, model);
    if (k != PLA_NONE)
        PLA_DIE_HERE(reader, "the columns differ: \"%s\" stands where the model has \"%s\"; %s",
                     PLA_SHOW_STRING(names->items[k]), PLA_SHOW_STRING(model->names.items[k]),
                     k == 0 && model->biased
                         ? "pass the rows through plaaug first"
                         : "put them in the same order, with the same names and filters");
}

void pla_check_bias(struct pla_block *block, const struct pla_schema *model)
{
    const bool may_have_index_0 = pla_first_index(model) == 0;
    for (size_t i = 0; i < block->matrix.count; i++) {
        const struct pla_row row = pla_row_at(&block->matrix, i);
        const bool has_first = row.size && pla_column_at(row, 0) == 0;
        if (row.columns && has_first && !may_have_index_0)
            pla_refuse(block, &block->rows[i],
                       "the row has a bias at index 0 and the model has none; leave out plaaug, as "
                       "the model's rows did");
        if (!model->biased || (has_first && row.values[0] == model->bias))
            continue;
        struct pla_text bias = {};
        pla_put_number(&bias, model->bias);
        pla_refuse(block, &block->rows[i],
                   "the row does not begin with the model's bias of %s; pass the rows through "
                   "plaaug%s%s first, or state another in the model with \"# bias:\"",
                   pla_text_string(&bias), model->bias == 1 ? "" : " -b ",
                   model->bias == 1 ? "" : bias.bytes);
        free(bias.bytes);
    }
}

void pla_number_columns(struct pla_block *block, struct pla_indexes *indexes, bool adds)
{
    if (!block->matrix.sparse)
        return;
    struct pla_indexes table = *indexes; /* a copy, which writing the columns cannot change */
    uint32_t *const columns = block->indexes;
    size_t kept = 0;
    for (size_t i = 0, k = 0; i < block->matrix.count; block->starts[++i] = kept) {
        for (const size_t end = block->starts[i + 1]; k < end; k++) {
            uint32_t column = pla_column_of(&table, columns[k]);
            if (column == PLA_NO_COLUMN && adds) {
                column = pla_indexes_add(indexes, columns[k]);
                table = *indexes;
            }
            if (kept < k)
                block->values[kept] = block->values[k];
            columns[kept] = column;
            kept += column != PLA_NO_COLUMN;
        }
    }
    block->matrix.width = indexes->count;
}
