/* The end of stage 2: every record is accounted for, as a row, a line to skip, or a fault. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "table.h"

bool pla_refuse(struct pla_block *block, const struct pla_record *record, const char *format, ...)
{
    PLA_FORMAT_INTO(block->fault, format);
    block->faulty = record;
    block->matrix.count = PLA_MIN(block->matrix.count, (size_t)(record - block->rows));
    return false;
}

bool pla_is_failure(struct pla_span line, char message[PLA_MESSAGE_ROOM])
{
    if (!pla_begins(line, "! pla") && !pla_same(line, pla_span_of("!")))
        return false;
    /* The earlier stage's message is longer than pla_show would allow. */
    snprintf(message, PLA_MESSAGE_ROOM, "an earlier stage failed:%.*s",
             (int)PLA_MIN(line.size - 1, PLA_MESSAGE_ROOM), line.bytes + 1);
    pla_hide_controls(message, strlen(message), "");
    return true;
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

/*
 * True if a line that looks like a comment has the cells of a row. Only where the first column
 * holds words can a row begin so, and only free text can begin with "# ".
 */
static bool may_be_row(const struct pla_reader *reader, const struct pla_block *block,
                       const struct pla_record *record, struct pla_span line)
{
    const struct pla_columns *const columns = &reader->columns;
    const bool has_mark = strchr("#%@", *line.bytes), are_words = reader->wants == PLA_WORDS;
    if (reader->schema.sparse || (has_mark && reader->dialect.syntax.comment == '%') ||
        (pla_begins(line, "# ") && columns->roles[0] != PLA_FREE_TEXT))
        return false;
    /* A row of gaps must be answered if only their order ties the answers to the rows. */
    if (are_words)
        return record->count == columns->count &&
               (has_mark || (columns->label == PLA_NONE && columns->id == PLA_NONE));
    return has_mark && columns->count > 1 && columns->roles[0] != PLA_FEATURE &&
           pla_has_numeric_features(columns, &block->cells, record);
}

/* Cells past the width must be empty. */
static bool check_width(const struct pla_reader *reader, struct pla_block *block,
                        const struct pla_record *record, struct pla_span line)
{
    const size_t width = reader->columns.count;
    const size_t count =
        record->count <= width ? record->count : PLA_MAX(width, pla_filled(&block->cells, record));
    return reader->schema.sparse || count == width ||
           pla_refuse(block, record,
                      "the row has %zu column%s, but line %" PRIu64 " has %zu: \"%s\"; %s", count,
                      count == 1 ? "" : "s", reader->dialect.first_line, width, PLA_SHOW(line),
                      width == 1 && reader->wants != PLA_WORDS
                          ? "if the rows are sparse, add the pair 1:0 to the first"
                      : count < width ? "look for a missing cell or another separator"
                                      : "look for a stray separator, a label that needs quotes, or "
                                        "a title that needs a \"#\"");
}

/* True if a quoted cell joins lines of which each has as many separators as a row. */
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
    return reader->wants != PLA_WORDS && PLA_MIN(fewest, cells) >= reader->columns.count;
}

/* Returns true for a row. Otherwise the record is skipped, or it has been refused. */
static bool account_for(const struct pla_reader *reader, struct pla_block *block,
                        const struct pla_record *record)
{
    const struct pla_span line = pla_record_text(&block->cells, record);
    char failure[PLA_MESSAGE_ROOM];
    if (pla_is_failure(line, failure))
        return pla_refuse(block, record, "%s", failure);
    if (pla_begins(line, "!") && reader->wants != PLA_WORDS)
        return pla_refuse(block, record, "an earlier stage failed: this line begins with \"!\"");
    if (pla_is_comment(line)) {
        if (!line.size || !may_be_row(reader, block, record, line))
            return false;
        if (reader->wants != PLA_WORDS)
            return pla_refuse(block, record,
                              "cannot tell whether \"%s\" is a comment or a row; begin a comment "
                              "with \"# \", or quote the first cell of a row",
                              PLA_SHOW(line));
    }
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
    return first >= '+' && first != ',' && first != ';' && first != '@' && !record->open_quote &&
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
    return NULL;
}
