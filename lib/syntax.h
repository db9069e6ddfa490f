/* What separates and quotes the cells of a line. */
#ifndef PLA_SYNTAX_H
#define PLA_SYNTAX_H

#include "text.h"

#define PLA_SEPARATORS ",;\t |"
/* As separators: any run of spaces and tabs, and those together with the colons of sparse rows. */
#define PLA_BLANKS ' '
#define PLA_PAIRS ':'

struct pla_syntax {
    char separator;
    bool spans;       /* a cell in double quotes may span lines */
    char comment;     /* '#', or '%' if that too begins a comment after a row; '\0' for neither */
    size_t tab_cells; /* if no cell spans lines, one with fewer cells is split at blanks instead */
    bool plain_apostrophes; /* single quotes cannot hold a separator */
    bool more_to_come;      /* a quote that is still open at the end of the text may close later */
};

/* The quote round a cell that has been split, or '\0'. */
static inline char pla_quote_of(struct pla_span cell)
{
    return (char)(cell.bytes[-1] == '"' || cell.bytes[-1] == '\'' ? cell.bytes[-1] : '\0');
}

static inline struct pla_span pla_with_quotes(struct pla_span cell)
{
    const bool quoted = pla_quote_of(cell);
    return (struct pla_span){cell.bytes - quoted, cell.size + 2 * (size_t)quoted};
}

#endif
