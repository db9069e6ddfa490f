/* Lists of column names or labels. */
#ifndef PLA_NAMES_H
#define PLA_NAMES_H

#include "base/text.h"

struct pla_names {
    char **items;
    size_t count, room;
};

void pla_names_add(struct pla_names *names, struct pla_span name);
void pla_names_add_cell(struct pla_names *names, struct pla_span cell);
/* Adds each name of a list; they may be quoted. */
void pla_names_parse(struct pla_names *names, struct pla_span list, char separator);
/* Appends each name after a space. */
void pla_put_names(struct pla_text *text, const struct pla_names *names);
/* The first place that both lists have and where they differ by more than case, or SIZE_MAX. */
size_t pla_names_differ(const struct pla_names *a, const struct pla_names *b);
void pla_names_copy(struct pla_names *to, const struct pla_names *from);
void pla_names_free(struct pla_names *names);

#endif
