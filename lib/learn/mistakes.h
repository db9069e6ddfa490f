/* Finding the next row that a run must update on. Overflow sets the run's state. */
#ifndef PLA_MISTAKES_H
#define PLA_MISTAKES_H

#include "base/rule.h"
#include "learn/run.h"

enum { PLA_ROWS_AT_ONCE = 4 }; /* scored together in the hope that none is a mistake */

/* Checks the listed rows [from, to) by the reference sum, and returns the first mistake or `to`. */
size_t pla_check_exactly(struct pla_run *run, const struct pla_matrix *rows, const uint32_t *list,
                         size_t from, size_t to, struct pla_lead *lead);
/* Returns the place in the run's order of the first mistake in [from, to), or `to`. */
size_t pla_next_mistake(struct pla_run *run, const struct pla_matrix *rows, size_t from, size_t to,
                        struct pla_lead *lead);

#endif
