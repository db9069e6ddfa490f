/* The careful reading of one line: quotes, comments, and what kind of thing each cell is. */
#ifndef PLA_CELLS_H
#define PLA_CELLS_H

#include "rows/input.h"

/* As a separator: any run of spaces and tabs. */
#define PLA_BLANKS ' '

/* Cells lose the blanks around them, but keep their quotes. */
struct pla_cells {
    const char *text;
    uint32_t *starts, *ends;
    size_t count, room;
    size_t filled; /* the count, less empty cells at the end */
    bool open_quote;
};

enum pla_cell_kind {
    PLA_EMPTY,
    PLA_NUMBER,
    PLA_MISSING,    /* NaN, inf, ?, NA, #N/A and the like */
    PLA_NUMBERLIKE, /* begins as a number does: a typo, a date */
    PLA_WORD,
};

/* Drops byte-order marks, and makes no-break spaces and Unicode minus signs plain, in place. */
struct pla_span pla_tidy(struct pla_line line);

/* Is the line empty, a comment, or only separators? */
bool pla_is_skipped(struct pla_span line);
/* If the line is "# key: value", gives the value. */
bool pla_comment_value(struct pla_span line, const char *key, struct pla_span *value);

/* The size of what comes before the line's first "#" if that begins a comment, or else 0. */
size_t pla_size_before_comment(struct pla_line line, char separator);

void pla_split(struct pla_cells *cells, struct pla_span line, char separator);
/* Splits at blanks, and then each index:value at its colon. */
void pla_split_pairs(struct pla_cells *cells, struct pla_span line);
void pla_cells_free(struct pla_cells *cells);

static inline struct pla_span pla_cell(const struct pla_cells *cells, size_t k)
{
    return (struct pla_span){cells->text + cells->starts[k], cells->ends[k] - cells->starts[k]};
}

/* Would pla_split have found this same cell, which the kernels cut? */
bool pla_is_plain(struct pla_span cell);
bool pla_is_quoted(struct pla_span cell);
/* Does it begin as index:value or qid:value does? */
bool pla_is_pair(struct pla_span cell);

/* The cell without its quotes and blanks; doubled quotes stay doubled. */
struct pla_span pla_bare(struct pla_span cell);
/* Appends what the cell says. */
void pla_put_unquoted(struct pla_text *text, struct pla_span cell);
/* Appends a cell that says this, among any separators. */
void pla_put_quoted(struct pla_text *text, struct pla_span content);

/* Reads a number, quoted or not, with either decimal mark. It may be infinite. */
bool pla_cell_number(struct pla_span cell, double *value);
enum pla_cell_kind pla_kind_of(struct pla_span cell);
/* Says why the cell is not a usable number, and returns false. */
bool pla_fail_number(struct pla_fault *fault, const char *file, uint64_t line, size_t column,
                     struct pla_span cell, const char *advice);

#endif
