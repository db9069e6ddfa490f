/* What a cell holds: a number, a gap or a word. */
#ifndef PLA_KINDS_H
#define PLA_KINDS_H

#include "text.h"

enum pla_cell_kind {
    PLA_EMPTY,
    PLA_NUMBER,
    PLA_MISSING,    /* a gap that is spelled out, or an infinity */
    PLA_NUMBERLIKE, /* begins as a number does: a typo, a date */
    PLA_WORD,
};

struct pla_number {
    double value;   /* may be infinite */
    char mark;      /* the decimal mark that it shows or implies, or '\0' */
    bool ambiguous; /* that mark may be grouping thousands instead, as in 1,234 */
    bool grouped;   /* the other mark surely groups them, as in 1,234.5 */
};

size_t pla_count_digits(struct pla_span text); /* at its start */
/* Reads a plain number with either decimal mark. */
bool pla_cell_number(struct pla_span cell, double *value);
/* The exact fallback for features. It also reads grouped thousands, and true and false. */
bool pla_read_number(struct pla_span cell, struct pla_number *number);
enum pla_cell_kind pla_kind_of(struct pla_span cell);
/* True if the text begins with digits and a colon, or "qid:". */
bool pla_is_pair(struct pla_span text);
/* True if a cell that is not in quotes seems to have run on into another cell or a comment. */
bool pla_runs_on(struct pla_span label, char separator);

/* The one definition of a gap: an empty cell, ?, NA, N/A, NaN, null, \N or an error like #REF!. */
bool pla_is_gap(struct pla_span cell);
bool pla_has_digit(struct pla_span text);
/* Any byte beyond ASCII counts as a letter, but for UTF-8's punctuation and signs. */
bool pla_has_letter(struct pla_span text);
/* True if it holds a tab, a comma, a semicolon or a bar. */
bool pla_holds_separator(struct pla_span text);
/* What an ambiguous number is worth if its mark groups thousands. */
double pla_as_grouped(struct pla_span cell);

/* True if the text begins with a spreadsheet's error, such as #N/A, which is not a comment. */
bool pla_is_sheet_error(struct pla_span text);

#endif
