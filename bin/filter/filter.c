#include "filter/filter.h"

#include <math.h>

#include "comments.h"
#include "data/fields.h"
#include "kinds.h"
#include "lines.h"
#include "perceptron.h"
#include "reader.h"

static bool unlabelled, zero_based;
static bool allows_gaps;

const struct pla_option pla_filter_options[] = {
    {'u', "unlabeled", nullptr, PLA_FLAG, &unlabelled, "the rows have no labels"},
    {0, "zero-based", nullptr, PLA_FLAG, &zero_based, "sparse indexes begin at 0: add one to each"},
    {},
};

struct pla_reader pla_filter_reader(struct pla_operands files)
{
    struct pla_reader reader = pla_reader_for(files);
    reader.selection.zero_based = zero_based;
    return reader;
}

void pla_begin_filter(struct pla_reader *reader)
{
    if (unlabelled)
        pla_make_label_a_feature(reader);
}

void pla_allow_missing_labels(void)
{
    allows_gaps = true;
}

void pla_put_heading(const struct pla_reader *reader, const struct pla_names *names,
                     const char *step)
{
    struct pla_text history = {};
    const char *const before = reader->schema.history ? reader->schema.history : "";
    pla_put_format(&history, "%s%s%s", before, *before && *step ? " | " : "", step);
    pla_put_columns(&pla_stdout.text, names, reader->label_name, pla_text_string(&history),
                    reader->dialect.unlabelled);
    free(history.bytes);
}

struct pla_workspace *pla_workspace_for(size_t worker, size_t size)
{
    static struct pla_workspace spaces[PLA_MOST_THREADS];
    struct pla_workspace *const space = &spaces[worker];
    PLA_RESERVE(space->values, space->values_room, pla_padded(size + 1));
    PLA_RESERVE(space->indexes, space->indexes_room, size + 1);
    return space;
}

bool pla_put_values(struct pla_text *text, struct pla_row row)
{
    for (size_t k = 0; k < row.size; k++)
        if (!isfinite(row.values[k]))
            return false;
    /* A lone label could pass for a title or a dense row, and an empty line would be skipped. */
    if (row.columns && !row.size)
        pla_put_string(text, "1:0 ");
    char *const out = pla_text_room(
        text,
        row.size * (row.columns ? PLA_PAIR_LONGEST + 1 : PLA_NUMBER_LONGEST + 1) + PLA_NUMBER_ROOM);
    text->size += (size_t)(pla_print_numbers(out, row.values, row.columns, row.size) - out);
    return true;
}

static void put_field(struct pla_text *text, struct pla_span field)
{
    if (field.size) {
        pla_put(text, field);
        pla_put_char(text, ' ');
    }
}

bool pla_put_row(struct pla_text *text, struct pla_row row, struct pla_span label)
{
    const size_t start = text->size;
    if (row.columns)
        put_field(text, label);
    if (!pla_put_values(text, row)) {
        text->size = start;
        return false;
    }
    if (!row.columns)
        put_field(text, label);
    text->bytes[text->size - 1] = '\n';
    return true;
}

static bool put_label(const struct pla_reader *reader, struct pla_block *block, size_t i)
{
    const struct pla_span cell = pla_label_cell(reader, block, i);
    struct pla_text *const text = &block->output;
    if (!cell.bytes)
        return true;
    if (block->rows[i].numeric_label && block->mark != ',') {
        put_field(text, cell);
        return true;
    }
    struct pla_dictionary *const plain = &pla_workspace_for(block->worker, 0)->plain_labels;
    if (pla_look_up(plain, pla_with_quotes(cell)) != PLA_NONE) {
        put_field(text, cell);
        return true;
    }
    /* Only a model knows whether "NA" or "null" is a class. */
    if (allows_gaps && pla_is_gap(cell) && !pla_among(cell, "NA null")) {
        put_field(text, pla_span_of("?"));
        return true;
    }
    if (!pla_check_label(reader, block, i))
        return false;
    const size_t start = text->size;
    struct pla_text content = {};
    pla_put_quoted(text, pla_label_content(&content, reader, cell));
    free(content.bytes);
    if (plain->count < PLA_MOST_CLASSES && pla_same(cell, pla_after(pla_text_span(text), start)))
        pla_add_word(plain, pla_with_quotes(cell));
    pla_put_char(text, ' ');
    return true;
}

/*
 * -l on rows that lack labels moves a feature to the end, where plapredict would take it for the
 * last one. A header exposes that slip. Without one, a label that is a fraction gets a comment.
 */
static void note_told_label(const struct pla_reader *reader, struct pla_block *block)
{
    double value;
    if (!reader->schema.history && !reader->schema.sparse && reader->columns.label != PLA_NONE &&
        (reader->selection.label || reader->dialect.labelled) &&
        pla_cell_number(pla_label_cell(reader, block, 0), &value) && value != floor(value))
        pla_put_string(&block->output, "# label: last\n");
}

bool pla_begin_row(struct pla_reader *reader, struct pla_block *block, size_t i, bool sparse)
{
    if (!block->number && !reader->total)
        note_told_label(reader, block);
    return !sparse || put_label(reader, block, i);
}

bool pla_end_row(struct pla_reader *reader, struct pla_block *block, size_t i, bool sparse,
                 size_t start)
{
    struct pla_text *const text = &block->output;
    if ((!sparse && !put_label(reader, block, i)) ||
        (pla_may_have_tags(reader, &block->rows[i]) && !pla_put_tags(text, reader, block, i))) {
        text->size = start;
        return false;
    }
    text->bytes[text->size - 1] = '\n';
    pla_limit_output(reader, block);
    return true;
}

bool pla_put_mapped(struct pla_reader *reader, struct pla_block *block, size_t i,
                    struct pla_row row)
{
    const size_t start = block->output.size;
    if (!pla_begin_row(reader, block, i, row.columns))
        return false;
    if (pla_put_values(&block->output, row))
        return pla_end_row(reader, block, i, row.columns, start);
    block->output.size = start;
    return pla_refuse(block, &block->rows[i], "overflow: a result is too large for a double");
}

void pla_refuse_index_0(struct pla_block *block, const char *advice)
{
    for (size_t i = 0; block->matrix.sparse && i < block->matrix.count; i++) {
        const struct pla_row row = pla_row_at(&block->matrix, i);
        if (row.size && row.columns[0] == 0)
            pla_refuse(block, &block->rows[i],
                       "the row has index 0, which is the bias; if the indexes begin at 0, say "
                       "--zero-based; %s",
                       advice);
    }
}

uint32_t pla_digest(struct pla_span text)
{
    uint64_t digest = 0;
    for (size_t i = 0; i < text.size; i++)
        digest = pla_scramble(digest + (unsigned char)text.bytes[i] + 1);
    return (uint32_t)digest;
}
