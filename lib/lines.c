/* The end of stage 2: each record is a row, a line to skip, or a fault. */
#include "lines.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "cells.h"
#include "comments.h"
#include "messages.h"
#include "sample.h"

bool pla_refuse(struct pla_block *block, const struct pla_record *record, const char *format, ...)
{
    PLA_FORMAT_INTO(block->fault, format);
    block->faulty = record;
    block->matrix.count = PLA_MIN(block->matrix.count, (size_t)(record - block->rows));
    return false;
}

static bool repeats_title(const struct pla_dialect *dialect, const struct pla_cells *cells,
                          const struct pla_record *record)
{
    for (size_t i = 0; i < dialect->titles.count; i++) {
        const struct pla_span line = pla_record_text(cells, record);
        const char *const title = dialect->titles.items[i];
        if (line.size && *title == *line.bytes && pla_same(line, pla_span_of(title)))
            return true;
    }
    return false;
}

/* True if a line that begins as a comment does may be a row, as only one of words can be. */
static bool may_be_row(const struct pla_reader *reader, const struct pla_block *block,
                       const struct pla_record *record, struct pla_span line)
{
    const struct pla_dialect *const dialect = &reader->dialect;
    return !pla_begins(line, "# ") &&
           (!dialect->begins_with_number || reader->columns.roles[0] != PLA_FEATURE) &&
           (dialect->syntax.separator != PLA_BLANKS || !dialect->is_numeric ||
            pla_has_numeric_features(&reader->columns, &block->cells, record));
}

/* Returns true if a line that looks like a comment is a row. One that is in doubt is refused. */
static bool is_row_after_all(const struct pla_reader *reader, struct pla_block *block,
                             const struct pla_record *record, struct pla_span line)
{
    const size_t width = reader->columns.count;
    struct pla_span names;
    if (reader->schema.sparse || PLA_MAX(record->count, !line.size) < width ||
        pla_filled(&block->cells, record) > width ||
        repeats_title(&reader->dialect, &block->cells, record))
        return false;
    if (!pla_begins_as_comment(line))
        return record->count <= width && reader->claim && reader->claim(reader, line, false);
    if (reader->dialect.syntax.comment == '%' || pla_comment_value(line, "columns", &names))
        return false;
    const bool is_in_doubt = may_be_row(reader, block, record, line);
    /* After a tab, the "#" is in the second cell. */
    if ((reader->dialect.syntax.separator != PLA_BLANKS &&
         block->cells.text[record->start] == '\t') ||
        (reader->claim && reader->claim(reader, line, is_in_doubt)))
        return pla_filled(&block->cells, record);
    return is_in_doubt &&
           pla_refuse(block, record,
                      "cannot tell whether \"%s\" is a comment or a row; begin a comment "
                      "with \"# \", or quote the first cell of a row",
                      PLA_SHOW(line));
}

/* Cells past the width must be empty. */
static bool check_width(const struct pla_reader *reader, struct pla_block *block,
                        const struct pla_record *record, struct pla_span line)
{
    const size_t width = reader->columns.count;
    const size_t count = record->count <= width ? PLA_MAX(record->count, 1)
                                                : PLA_MAX(width, pla_filled(&block->cells, record));
    return reader->schema.sparse || count == width ||
           pla_refuse(block, record,
                      "the row has %zu column%s, but line %" PRIu64 " has %zu: \"%s\"; %s", count,
                      count == 1 ? "" : "s", reader->dialect.first_line, width, PLA_SHOW(line),
                      width == 1 && !reader->claim
                          ? "if the rows are sparse, add the pair 1:0 to the first"
                      : count < width ? "look for a missing cell or another separator"
                                      : "look for a stray separator, a label that needs quotes, or "
                                        "a title that needs a \"#\"");
}

/* True if a quoted cell joins lines of which each has just as many separators as a row. */
static bool joins_rows(const struct pla_reader *reader, struct pla_span line)
{
    size_t cells = 1, fewest = SIZE_MAX;
    if (!pla_holds(line, '\n'))
        return false;
    for (size_t i = 0; i < line.size; i++) {
        fewest = line.bytes[i] == '\n' ? PLA_MIN(fewest, cells) : fewest;
        cells =
            line.bytes[i] == '\n' ? 1 : cells + (line.bytes[i] == reader->dialect.syntax.separator);
    }
    return reader->columns.count > 1 && fewest == reader->columns.count && cells == fewest &&
           pla_count_of(line, reader->dialect.syntax.separator) ==
               (cells - 1) * (pla_count_of(line, '\n') + 1);
}

/* Returns true for a row. Otherwise the record is skipped, or it has been refused. */
static bool account_for(const struct pla_reader *reader, struct pla_block *block,
                        const struct pla_record *record)
{
    const struct pla_span line = pla_record_text(&block->cells, record);
    if (pla_is_failure(line))
        return pla_refuse(block, record, "!");
    if (pla_is_comment(line) && !is_row_after_all(reader, block, record, line))
        return false;
    /* Titles come again where files were joined. */
    if (repeats_title(&reader->dialect, &block->cells, record))
        return reader->dialect.header_is_like_row &&
               pla_refuse(
                   block, record,
                   "cannot tell whether \"%s\" is the header again or a row; name files one by "
                   "one instead of joining them, or remove the header and leave out --header yes",
                   PLA_SHOW(line));
    if (record->open_quote || joins_rows(reader, line))
        return pla_refuse(block, record, "a quote is not closed in \"%s\"", PLA_SHOW(line));
    return check_width(reader, block, record, line);
}

/* Nearly every record is told to be a row by its first byte and its width. */
static bool is_surely_row(const struct pla_reader *reader, const struct pla_cells *cells,
                          const struct pla_record *record)
{
    const unsigned char first = (unsigned char)cells->text[record->start];
    return first >= '+' && first != ',' && first != ';' && first != '@' && first != '|' &&
           (first != '-' || cells->text[record->start + 1] != '-') && !record->open_quote &&
           (record->count == reader->columns.count || reader->schema.sparse) &&
           !repeats_title(&reader->dialect, cells, record) &&
           (record->plain || !pla_holds(pla_record_text(cells, record), '\n'));
}

/* The rows close up over the records that were skipped. */
static void keep(struct pla_block *block, const struct pla_record *record)
{
    struct pla_record *const row = &block->rows[block->matrix.count++];
    if (row != record)
        *row = *record;
}

const struct pla_record *pla_gather_rows(const struct pla_reader *reader, struct pla_block *block)
{
    const struct pla_cells *const cells = &block->cells;
    struct pla_span names;
    block->rows = cells->records + block->next_record;
    block->matrix.count = 0;
    while (block->next_record < cells->record_count && !block->faulty) {
        const struct pla_record *const record = &cells->records[block->next_record++];
        if (is_surely_row(reader, cells, record) || account_for(reader, block, record))
            keep(block, record);
        else if (pla_comment_value(pla_record_text(cells, record), "columns", &names))
            return record;
    }
    return nullptr;
}
