/* The titles and the header, in a sample of a file's lines. Each `r` is one of its records. */
#ifndef PLA_HEADING_H
#define PLA_HEADING_H

#include "kinds.h"
#include "table.h"

/* The first lines of a file, split by one separator, without those that are surely comments. */
struct pla_sample {
    struct pla_syntax syntax;
    struct pla_cells cells;
    size_t window;    /* where the last record begins in the input */
    size_t row_width; /* of that record, if it is plainly a row; otherwise 0 */
    size_t width;     /* of the table */
    size_t votes, numbers;
    bool has_stray; /* a cell holds another separator */
};

bool pla_is_usual_name(struct pla_span cell);
/* True if it has the table's width, but for empty cells at its end. */
bool pla_fits(const struct pla_sample *sample, size_t r);
size_t pla_count_kind(const struct pla_sample *sample, size_t r, enum pla_cell_kind kind);
bool pla_has_stray_separator(const struct pla_sample *sample, size_t r);
bool pla_is_sparse_row(const struct pla_sample *blanks, size_t r);
bool pla_has_numeric_features(const struct pla_columns *columns, const struct pla_cells *cells,
                              const struct pla_record *record);
/* The width of the last record if that is plainly a row, and otherwise 0. */
size_t pla_width_if_row(struct pla_reader *reader, const struct pla_sample *sample);
/* The end of pla_settle_dialect, once the separator is known. */
size_t pla_take_heading(struct pla_reader *reader, struct pla_sample *sample);

#endif
