/*
 * The insides of pla_find_layout. Lines are held as titles until one reads as a row. That row fixes
 * the separator and the width, and only then are the held lines judged, so that a broken first row
 * is never lost as a title.
 */
#ifndef PLA_FINDER_H
#define PLA_FINDER_H

#include "rows/layout.h"

#define PLA_NO_TITLE SIZE_MAX

struct pla_finder {
    struct pla_layout *layout;
    struct pla_input *input;
    const struct pla_selection *selection;
    enum pla_header_choice choice;
    struct pla_fault *fault;
    struct pla_text line;       /* the one being tried as the first row */
    struct pla_cells row, held; /* its cells, and a title's or a later line's */
    struct pla_names commented; /* from "# columns:" */
    struct pla_names comments;  /* the first few */
    uint64_t comment_lines[PLA_MOST_TITLES];
    size_t header; /* which title is as wide as the row */
    size_t label;  /* which cell is the label */
};

struct pla_census {
    size_t numbers, years, words;
};

/* separator.c */
bool pla_is_year(struct pla_span cell);
/* Counts the feature cells, or all of them if there are no roles. */
struct pla_census pla_census_of(const struct pla_cells *cells, const uint8_t *roles);
/* The first feature cell that is not a number, or the width. */
size_t pla_first_non_number(const struct pla_layout *layout, const struct pla_cells *cells);
/* Into finder->held. */
void pla_split_title(struct pla_finder *finder, size_t title);
/* Lays the file out by this separator. Fails if -l or -x then names no column. */
bool pla_adopt(struct pla_finder *finder, char separator);
/* Adopts a separator that makes the line a row, if there is one. */
bool pla_find_separator(struct pla_finder *finder);
/* For a line that is no row: the separator that makes the most sense of it. */
char pla_guess_separator(struct pla_finder *finder, struct pla_span line,
                         struct pla_census *census);

/* titles.c */
/* Do the cells from `first` count 0, 1, 2 ..., as pandas names columns? A word may end them. */
bool pla_counts_from_zero(const struct pla_cells *cells, size_t first);
bool pla_judge_comments(struct pla_finder *finder);
bool pla_judge_titles(struct pla_finder *finder);
/* No row came. A lone header is an empty table; anything else was meant as rows. */
bool pla_judge_rowless(struct pla_finder *finder);

#endif
