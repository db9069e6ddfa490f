/* The titles and the header, in a sample of a file's lines. */
#ifndef PLA_HEADING_H
#define PLA_HEADING_H

#include "sample.h"

/* The end of pla_settle_dialect, once the separator is known. */
size_t pla_take_heading(struct pla_reader *reader, struct pla_sample *sample);

#endif
