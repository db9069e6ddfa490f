/* The spelling of labels. */
#ifndef PLA_LABELS_H
#define PLA_LABELS_H

#include "names.h"

/* Replaces the text with the label that this content stands for, so "+1" and "1.0" give "1". */
const char *pla_label_of(struct pla_text *text, struct pla_span content);
/* Reads a list of labels. Returns null, or why they will not do. */
const char *pla_parse_labels(struct pla_names *labels, struct pla_span list, char separator);

#endif
