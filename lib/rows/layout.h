/* What comes before a file's first row, and what that row shows: separator, width and names. */
#ifndef PLA_LAYOUT_H
#define PLA_LAYOUT_H

#include "rows/cells.h"
#include "rows/columns.h"

enum pla_header_choice { PLA_HEADER_AUTO, PLA_HEADER_YES, PLA_HEADER_NO };

enum { PLA_MOST_TITLES = 100 };

#define PLA_FIRST_ROW_ADVICE                                                                       \
    "correct it, make its column the label with -l or leave it out with -x, or say --header yes "  \
    "if this line names the columns"

struct pla_layout {
    bool has_rows, sparse;
    bool labelled;            /* an earlier stage was told that the rows have labels */
    bool told_of_header;      /* by --header yes, so it need not look like one */
    bool row_like_title;      /* some title would pass for a row if it came again */
    uint64_t doubtful_header; /* its line, if it may be a broken row; or 0 */
    char separator;
    uint64_t first_line;
    size_t cells;            /* in a dense row */
    uint8_t *roles;          /* of each, taking the rows to be labelled */
    struct pla_names header; /* a name for each, or none */
    struct pla_names titles; /* the lines of words before the first row, header included */
    uint64_t title_lines[PLA_MOST_TITLES];
};

/* Passes titles and the header, and stops before the first row or at the end. */
bool pla_find_layout(struct pla_layout *layout, struct pla_input *input,
                     const struct pla_selection *selection, enum pla_header_choice choice,
                     struct pla_fault *fault);
/* Refuses a line that is skipped as a comment but may be a row, such as one whose id is "#f00". */
bool pla_check_comment(const struct pla_layout *layout, struct pla_span line, const char *file,
                       uint64_t number, struct pla_fault *fault);
/* Titles come again where files were joined. */
bool pla_repeats_title(const struct pla_layout *layout, struct pla_span line);
/* Refuses such a line if it may be a row. */
bool pla_check_repeat(const struct pla_layout *layout, struct pla_span line, const char *file,
                      uint64_t number, struct pla_fault *fault);
void pla_layout_free(struct pla_layout *layout);

#endif
