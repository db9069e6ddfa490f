#include "data/fields.h"

#include <math.h>

#include "kinds.h"
#include "lines.h"
#include "number.h"
#include "reader.h"
#include "rows.h"

struct pla_span pla_row_text(const struct pla_reader *reader, const struct pla_block *block,
                             size_t i)
{
    const struct pla_record *const row = &block->rows[i];
    const size_t count = reader->schema.sparse ? row->count : reader->columns.count;
    const struct pla_span first = pla_with_quotes(pla_cell(&block->cells, row->first));
    const struct pla_span last = pla_with_quotes(pla_cell(&block->cells, row->first + count - 1));
    return (struct pla_span){first.bytes, (size_t)(last.bytes - first.bytes) + last.size};
}

struct pla_span pla_label_content(struct pla_text *text, const struct pla_reader *reader,
                                  struct pla_span cell)
{
    struct pla_number number;
    text->size = 0;
    pla_put_unquoted(text, cell);
    char *const comma = strchr(pla_text_string(text), ',');
    /* "1,000" is no fraction among commas, nor where a filter has copied it from there. */
    const bool may_group = pla_quote_of(cell) && strchr(", ", reader->dialect.syntax.separator);
    if (comma && pla_cell_number(cell, &number.value) && pla_read_number(cell, &number) &&
        !(number.ambiguous && may_group))
        *comma = '.';
    return pla_text_span(text);
}

bool pla_check_label(const struct pla_reader *reader, struct pla_block *block, size_t i)
{
    const struct pla_record *const row = &block->rows[i];
    const struct pla_span cell = pla_label_cell(reader, block, i);
    const enum pla_cell_kind kind = pla_kind_of(cell);
    const size_t column = reader->columns.label;
    double value = 0;
    const bool is_number = pla_cell_number(cell, &value);
    /* "NA" may be a region, which only a learner has to settle. */
    if (kind == PLA_EMPTY || isinf(value) ||
        (kind == PLA_MISSING && !pla_among(pla_trim(cell), "? NA null")))
        return pla_refuse_cell(block, row, row->first + column, column + 1, nullptr);
    if (reader->schema.sparse && !pla_quote_of(cell) && pla_holds(cell, ',') &&
        pla_is_digit(*cell.bytes) && (!is_number || value != floor(value)))
        return pla_refuse(block, row, "\"%s\" is a list of labels, and a row can have only one",
                          PLA_SHOW(cell));
    if (reader->dialect.syntax.separator == '|' && column == 1 && pla_holds(cell, ':') &&
        !pla_quote_of(cell) && pla_is_digit(cell.bytes[cell.size - 1]))
        return pla_refuse(
            block, row, "Vowpal Wabbit's format is not read, so write LIBSVM's index:value pairs");
    if (pla_holds(cell, '\n'))
        return pla_refuse(block, row, "column %zu: the label \"%s\" holds a line break", column + 1,
                          PLA_SHOW(cell));
    return !pla_runs_on(cell, reader->dialect.syntax.separator) ||
           pla_refuse(block, row,
                      "column %zu: the label \"%s\" seems to hold another cell, a sparse pair or a "
                      "comment; use one separator, or put it in double quotes if it is one label",
                      column + 1, PLA_SHOW(cell));
}

/* Gives what follows the key in the row's comment, or returns false. The id comes last. */
static bool find_tag(const struct pla_block *block, size_t i, const char *key,
                     struct pla_span *value)
{
    const struct pla_record *const row = &block->rows[i];
    struct pla_span rest = {block->cells.text + row->comment, row->end - row->comment};
    if (!pla_begins(rest, "# @"))
        return false;
    rest = pla_after(rest, 2);
    if (pla_begins(rest, "@weight=") && !pla_begins(rest, key))
        rest = pla_trim(pla_after(rest, strcspn(rest.bytes, " \n")));
    *value = pla_begins(rest, key) ? pla_after(rest, strlen(key)) : rest;
    return value->size < rest.size;
}

bool pla_put_id(struct pla_text *text, const struct pla_reader *reader,
                const struct pla_block *block, size_t i)
{
    const size_t start = text->size;
    struct pla_span id;
    if (reader->columns.id != PLA_NONE)
        pla_put_unquoted(text, pla_cell(&block->cells, block->rows[i].first + reader->columns.id));
    else if (find_tag(block, i, "@id=", &id))
        pla_put(text, id);
    else
        return false;
    for (size_t k = start; k < text->size; k++)
        if (text->bytes[k] == '\t' || text->bytes[k] == '\n')
            text->bytes[k] = ' ';
    return true;
}

static bool find_weight(const struct pla_reader *reader, const struct pla_block *block, size_t i,
                        struct pla_span *cell)
{
    if (reader->columns.weight != PLA_NONE)
        *cell = pla_cell(&block->cells, block->rows[i].first + reader->columns.weight);
    else if (find_tag(block, i, "@weight=", cell))
        cell->size = strcspn(cell->bytes, " \n");
    else
        return false;
    return true;
}

static bool take_weight(const struct pla_reader *reader, struct pla_block *block, size_t i,
                        double *weight)
{
    struct pla_span cell;
    struct pla_number number = {.value = 1};
    if (find_weight(reader, block, i, &cell) &&
        (!pla_read_number(cell, &number) || number.value < 0 || isinf(number.value)))
        return pla_refuse(block, &block->rows[i],
                          "the weight \"%s\" is %s; it must be a number from 0 up", PLA_SHOW(cell),
                          number.value < 0 ? "negative" : "missing or bad");
    *weight = number.value;
    return !number.ambiguous || number.mark == '.' || reader->dialect.syntax.separator == ';' ||
           pla_refuse(block, &block->rows[i], PLA_GROUPING_FAULT, PLA_SHOW(cell));
}

void pla_take_weights(struct pla_row_weights *weights, size_t before,
                      const struct pla_reader *reader, struct pla_block *block)
{
    for (size_t i = 0; i < block->matrix.count; i++) {
        double weight = 1;
        if (pla_may_have_tags(reader, &block->rows[i]) && !take_weight(reader, block, i, &weight))
            return;
        if (weight == 1 && !weights->values)
            continue;
        const size_t from = weights->values ? before + i : 0;
        PLA_RESERVE(weights->values, weights->room, before + i + 1);
        for (size_t k = from; k < before + i; k++)
            weights->values[k] = 1;
        weights->values[before + i] = weight;
    }
}

bool pla_put_tags(struct pla_text *text, const struct pla_reader *reader, struct pla_block *block,
                  size_t i)
{
    const size_t start = text->size;
    struct pla_span cell;
    double weight = 1;
    pla_put_string(text, "# ");
    if (find_weight(reader, block, i, &cell)) {
        if (!take_weight(reader, block, i, &weight))
            return false;
        pla_put_string(text, "@weight=");
        pla_put_number(text, weight);
        pla_put_char(text, ' ');
    }
    const size_t before_id = text->size;
    pla_put_string(text, "@id=");
    if (pla_put_id(text, reader, block, i))
        pla_put_char(text, ' ');
    else
        text->size = before_id == start + 2 ? start : before_id;
    return true;
}
