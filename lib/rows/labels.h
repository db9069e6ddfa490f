/* The set of labels, each with its class number. */
#ifndef PLA_LABELS_H
#define PLA_LABELS_H

#include <stdint.h>

#include "base/rule.h"
#include "rows/names.h"

/* A label that is a number is kept in its shortest spelling, so "+1" and "1.0" are both "1". */
struct pla_labels {
    struct pla_names names; /* by class */
    uint16_t *by_bytes;     /* the classes, in the order of strcmp on their names */
};

/* Returns the class of the label, or SIZE_MAX. */
size_t pla_labels_find(const struct pla_labels *labels, const char *label);
/* Adds a new label, of at most PLA_MOST_CLASSES, and returns its class. */
size_t pla_labels_add(struct pla_labels *labels, const char *label);
/* Adds the labels of a list. Fails unless they are two or more, all different. */
bool pla_labels_parse(struct pla_labels *labels, struct pla_span list, char separator,
                      struct pla_fault *fault);
/* Renumbers the classes in rising order, as numbers if all are, and says where each went. */
void pla_labels_sort(struct pla_labels *labels, uint16_t *new_class);

bool pla_labels_equal(const struct pla_labels *a, const struct pla_labels *b);
/* Are they -1 and 1? */
bool pla_labels_are_usual(const struct pla_labels *labels);
/* The first few, for a message. */
const char *pla_labels_show(char shown[PLA_SHOWN_ROOM], const struct pla_labels *labels);
#define PLA_SHOW_LABELS(labels) pla_labels_show((char[PLA_SHOWN_ROOM]){0}, labels)

void pla_labels_copy(struct pla_labels *to, const struct pla_labels *from);
void pla_labels_free(struct pla_labels *labels);

/* Replaces the text with the label that this content stands for, and returns it. */
const char *pla_label_of(struct pla_text *text, struct pla_span content);

#endif
