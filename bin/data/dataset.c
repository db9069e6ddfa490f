/* Takes each block from the reader, finds its classes and weights, and stores its rows. */
#include "data/dataset.h"

#include "data/match.h"
#include "perceptron.h"
#include "reader.h"

void pla_give_labels(struct pla_dataset *data, const struct pla_names *labels, const char *owner)
{
    pla_names_copy(&data->reader.schema.labels, labels);
    data->classifier.owner = owner;
}

void pla_die_of_no_rows(const struct pla_reader *reader)
{
    pla_die("%s: there are no rows; the input is empty", PLA_SHOW_STRING(reader->input.name));
}

/* Numbers in -x count the columns of the user's file, which plaaug has shifted by one. */
static void check_bias_is_kept(const struct pla_reader *reader)
{
    const struct pla_names *const header = &reader->dialect.header;
    if (!reader->schema.sparse && header->count && !reader->dialect.titles.count &&
        strcmp(header->items[0], "bias") == 0 && reader->columns.roles[0] == PLA_EXCLUDED &&
        pla_names_find(&reader->selection.excluded, "bias", 0) == PLA_NONE)
        PLA_DIE_HERE(
            reader,
            "column 1 is the bias here; give -x to plaaug, or to drop the bias say -x bias");
}

static void begin(struct pla_reader *reader)
{
    const struct pla_dataset *const data = reader->context;
    check_bias_is_kept(reader);
    if (!data->model)
        return;
    pla_match_columns(reader, data->model, false);
    if (reader->schema.sparse)
        pla_copy_indexes(&reader->schema.indexes, data->model);
}

static void named(struct pla_reader *reader)
{
    const struct pla_dataset *const data = reader->context;
    if (data->model)
        pla_check_names(reader, data->model);
}

void pla_watch_bias(struct pla_schema *schema, const struct pla_matrix *rows, uint64_t before)
{
    for (size_t i = 0; i < rows->count && (schema->biased || before + i == 0); i++) {
        const struct pla_row row = pla_row_at(rows, i);
        const bool has_first =
            row.size && (!row.columns || pla_index_at(schema, row.columns[0]) == 0);
        if (has_first && before + i == 0)
            schema->bias = row.values[0];
        schema->biased = has_first && row.values[0] == schema->bias && schema->bias != 0;
    }
}

/* A row with no id gets an empty one. */
static void keep_ids(const struct pla_dataset *data, const struct pla_block *block)
{
    struct pla_text id = {};
    for (size_t i = 0; i < block->matrix.count; i++, id.size = 0) {
        if (!pla_put_id(&id, &data->reader, block, i))
            continue;
        while (data->ids->count < data->reader.total + i)
            pla_names_add(data->ids, pla_span_of(""));
        pla_put_char(&id, '\t');
        pla_names_add(data->ids, pla_text_span(&id));
    }
    free(id.bytes);
}

/* The same first rows decide how all are held, however they fell into blocks. */
static void hold_rows(struct pla_dataset *data, const struct pla_matrix *rows)
{
    enum { VALUES_JUDGED = 1 << 18, FEWEST_PACKED = 16 }; /* narrower rows train slower as floats */
    struct pla_store *const store = &data->store;
    const size_t before = pla_matrix_size(&store->rows);
    (store->rows.sparse && !rows->sparse ? pla_store_non_zeros : pla_store_rows)(store, rows);
    if (store->rows.sparse || before >= VALUES_JUDGED ||
        pla_matrix_size(&store->rows) < VALUES_JUDGED)
        return;
    size_t non_zeros = 0;
    for (size_t k = 0; data->may_drop_zeros && k < VALUES_JUDGED; k++)
        non_zeros += store->values[k] != 0;
    if (data->may_drop_zeros && 5 * non_zeros < VALUES_JUDGED) {
        struct pla_store dense = *store;
        *store = (struct pla_store){};
        pla_store_non_zeros(store, &dense.rows);
        pla_store_free(&dense);
    } else if (data->may_pack && rows->width >= FEWEST_PACKED) {
        pla_pack_store(store);
    }
}

void pla_unpack_dataset(struct pla_dataset *data)
{
    if (data->store.packing.floats) {
        pla_unpack_store(&data->store);
        data->rows = data->store.rows;
    }
}

static void deliver(struct pla_reader *reader, struct pla_block *block)
{
    struct pla_dataset *const data = reader->context;
    if (data->model)
        pla_check_bias(block, data->model);
    pla_take_weights(&data->weights, data->is_stream ? 0 : data->rows.count, reader, block);
    pla_classify(&data->classifier, reader, block);
    if (data->ids)
        keep_ids(data, block);
    pla_number_columns(block, &reader->schema.indexes, true);
    reader->schema.width = block->matrix.width;
    if (data->is_stream) {
        data->rows = block->matrix;
    } else {
        if (!data->model)
            pla_watch_bias(&reader->schema, &block->matrix, reader->total);
        hold_rows(data, &block->matrix);
        data->rows = data->store.rows;
    }
    if (block->matrix.count)
        data->last_line = reader->lines + block->rows[block->matrix.count - 1].line + 1;
    if (data->each_block && block->matrix.count)
        data->each_block(data, block);
}

/* The rows that plaencode wrote have been checked already. */
static void check_first_and_last_rows(const struct pla_dataset *data)
{
    const struct pla_reader *const reader = &data->reader;
    const struct pla_classifier *const classifier = &data->classifier;
    if (classifier->is_lenient || reader->schema.labels.count < 3 ||
        (reader->schema.history && strstr(reader->schema.history, "plaencode")))
        return;
    uint64_t sizes[PLA_MOST_CLASSES] = {};
    for (size_t i = 0; i < data->rows.count; i++)
        sizes[data->rows.classes[i]]++;
    const struct pla_label_at ends[] = {
        {0, classifier->first_files[0], classifier->first_lines[0]},
        {data->rows.classes[data->rows.count - 1], reader->input.name, data->last_line}};
    pla_check_lone_classes(&reader->schema.labels, sizes, ends,
                           "name all the classes with --labels");
}

void pla_load(struct pla_dataset *data)
{
    struct pla_reader *const reader = &data->reader;
    reader->needs_labels = true;
    reader->begin = begin;
    reader->named = named;
    reader->deliver = deliver;
    reader->context = data;
    if (data->model) {
        reader->schema.biased = data->model->biased;
        reader->schema.bias = data->model->bias;
    }
    pla_read(reader);
    if (!reader->total && !data->model)
        pla_die_of_no_rows(reader);
    if (data->is_stream || data->classifier.owner)
        return;
    uint16_t new_class[PLA_MOST_CLASSES];
    if (!data->classifier.is_lenient)
        pla_check_fractions(&reader->schema.labels, reader->total);
    check_first_and_last_rows(data);
    pla_settle_labels(&data->classifier, reader, new_class);
    for (size_t i = 0; i < data->rows.count; i++)
        data->store.classes[i] = new_class[data->store.classes[i]];
}
