/* The files that options name. No slip may cost the user an input, or a good file from before. */
#ifndef PLA_FILES_H
#define PLA_FILES_H

#include "output.h"

/* Notes an output for pla_create. It is refused if it would replace a file of another kind. */
void pla_declare_output(struct pla_output *output, const char *option);
/* Notes a file that will be read; "-" is standard input. No output may be the same file. */
void pla_declare_input(const char *path);

/* Opens a declared output. Returns it, or standard output, or null if it has no name. */
struct pla_output *pla_create(struct pla_output *output);

#endif
