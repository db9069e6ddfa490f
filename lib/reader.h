/*
 * The reader of tables. Text goes one way, through three stages:
 *
 *   1. dialect.c     settles once for each file how it is written; heading.c finds the header
 *   2. split_simd.c  splits a block of lines into cells, and lines.c picks out the rows
 *   3. rows.c        converts the cells by their columns' roles
 *
 * input.c supplies the lines, and reader.c runs the stages on all cores.
 */
#ifndef PLA_READER_H
#define PLA_READER_H

#include "cells.h"
#include "messages.h"
#include "table.h"

/* A reader for these files, as the column options describe them. */
struct pla_reader pla_reader_for(struct pla_operands files);

/* Reads all the files through the hooks. The rows before a bad line are delivered first. */
void pla_read(struct pla_reader *reader);
/* For `begin`: the rows have no label, so that column is a feature. */
void pla_make_label_a_feature(struct pla_reader *reader);
#define PLA_DIE_HERE(reader, ...) pla_die_at((reader)->input.name, (reader)->line, __VA_ARGS__)

/* For `work`: once a block's output is large, waits for its turn and writes it, to bound memory. */
static inline void pla_limit_output(struct pla_reader *reader, struct pla_block *block)
{
    if (block->output.size > 1 << 22) {
        pla_await_turn(&reader->turn, block->number);
        pla_write(&pla_stdout, pla_text_span(&block->output));
        block->output.size = 0;
    }
}

/* The cell of a row's label. Its bytes are null if there is none. */
static inline struct pla_span pla_label_cell(const struct pla_reader *reader,
                                             const struct pla_block *block, size_t i)
{
    const size_t first = block->rows[i].first, column = reader->columns.label;
    const bool is_absent = reader->schema.sparse
                               ? block->cells.text[block->cells.ends[first]] == ':'
                               : column == PLA_NONE;
    return is_absent ? (struct pla_span){} : pla_cell(&block->cells, first + column);
}

#endif
