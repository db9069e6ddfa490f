/* Which cells of a row are features, which is the label, and which are left out. */
#ifndef PLA_COLUMNS_H
#define PLA_COLUMNS_H

#include <stdint.h>

#include "rows/names.h"

enum pla_role { PLA_FEATURE, PLA_LABEL, PLA_EXCLUDED };

/* From 1, inclusive. An open range ends at SIZE_MAX. */
struct pla_range {
    size_t first, last;
};

/* The user's -l and -x. */
struct pla_selection {
    struct pla_names label, excluded;
};

/* Returns false if the item is a name rather than a number or a range. */
bool pla_parse_range(const char *item, struct pla_range *range);

/*
 * Sets a role for each of `count` cells. Unless the selection names it, the label is the last cell
 * left, if `labelled`. The header may be empty; a first name that is empty marks row names.
 */
bool pla_assign_roles(uint8_t *roles, size_t count, const struct pla_selection *selection,
                      const struct pla_names *header, bool labelled, struct pla_fault *fault);

#endif
