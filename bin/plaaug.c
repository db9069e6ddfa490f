/* plaaug: put a bias column in front of each row. Numbers are checked, and copied as text. */
#include <stdatomic.h>

#include "data/fields.h"
#include "filter/filter.h"
#include "kinds.h"
#include "labels.h"
#include "lines.h"
#include "reader.h"
#include "rows.h"

static double bias = 1;
static const char *only_list;

static const struct pla_option options[] = {
    {'b', "bias", "X", PLA_NON_ZERO, &bias, "the value of the new column (1)"},
    {0, "only", "A,B,...", PLA_STRING, &only_list, "keep only the rows with these labels"},
    {},
};

static const struct pla_tool tool = {
    .name = "plaaug",
    .operands = "[file ...]",
    .purpose = "Put a bias column in front of each row, and the label last.",
    .example = "plaaug data.csv | platrain > w",
    .writes = PLA_WRITES_ROWS,
    .options = {options, pla_zero_based_option, pla_row_options},
};

static struct pla_prefix first_field;

static void spell_bias(struct pla_reader *reader)
{
    const uint32_t *const index = reader->schema.sparse ? &(uint32_t){} : nullptr;
    first_field.size =
        (size_t)(pla_print_numbers(first_field.bytes, &bias, index, 1) - first_field.bytes);
}

static void put_names(struct pla_reader *reader)
{
    struct pla_names names = {};
    if (reader->schema.names.count || reader->label_name)
        pla_names_add(&names, pla_span_of("bias"));
    pla_names_copy(&names, &reader->schema.names);
    pla_put_heading(reader, &names, "");
    pla_names_free(&names);
}

/* Dense features are copied as text, so their values are not needed. */
static void check_rows(struct pla_reader *reader, struct pla_block *block)
{
    if (reader->schema.sparse) {
        pla_convert_rows(reader, block);
        return;
    }
    pla_convert_cells(block, false);
    for (size_t i = 0;
         i < block->matrix.count && pla_check_features(reader, block, &block->rows[i]); i++) {
        struct pla_record *const row = &block->rows[i];
        const struct pla_span label = pla_label_cell(reader, block, i);
        double value;
        /* In a row with no label the last feature looks like one, so it must be checked too. */
        if (!row->numeric_label && reader->dialect.syntax.separator != ',' &&
            !pla_quote_of(label) && pla_cell_number(label, &value) && isfinite(value))
            (void)pla_convert_miss(reader, block, row, row->first + reader->columns.label);
    }
}

static void copy_features(const struct pla_reader *reader, struct pla_block *block,
                          const struct pla_record *row)
{
    const struct pla_columns *const columns = &reader->columns;
    for (size_t r = 0; r < columns->run_count; r++)
        pla_copy_numbers(block, row, row->first + columns->runs[r].first,
                         row->first + columns->runs[r].last);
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
                                 (struct pla_row){&(double){block->numbers[k] + 1}, nullptr, 1});
        else
            pla_copy_numbers(block, row, k, k);
        block->output.bytes[block->output.size - 1] = ':';
        pla_copy_numbers(block, row, k + 1, k + 1);
    }
}

/* True if the label can be copied together with the features, as it can in most rows. */
static bool is_copied_whole(const struct pla_reader *reader, const struct pla_record *row)
{
    const struct pla_columns *const columns = &reader->columns;
    return row->plain && row->numeric_label && !reader->schema.sparse && columns->run_count == 1 &&
           columns->runs->first == 0 && columns->runs->last + 1 == columns->label &&
           !pla_may_have_tags(reader, row);
}

static size_t copy_lines(const struct pla_reader *reader, struct pla_block *block,
                         struct pla_span text)
{
    return only_list ? 0 : pla_copy_plain_lines(reader, block, text, &first_field);
}

static struct pla_names kept_labels;
static atomic_bool *was_seen;

static void parse_kept_labels(void)
{
    struct pla_names given = {};
    struct pla_text text = {};
    pla_names_parse(&given, pla_span_of(only_list), ',');
    if (!given.count || pla_names_find(&given, "", 0) != PLA_NONE)
        pla_usage_error("--only takes labels with commas between them");
    for (size_t k = 0; k < given.count; k++) {
        const char *const label = pla_label_of(&text, pla_span_of(given.items[k]));
        if (pla_names_find(&kept_labels, label, 0) == PLA_NONE)
            pla_names_add(&kept_labels, pla_span_of(label));
    }
    was_seen = pla_allocate(kept_labels.count, sizeof *was_seen);
    pla_names_free(&given);
    free(text.bytes);
}

/* A row that is left out must still have a sound label, or a slip could lose it unseen. */
static bool is_kept(const struct pla_reader *reader, struct pla_block *block, size_t i,
                    struct pla_text texts[2])
{
    const struct pla_span cell = pla_label_cell(reader, block, i);
    if (!cell.bytes)
        return pla_refuse(block, &block->rows[i], "the row has no label for --only to go by");
    const size_t k = pla_names_find(
        &kept_labels, pla_label_of(&texts[1], pla_label_content(&texts[0], reader, cell)), 0);
    if (k == PLA_NONE)
        (void)pla_check_label(reader, block, i);
    else if (!was_seen[k])
        was_seen[k] = true;
    return k != PLA_NONE;
}

static void augment(struct pla_reader *reader, struct pla_block *block)
{
    const bool sparse = reader->schema.sparse;
    struct pla_text *const out = &block->output;
    struct pla_text texts[2] = {};
    pla_refuse_index_0(block, "if the rows have been through plaaug, leave it out");
    for (size_t i = 0; i < block->matrix.count; i++) {
        const struct pla_record *const row = &block->rows[i];
        const size_t start = out->size;
        if (!sparse && !reader->columns.features &&
            pla_kind_of(pla_label_cell(reader, block, i)) != PLA_NUMBER) {
            pla_refuse_cell(block, row, row->first + reader->columns.label,
                            reader->columns.label + 1,
                            "a row needs a feature, and this has no other column");
            break;
        }
        const bool is_whole = block->number && is_copied_whole(reader, row);
        if ((only_list && !is_kept(reader, block, i, texts)) ||
            (!is_whole && !pla_begin_row(reader, block, i, sparse)))
            continue;
        pla_put_prefix(out, &first_field);
        if (is_whole) {
            pla_copy_numbers(block, row, row->first, row->first + reader->columns.label);
            out->bytes[out->size - 1] = '\n';
        } else {
            (sparse ? copy_pairs : copy_features)(reader, block, row);
            (void)pla_end_row(reader, block, i, sparse, start);
        }
    }
    free(texts[0].bytes);
    free(texts[1].bytes);
}

int main(int argc, char **argv)
{
    static struct pla_reader reader;
    reader = pla_filter_reader(pla_parse_options(&tool, argc, argv));
    reader.convert = check_rows;
    reader.begin = spell_bias;
    reader.named = put_names;
    reader.shortcut = copy_lines;
    reader.work = augment;
    if (only_list)
        parse_kept_labels();
    pla_read(&reader);
    for (size_t k = 0; k < kept_labels.count; k++)
        if (!was_seen[k] && reader.total)
            pla_die("--only: no row has the label \"%s\"", PLA_SHOW_STRING(kept_labels.items[k]));
    pla_exit(0);
}
