/* For the tools that write rows of numbers. Printing is most of their work, so it is shared out. */
#ifndef PLA_FILTER_H
#define PLA_FILTER_H

#include "command/source.h"

/* Where one worker builds a row. Each grows as PLA_RESERVE grows it. */
struct pla_workspace {
    double *values;
    uint32_t *indexes;
    size_t values_room, indexes_room;
};

/* What row i becomes. A mapping that fails sets `failure`. */
struct pla_mapped {
    struct pla_row row;
    struct pla_span label;
    const char *failure;
};

/* Must be safe to call from several threads. */
typedef struct pla_mapped pla_mapping(uint64_t i, struct pla_workspace *space);

/* -u, and its effect on a request. */
extern const struct pla_option pla_filter_options[];
struct pla_request pla_filter_request(struct pla_operands files);

/*
 * Writes rows 0 to count - 1, which have about `width` values each. If one fails, it writes those
 * before it and exits, naming that row's line if they are a reader's block.
 */
void pla_write_mapped(uint64_t count, size_t width, pla_mapping *mapping,
                      const struct pla_reader *reader);

/* Begins the output with the features' names, if any. `label` is the first row's. */
void pla_put_heading(const struct pla_reader *reader, const struct pla_names *names,
                     struct pla_span label);

#endif
