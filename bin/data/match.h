/* Rows must be like those that the model learned from. Each check names the likely slip. */
#ifndef PLA_MATCH_H
#define PLA_MATCH_H

#include "table.h"

/* For `begin`. Rows as wide as the model have no label, where that is allowed. */
void pla_match_columns(struct pla_reader *reader, const struct pla_schema *model,
                       bool may_lack_labels);
/* For `named`. */
void pla_check_names(const struct pla_reader *reader, const struct pla_schema *model);
void pla_check_bias(struct pla_block *block, const struct pla_schema *model);

/* plaphi puts this in the history of sparse rows, whose monomials come in another order. */
#define PLA_SPARSE_ORDER "(in sparse order)"

/* Turns a block's sparse indexes into columns. Those that are new are added, or else dropped. */
void pla_number_columns(struct pla_block *block, struct pla_indexes *indexes, bool adds);

#endif
