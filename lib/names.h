/* A list of column names or labels. */
#ifndef PLA_NAMES_H
#define PLA_NAMES_H

#include "text.h"

struct pla_names {
    char **items;
    size_t count, room;
};

void pla_names_add(struct pla_names *names, struct pla_span name);
void pla_names_copy(struct pla_names *to, const struct pla_names *from);
/* Returns the first place of the name from `from` on, or PLA_NONE. */
size_t pla_names_find(const struct pla_names *names, const char *name, size_t from);
bool pla_names_equal(const struct pla_names *a, const struct pla_names *b);
/* The first place that both lists have and where they differ by more than case, or PLA_NONE. */
size_t pla_names_differ(const struct pla_names *a, const struct pla_names *b);
void pla_names_free(struct pla_names *names);

/* For looking up many names in a long list. The caller frees `sorted`. */
struct pla_name_index {
    const struct pla_names *names;
    char ***sorted; /* the list's items, by name whatever its case */
};

struct pla_name_index pla_index_names(const struct pla_names *names);
/* Returns the place of a name, or PLA_NONE. Its exact spelling comes first. *twin is any other. */
size_t pla_look_up_name(const struct pla_name_index *index, struct pla_span name, size_t *twin);

#endif
