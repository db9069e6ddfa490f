/* The end of stage 2: every record is accounted for, as a row, a line to skip, or a fault. */
#ifndef PLA_LINES_H
#define PLA_LINES_H

#include "table.h"

/* Gathers the next rows, up to a faulty line or one that names the columns, which it returns. */
const struct pla_record *pla_gather_rows(const struct pla_reader *reader, struct pla_block *block);
/* Ends the block before a record, with the cause, which is reported in turn. Returns false. */
bool pla_refuse(struct pla_block *block, const struct pla_record *record, const char *format, ...)
    PLA_PRINTF(3, 4);

#endif
