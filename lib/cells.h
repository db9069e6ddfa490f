/* Cells as text: splitting one line, and taking quotes off and putting them on. */
#ifndef PLA_CELLS_H
#define PLA_CELLS_H

#include "names.h"
#include "split.h"

static inline struct pla_span pla_cell(const struct pla_cells *cells, size_t k)
{
    return (struct pla_span){cells->text + cells->starts[k], cells->ends[k] - cells->starts[k]};
}

/* Splits a copy of one line. */
void pla_split_line(struct pla_cells *cells, struct pla_span line, char separator);
void pla_cells_free(struct pla_cells *cells);
/* The whole record with any comment, less the blanks round it. */
struct pla_span pla_record_text(const struct pla_cells *cells, const struct pla_record *record);
/* How many cells the record has, less empty ones at its end. */
size_t pla_filled(const struct pla_cells *cells, const struct pla_record *record);

/* Appends what a cell that has been split says. */
void pla_put_unquoted(struct pla_text *text, struct pla_span cell);
/* Appends a cell that says this, among any separators. */
void pla_put_quoted(struct pla_text *text, struct pla_span content);
/* Adds what a cell says, or each of a list, with any line break as a space. */
void pla_names_add_cell(struct pla_names *names, struct pla_span cell);
void pla_names_parse(struct pla_names *names, struct pla_span list, char separator);
/* Appends each name after a space. */
void pla_put_names(struct pla_text *text, const struct pla_names *names);
/* These are for messages. */
const char *pla_show_names(char shown[PLA_SHOWN_ROOM], const struct pla_names *names);
#define PLA_SHOW_NAMES(names) pla_show_names((char[PLA_SHOWN_ROOM]){}, names)

#endif
