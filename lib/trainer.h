/* The trainer's upkeep. A lack of memory sets its state, since pla.h must not exit. */
#ifndef PLA_TRAINER_H
#define PLA_TRAINER_H

#include "perceptron.h"

/* Starts from zero weights for the examples' columns. */
void pla_trainer_open(struct pla_trainer *trainer, const struct pla_parameters *parameters,
                      size_t classes, struct pla_examples examples);
/* Adds zero weights for the columns that a stream of sparse rows has gained. */
void pla_trainer_widen(struct pla_trainer *trainer);
void pla_trainer_close(struct pla_trainer *trainer);

#endif
