/* plaaug: put a bias column in front of each row. Numbers are checked, and copied as text. */
#include "filter/filter.h"

static double bias = 1;

static const struct pla_option options[] = {
    {'b', "bias", "X", PLA_NON_ZERO, &bias, "the value of the new column (1)"},
    {0},
};

static const struct pla_tool tool = {
    .name = "plaaug",
    .operands = "[file ...]",
    .purpose = "Put a bias column in front of each row, and the label last.",
    .example = "plaaug data.csv | platrain > w",
    .writes = PLA_WRITES_ROWS,
    .options = {options, pla_zero_based_option, pla_row_options},
};

static char first_field[PLA_NUMBER_ROOM + 16];
static size_t first_size;

static void spell_bias(struct pla_reader *reader)
{
    first_size = (size_t)(pla_print_numbers(first_field, &bias,
                                            reader->schema.sparse ? &(uint32_t){0} : NULL, 1) -
                          first_field);
}

static void put_names(struct pla_reader *reader)
{
    struct pla_names names = {0};
    if (reader->schema.names.count || reader->label_name)
        pla_names_add(&names, pla_span_of("bias"));
    pla_names_copy(&names, &reader->schema.names);
    pla_put_heading(reader, &names, "");
    pla_names_free(&names);
}

static void copy_features(const struct pla_reader *reader, struct pla_block *block,
                          const struct pla_record *row)
{
    const struct pla_columns *const columns = &reader->columns;
    for (const struct pla_range *run = columns->runs; run < columns->runs + columns->run_count;
         run++)
        pla_copy_numbers(block, row, row->first + run->first, row->first + run->last);
}

static void copy_pairs(const struct pla_reader *reader, struct pla_block *block,
                       const struct pla_record *row)
{
    const size_t first = pla_first_pair(&block->cells, row), end = row->first + row->count;
    if (row->plain && first < end) {
        pla_copy_numbers(block, row, first, end - 1);
        return;
    }
    for (size_t k = first; k < end; k += 2) {
        if (pla_is_left_out(&reader->columns, (uint32_t)block->numbers[k]))
            continue;
        if (reader->selection.zero_based)
            (void)pla_put_values(&block->output,
                                 (struct pla_row){&(double){block->numbers[k] + 1}, NULL, 1});
        else
            pla_copy_numbers(block, row, k, k);
        block->output.bytes[block->output.size - 1] = ':';
        pla_copy_numbers(block, row, k + 1, k + 1);
    }
}

/* True if the label can be copied together with the features, as it can in most rows. */
static bool is_copied_whole(const struct pla_reader *reader, const struct pla_record *row)
{
    return row->plain && row->numeric_label && !reader->schema.sparse &&
           reader->columns.label == reader->columns.features && !pla_may_have_tags(reader, row);
}

static void augment(struct pla_reader *reader, struct pla_block *block)
{
    const bool sparse = reader->schema.sparse;
    struct pla_text *const out = &block->output;
    pla_refuse_index_0(block, "if the rows have been through plaaug, leave it out");
    for (size_t i = 0; i < block->matrix.count; i++) {
        const struct pla_record *const row = &block->rows[i];
        const size_t start = out->size;
        const bool is_whole = block->number && is_copied_whole(reader, row);
        if (!is_whole && !pla_begin_row(reader, block, i, sparse))
            return;
        memcpy(pla_text_room(out, sizeof first_field), first_field, sizeof first_field);
        out->size += first_size;
        if (is_whole) {
            pla_copy_numbers(block, row, row->first, row->first + reader->columns.label);
            out->bytes[out->size - 1] = '\n';
        } else {
            (sparse ? copy_pairs : copy_features)(reader, block, row);
            (void)pla_end_row(reader, block, i, sparse, start);
        }
    }
}

int main(int argc, char **argv)
{
    static struct pla_reader reader;
    reader = pla_filter_reader(pla_parse_options(&tool, argc, argv));
    reader.wants = PLA_SPELLINGS;
    reader.begin = spell_bias;
    reader.named = put_names;
    reader.work = augment;
    pla_read(&reader);
    pla_exit(0);
}
