/* The parts of row i of a block that are not features. A bad one ends the block. */
#ifndef PLA_FIELDS_H
#define PLA_FIELDS_H

#include "table.h"

/* The row as it was written, less any comment. */
struct pla_span pla_row_text(const struct pla_reader *reader, const struct pla_block *block,
                             size_t i);
/* Replaces the text with what a label's cell says, with any decimal comma as a point. */
struct pla_span pla_label_content(struct pla_text *text, const struct pla_reader *reader,
                                  struct pla_span cell);
/* Refuses a label that is missing, or has swallowed something else. "?", "NA" and "null" pass. */
bool pla_check_label(const struct pla_reader *reader, struct pla_block *block, size_t i);

/* An id and a weight come from their columns, or from an earlier stage as "# @weight=2 @id=7". */
static inline bool pla_may_have_tags(const struct pla_reader *reader, const struct pla_record *row)
{
    return row->comment < row->end || reader->columns.id != PLA_NONE ||
           reader->columns.weight != PLA_NONE;
}

/* Appends the id as one line's worth of text, and returns false if there is none. */
bool pla_put_id(struct pla_text *text, const struct pla_reader *reader,
                const struct pla_block *block, size_t i);

/* The array is made only once a row has a weight other than 1. */
struct pla_row_weights {
    double *values;
    size_t room;
};

/* Puts the weights of a block's rows after the first `before`. */
void pla_take_weights(struct pla_row_weights *weights, size_t before,
                      const struct pla_reader *reader, struct pla_block *block);
/* Appends that comment and a space, if the row has an id or a weight. */
bool pla_put_tags(struct pla_text *text, const struct pla_reader *reader, struct pla_block *block,
                  size_t i);

#endif
