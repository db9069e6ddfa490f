/* Lines that are not rows: comments, what they state, and the line that a failed stage writes. */
#ifndef PLA_COMMENTS_H
#define PLA_COMMENTS_H

#include "input.h"
#include "names.h"

/* True if the line begins with "#", "%" or "@", which mark comments. */
bool pla_begins_as_comment(struct pla_span line);
/* The same, or it is empty, or only separators, or a ruling of dashes. */
bool pla_is_comment(struct pla_span line);
/* True if the line says that an earlier stage failed. */
bool pla_is_failure(struct pla_span line);
[[noreturn]] void pla_die_of_failure(const struct pla_input *input, uint64_t number,
                                     struct pla_span line);
/* If the line is "# key: value", gives the value. */
bool pla_comment_value(struct pla_span line, const char *key, struct pla_span *value);

/*
 * Replaces the names and the history with those of a "# columns:" line. Returns true if it says
 * that the rows have no label.
 */
bool pla_parse_columns(struct pla_span list, struct pla_names *names, char **history);
/* A "# columns:" line. The label's name and the history may be null. */
void pla_put_columns(struct pla_text *text, const struct pla_names *names, const char *label,
                     const char *history, bool unlabelled);

#endif
