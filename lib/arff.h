/* Weka's ARFF declares its columns, so nothing about it is guessed. */
#ifndef PLA_ARFF_H
#define PLA_ARFF_H

#include "table.h"

/* For each line down to the first row. It takes the names and kinds of the attributes. */
void pla_read_arff_line(struct pla_dialect *dialect, const struct pla_input *input,
                        struct pla_span line);
/* `first_row` is where that begins in the input. */
char pla_arff_separator(const struct pla_reader *reader, size_t first_row);
/* Respells backslash escapes in place, as doubled quotes or spaces. Returns the new size. */
size_t pla_unescape_arff(char *text, size_t size);

#endif
