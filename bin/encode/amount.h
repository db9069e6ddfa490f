/* Numbers with a currency or a unit, such as $1,200, ($2), Rs450, 8.9% and 7 kg. */
#ifndef PLA_AMOUNT_H
#define PLA_AMOUNT_H

#include "kinds.h"

struct pla_amount {
    struct pla_span unit;   /* empty in "(2)" */
    struct pla_span digits; /* the number as it is written */
    struct pla_number number;
    bool is_negative;
    bool has_symbol; /* any unit is a currency or %, and so cannot be a slip or part of a code */
};

/* Returns false if the cell is not an amount. */
bool pla_read_amount(struct pla_span cell, struct pla_amount *amount);
bool pla_same_unit(struct pla_span a, struct pla_span b);
/* Its value in a column with this unit and decimal mark, or NaN for another unit or no digits. */
double pla_amount_in(const struct pla_amount *amount, struct pla_span unit, char mark);

#endif
