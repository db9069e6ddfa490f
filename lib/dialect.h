/* Stage 1: how a file is written. */
#ifndef PLA_DIALECT_H
#define PLA_DIALECT_H

#include "table.h"

/*
 * Takes the titles and the header off the input. Returns the size of the text through the first
 * row, or 0 if there is none.
 */
size_t pla_settle_dialect(struct pla_reader *reader);

#endif
