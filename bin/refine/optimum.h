/* The exact search, for few features. */
#ifndef PLA_OPTIMUM_H
#define PLA_OPTIMUM_H

#include "refine/search.h"

/* Tries every line, given a bias and at most two features. True if it has found the best. */
bool pla_try_every_line(struct pla_search *search);

#endif
