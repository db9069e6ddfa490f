/* Stage 3: cells become numbers. What the vector converter misses is read here, or refused. */
#include "rows.h"

#include <inttypes.h>
#include <math.h>

#include "cells.h"
#include "convert.h"
#include "kinds.h"
#include "lines.h"
#include "messages.h"
#include "number.h"

void pla_convert_cells(struct pla_block *block, bool needs_values)
{
    if (block->next_miss)
        return;
    const size_t room = block->cells.count + PLA_SPARE_CELLS;
    PLA_RESERVE(block->numbers, block->numbers_room, room);
    PLA_RESERVE(block->misses, block->misses_room, room);
    const size_t missed = PLA_KERNEL(pla_convert)(
        &block->cells, block->mark, needs_values ? block->numbers : nullptr, block->misses);
    block->misses[missed] = UINT32_MAX;
    block->next_miss = block->misses;
}

bool pla_refuse_cell(struct pla_block *block, const struct pla_record *record, size_t k,
                     size_t column, const char *advice)
{
    const char *const without = advice ? "fill it in, leave out the row or (with -x) the column, "
                                         "or let plaencode fill the gaps"
                                       : "fill in the label, or leave out the row";
    const struct pla_span cell = pla_trim(pla_cell(&block->cells, k));
    const enum pla_cell_kind kind = pla_kind_of(cell);
    if (kind == PLA_EMPTY)
        return pla_refuse(block, record, "column %zu: the cell is empty; %s", column, without);
    if (kind == PLA_MISSING || kind == PLA_NUMBER)
        advice = kind == PLA_MISSING ? without : "rescale the column";
    return pla_refuse(block, record, "column %zu: \"%s\" %s; %s", column, PLA_SHOW(cell),
                      kind == PLA_MISSING  ? "is a missing or bad value"
                      : kind == PLA_NUMBER ? "overflows a double"
                                           : "is not a number",
                      advice);
}

static unsigned about(char mark, unsigned facts)
{
    return mark == ',' ? facts << PLA_COMMA_SHIFT : facts;
}

/* Either decimal mark will do, but a number like 1,234 must agree with all the others. */
static bool are_at_odds(unsigned shown, char mark, char other)
{
    return (shown & about(mark, PLA_TAKEN_AS_DECIMAL) &&
            shown &
                (about(mark, PLA_GROUPS) | about(other, PLA_IS_DECIMAL | PLA_TAKEN_AS_DECIMAL))) ||
           (shown & about(mark, PLA_TAKEN_TO_GROUP) && shown & about(mark, PLA_IS_DECIMAL));
}

/* Returns what this number adds to what has been shown. Among commas, "1,234" is grouped. */
static unsigned facts_of(const struct pla_dialect *dialect, const struct pla_number *number)
{
    const char mark = number->mark;
    const unsigned shown = dialect->shown;
    if (!number->ambiguous)
        return about(mark, PLA_IS_DECIMAL) |
               about(mark == '.' ? ',' : '.', number->grouped ? PLA_GROUPS : 0);
    const bool groups =
        shown & about(mark, PLA_GROUPS | PLA_TAKEN_TO_GROUP) ||
        (mark == dialect->syntax.separator && !(shown & about(mark, PLA_IS_DECIMAL)));
    return about(mark, groups ? PLA_TAKEN_TO_GROUP : PLA_TAKEN_AS_DECIMAL);
}

/*
 * Reads an ambiguous number by those before it. Anything new is noted only in the block's turn, so
 * the result does not depend on timing. Returns false if the file contradicts itself.
 */
static bool settle_mark(struct pla_reader *reader, struct pla_block *block, struct pla_span cell,
                        struct pla_number *number)
{
    struct pla_dialect *const dialect = &reader->dialect;
    if (number->mark == block->mark && !number->grouped)
        return true;
    unsigned facts = facts_of(dialect, number);
    if (facts & ~dialect->shown || !dialect->mark) {
        if (!block->has_turn)
            pla_await_turn(&reader->turn, block->number);
        block->has_turn = true;
        facts = facts_of(dialect, number);
    }
    if (number->mark == dialect->mark && !number->grouped)
        return true;
    if (facts & about(number->mark, PLA_TAKEN_TO_GROUP))
        number->value = pla_as_grouped(cell);
    if (!block->has_turn)
        return true;
    if (number->ambiguous && !dialect->ambiguous)
        dialect->ambiguous = pla_string_of(cell);
    dialect->shown |= facts;
    const unsigned shown = dialect->shown;
    if (!dialect->mark &&
        (!number->ambiguous || number->mark == '.' || dialect->syntax.separator == ';'))
        dialect->mark = number->mark;
    return !are_at_odds(shown, '.', ',') && !are_at_odds(shown, ',', '.');
}

void pla_check_marks(const struct pla_reader *reader)
{
    if (reader->dialect.ambiguous && !reader->dialect.mark && !reader->input.fault)
        pla_die("%s: " PLA_GROUPING_FAULT, PLA_SHOW_STRING(reader->input.name),
                PLA_SHOW_STRING(reader->dialect.ambiguous));
}

bool pla_convert_miss(struct pla_reader *reader, struct pla_block *block, struct pla_record *row,
                      size_t k)
{
    const struct pla_span cell = pla_cell(&block->cells, k);
    struct pla_number number;
    row->plain = false;
    row->has_odd_number = true;
    block->numbers[k] = NAN;
    if (!pla_read_number(cell, &number) || !isfinite(number.value))
        return true;
    if (number.mark && !settle_mark(reader, block, cell, &number))
        return pla_refuse(
            block, row, PLA_GROUPING_FAULT,
            PLA_SHOW(number.ambiguous ? cell : pla_span_of(reader->dialect.ambiguous)));
    block->numbers[k] = number.value;
    return true;
}

bool pla_check_features(struct pla_reader *reader, struct pla_block *block, struct pla_record *row)
{
    const struct pla_columns *const columns = &reader->columns;
    for (size_t k; (k = pla_next_miss(block, row->first, columns->count)) != PLA_NONE;) {
        const size_t column = k - row->first;
        row->numeric_label &= column != columns->label;
        if (columns->roles[column] != PLA_FEATURE)
            continue;
        if (!pla_convert_miss(reader, block, row, k))
            return false;
        if (isnan(block->numbers[k]))
            return pla_refuse_cell(
                block, row, k, column + 1,
                block->number
                    ? "correct it, leave the column out with -x, or if it holds words use plaencode"
                    : "correct it, make its column the label with -l or leave it out with -x, use "
                      "plaencode for a column of words, or say --header yes if this line names the "
                      "columns");
    }
    return true;
}

static bool convert_dense(struct pla_reader *reader, struct pla_block *block,
                          struct pla_record *row)
{
    const struct pla_columns *const columns = &reader->columns;
    if (!pla_check_features(reader, block, row))
        return false;
    double *to = block->values + (size_t)(row - block->rows) * columns->features;
    for (size_t r = 0; r < columns->run_count; r++) {
        const size_t size = columns->runs[r].last - columns->runs[r].first + 1;
        memcpy(to, block->numbers + row->first + columns->runs[r].first, size * sizeof *to);
        to += size;
    }
    return true;
}

/* In a sparse row the index and the value are two cells, with a colon between them. */
static bool is_before_colon(const struct pla_cells *cells, size_t k)
{
    return cells->text[cells->ends[k]] == ':';
}

size_t pla_first_pair(const struct pla_cells *cells, const struct pla_record *record)
{
    const size_t k = record->first + !is_before_colon(cells, record->first);
    const bool is_qid = k + 1 < record->first + record->count && is_before_colon(cells, k) &&
                        !is_before_colon(cells, k + 1) &&
                        pla_same(pla_cell(cells, k), pla_span_of("qid"));
    return is_qid ? k + 2 : k;
}

static bool refuse_pair(struct pla_block *block, const struct pla_record *record, size_t k)
{
    const struct pla_cells *const cells = &block->cells;
    const size_t column = (k - record->first + 1) / 2 + 1;
    if (k + 1 == record->first + record->count || !is_before_colon(cells, k))
        return pla_refuse(block, record,
                          "column %zu: \"%s\" is not index:value; sparse and dense rows cannot be "
                          "mixed, and a title needs a \"#\"",
                          column, PLA_SHOW(pla_cell(cells, k)));
    const double index = block->numbers[k];
    const char *cause = "is out of order; indexes must rise along a row";
    if (is_before_colon(cells, k + 1) || cells->starts[k + 1] == cells->ends[k + 1] || isnan(index))
        cause = "is not index:value; look for a blank too few or too many, or a label that needs "
                "quotes";
    else if (index > (double)PLA_GREATEST_INDEX)
        cause = "has an index over the limit of 67108864 (2^26); renumber the features";
    else if (index < 0 || index != floor(index))
        cause = "has an index that is not a whole number from 0 up";
    else if (isnan(block->numbers[k + 1]))
        return pla_refuse_cell(block, record, k + 1, column, "a pair must be index:value");
    const struct pla_span pair = {cells->text + cells->starts[k],
                                  cells->ends[k + 1] - cells->starts[k]};
    return pla_refuse(block, record, "column %zu: \"%s\" %s", column, PLA_SHOW(pair), cause);
}

bool pla_take_pairs(struct pla_block *block, const struct pla_record *record, size_t k,
                    uint32_t *indexes, double *values)
{
    const struct pla_cells cells = block->cells;
    const double *const numbers = block->numbers;
    const size_t end = record->first + record->count;
    for (uint64_t least = 0; k + 1 < end; k += 2) {
        /* Adding 2^52 rounds to a whole number, and leaves that in the lowest bits. */
        const double shifted = numbers[k] + 0x1p52, value = numbers[k + 1];
        const uint64_t index = pla_load_word((const char *)&shifted) - UINT64_C(0x4330000000000000);
        if (index < least || index > PLA_GREATEST_INDEX ||
            islessgreater(shifted - 0x1p52, numbers[k]) || isnan(value) ||
            !is_before_colon(&cells, k) || is_before_colon(&cells, k + 1))
            break;
        least = index + 1;
        *indexes++ = (uint32_t)index;
        *values++ = value;
    }
    return k == end || refuse_pair(block, record, k);
}

bool pla_is_left_out(const struct pla_columns *columns, uint32_t index)
{
    for (size_t r = 0; r < columns->run_count; r++)
        if (index >= columns->runs[r].first && index <= columns->runs[r].last)
            return true;
    return false;
}

static bool convert_sparse(struct pla_reader *reader, struct pla_block *block,
                           struct pla_record *row)
{
    const size_t first = pla_first_pair(&block->cells, row), end = row->first + row->count;
    for (size_t k; (k = pla_next_miss(block, row->first, row->count)) != PLA_NONE;) {
        row->numeric_label &= k != row->first;
        if (k >= first && !pla_convert_miss(reader, block, row, k))
            return false;
    }
    size_t *const starts = block->starts + (row - block->rows);
    if (!pla_take_pairs(block, row, first, block->indexes + *starts, block->values + *starts))
        return false;
    if (is_before_colon(&block->cells, row->first) && reader->needs_labels)
        return pla_refuse(block, row, "the row has no label before its index:value pairs");
    if (!is_before_colon(&block->cells, row->first) && reader->columns.label == PLA_NONE)
        return pla_refuse(block, row, "the row begins with a label; leave out -u");
    starts[1] = *starts + (end - first) / 2;
    if (!reader->columns.run_count && !reader->selection.zero_based)
        return true;
    row->plain = false;
    size_t kept = *starts;
    for (size_t k = kept; k < starts[1]; k++) {
        if (pla_is_left_out(&reader->columns, block->indexes[k]))
            continue;
        block->values[kept] = block->values[k];
        block->indexes[kept] = block->indexes[k] + reader->selection.zero_based;
        if (block->indexes[kept++] > PLA_GREATEST_INDEX)
            return pla_refuse(block, row, "an index would pass the limit of 67108864 (2^26)");
    }
    starts[1] = kept;
    return true;
}

void pla_convert_rows(struct pla_reader *reader, struct pla_block *block)
{
    const bool sparse = reader->schema.sparse;
    pla_convert_cells(block, true);
    PLA_RESERVE(block->values, block->values_room, block->cells.count + 1);
    if (sparse) {
        PLA_RESERVE(block->indexes, block->indexes_room, block->cells.count + 1);
        PLA_RESERVE(block->starts, block->starts_room, block->matrix.count + 1);
        block->starts[0] = 0;
    }
    block->matrix = (struct pla_matrix){block->matrix.count,
                                        reader->columns.features,
                                        sparse,
                                        block->values,
                                        block->indexes,
                                        block->starts,
                                        nullptr};
    for (size_t i = 0; i < block->matrix.count; i++)
        (void)(sparse ? convert_sparse(reader, block, &block->rows[i])
                      : convert_dense(reader, block, &block->rows[i]));
}

void pla_block_free(struct pla_block *block)
{
    void *const arrays[] = {block->text.bytes, block->output.bytes, block->numbers, block->values,
                            block->misses,     block->indexes,      block->starts};
    for (size_t i = 0; i < PLA_COUNT(arrays); i++)
        free(arrays[i]);
    pla_cells_free(&block->cells);
}
