/* Stage 3: cells become rows of numbers. The vector converter leaves its misses to a fallback. */
#ifndef PLA_ROWS_H
#define PLA_ROWS_H

#include "table.h"

/* Runs the vector converter on all the block's cells, unless it has run. It can just check them. */
void pla_convert_cells(struct pla_block *block, bool needs_values);

/* Gives in turn each cell that it missed among `count` from `first`, and then PLA_NONE. */
static inline size_t pla_next_miss(struct pla_block *block, size_t first, size_t count)
{
    while (*block->next_miss < first)
        block->next_miss++;
    return *block->next_miss < first + count ? *block->next_miss++ : PLA_NONE;
}

/* Converts the features that it missed in a dense row. Returns false if one is refused. */
bool pla_check_features(struct pla_reader *reader, struct pla_block *block, struct pla_record *row);
/* Makes a matrix of the rows that have been gathered. */
void pla_convert_rows(struct pla_reader *reader, struct pla_block *block);
/* The exact fallback, for a cell that the converter missed. Any but a finite number gets NaN. */
bool pla_convert_miss(struct pla_reader *reader, struct pla_block *block, struct pla_record *row,
                      size_t k);
/* Exits at the end of a file whose numbers never showed what the comma in 1,234 means. */
void pla_check_marks(const struct pla_reader *reader);
/* The cell of a sparse row's first index. */
size_t pla_first_pair(const struct pla_cells *cells, const struct pla_record *record);
/* Copies a record's pairs from cell k on, once its cells are numbers. False if one is bad. */
bool pla_take_pairs(struct pla_block *block, const struct pla_record *record, size_t k,
                    uint32_t *indexes, double *values);
#define PLA_GROUPING_FAULT                                                                         \
    "cannot tell whether \"%s\" is a fraction or has its thousands grouped; save the numbers "     \
    "without grouping, and with a decimal point"
bool pla_is_left_out(const struct pla_columns *columns, uint32_t index);

/* Refuses cell k, which is in this column from 1, as not a usable number. A label has no advice. */
bool pla_refuse_cell(struct pla_block *block, const struct pla_record *record, size_t k,
                     size_t column, const char *advice);

void pla_block_free(struct pla_block *block);

#endif
