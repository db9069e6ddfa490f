/* The search by simulated annealing, for any rows. */
#ifndef PLA_ANNEAL_H
#define PLA_ANNEAL_H

#include "refine/search.h"

void pla_anneal(struct pla_search *search);

#endif
