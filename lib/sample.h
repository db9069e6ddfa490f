/* What single lines show, in a sample of a file. Each `r` is one of its records. */
#ifndef PLA_SAMPLE_H
#define PLA_SAMPLE_H

#include "cells.h"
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

/* A tool that knows what table to expect tells its header and its rows by their cells. */
struct pla_expected_table {
    bool (*is_header)(const struct pla_sample *sample, size_t r);
    size_t (*width_if_row)(const struct pla_sample *sample, enum pla_header_choice header);
};

static inline const struct pla_record *pla_record_at(const struct pla_sample *sample, size_t r)
{
    return &sample->cells.records[r];
}

static inline struct pla_span pla_cell_at(const struct pla_sample *sample, size_t r, size_t k)
{
    return pla_cell(&sample->cells, pla_record_at(sample, r)->first + k);
}

static inline struct pla_span pla_line_at(const struct pla_sample *sample, size_t r)
{
    return pla_record_text(&sample->cells, pla_record_at(sample, r));
}

static inline size_t pla_filled_at(const struct pla_sample *sample, size_t r)
{
    return pla_filled(&sample->cells, pla_record_at(sample, r));
}

bool pla_is_usual_name(struct pla_span cell);
/* True if it has the table's width, but for empty cells at its end. */
bool pla_fits(const struct pla_sample *sample, size_t r);
size_t pla_count_kind(const struct pla_sample *sample, size_t r, enum pla_cell_kind kind);
bool pla_has_stray_separator(const struct pla_sample *sample, size_t r);
bool pla_is_sparse_row(const struct pla_sample *blanks, size_t r);
/* The record as names. One that is a name short leaves out that of the row names, as R does. */
void pla_read_names(struct pla_names *names, const struct pla_sample *sample, size_t r,
                    size_t width);
/* True if the cells from `from` count 0, 1, 2 ..., as pandas names columns. A word may end them. */
bool pla_counts_from_zero(const struct pla_sample *sample, size_t r, size_t from);
bool pla_has_numeric_features(const struct pla_columns *columns, const struct pla_cells *cells,
                              const struct pla_record *record);
/* The width of the last record if that is plainly a row, and otherwise 0. */
size_t pla_width_if_row(struct pla_reader *reader, const struct pla_sample *sample);

#endif
