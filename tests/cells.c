/* cells [option ...] [file ...]: writes each cell that the reader finds, in brackets. */
#include "reader.h"

static void put_cell(struct pla_text *text, struct pla_span content)
{
    pla_put_char(text, '[');
    pla_put(text, content);
    pla_put_char(text, ']');
}

static void put_header(struct pla_reader *reader)
{
    const struct pla_names *const header = &reader->dialect.header;
    for (size_t k = 0; k < header->count; k++)
        put_cell(&pla_stdout.text, pla_span_of(header->items[k]));
    pla_put_string(&pla_stdout.text, header->count ? " names\n" : "");
}

static void put_rows(struct pla_reader *reader, struct pla_block *block)
{
    struct pla_text content = {};
    for (size_t i = 0; i < block->matrix.count; i++) {
        for (size_t k = 0; k < reader->columns.count; k++, content.size = 0) {
            pla_put_unquoted(&content, pla_cell(&block->cells, block->rows[i].first + k));
            put_cell(&block->output, pla_text_span(&content));
        }
        pla_put_char(&block->output, '\n');
    }
    free(content.bytes);
}

int main(int argc, char **argv)
{
    static const struct pla_tool tool = {.name = "cells", .options = {pla_row_options}};
    static struct pla_reader reader;
    reader = pla_reader_for(pla_parse_options(&tool, argc, argv));
    reader.begin = put_header;
    reader.convert = put_rows;
    pla_read(&reader);
    pla_exit(0);
}
