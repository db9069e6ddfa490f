/* Which cells of a row are features, and which is the label. */
#ifndef PLA_COLUMNS_H
#define PLA_COLUMNS_H

#include "names.h"
#include "options.h"

enum pla_role { PLA_FEATURE, PLA_LABEL, PLA_EXCLUDED };
enum pla_header_choice { PLA_HEADER_YES, PLA_HEADER_NO, PLA_HEADER_DETECT };

/* What the user's options say about the columns. */
struct pla_selection {
    const char *label, *id, *weight;
    struct pla_names excluded;
    const char *name; /* one column that an option gives by name, or null */
    enum pla_header_choice header;
    char separator; /* '\0' if it is to be detected */
    bool zero_based;
    const struct pla_expected_table *expected; /* see sample.h; usually null */
};

/* Returns the separator with this name or spelling, or '\0'. */
char pla_separator_named(const char *name);
const char *pla_separator_name(char separator);
/* Adds the columns that an option's values list, and notes in the selection if one is a name. */
void pla_list_columns(struct pla_names *items, const struct pla_names *lists, const char *option,
                      struct pla_selection *selection);

/* Inclusive. An open range ends at SIZE_MAX. */
struct pla_range {
    size_t first, last;
};

struct pla_columns {
    size_t count;
    uint8_t *roles;
    size_t label, id, weight; /* each is a column from 0, or PLA_NONE */
    size_t features;
    struct pla_range *runs; /* of neighbouring features; for sparse rows, of indexes left out */
    size_t run_count;
};

/* Returns false if the item is a name, and not a number from 1 or a range of them. */
bool pla_parse_range(const char *item, struct pla_range *range);
/* These return null, or else why the columns cannot be found. The header may be empty. */
const char *pla_find_columns(const char *item, size_t count, const struct pla_name_index *header,
                             struct pla_range *found);
/* An unnamed first column holds row names only in a table's own header, not in a filter's names. */
const char *pla_assign_roles(struct pla_columns *columns, size_t count,
                             const struct pla_selection *selection, const struct pla_names *header,
                             bool is_own_header);
/* Counts the features and lists their runs, from the roles. */
void pla_list_features(struct pla_columns *columns);

/* -l, -x, --id, --weight, --header and --separator */
extern const struct pla_option pla_row_options[];
/* What those options say. Call it once, after they are parsed. */
struct pla_selection pla_chosen_columns(void);

#endif
