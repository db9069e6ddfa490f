/* What output.c and files.c need of each other. */
#ifndef PLA_OUTPUT_H
#define PLA_OUTPUT_H

#include "tool.h"

_Noreturn void pla_die_of_writing(const struct pla_output *output, int error);
void pla_close(struct pla_output *output);

void pla_close_files(void);
/* Renames each draft that is whole over the file that it stands for. */
void pla_keep_whole_drafts(void);
void pla_remove_drafts(void);

#endif
