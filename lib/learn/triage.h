/*
 * Most of the pocket's candidates have many more errors than the best. Triage shows that in
 * single precision, by counting only the rows that they are sure to get wrong.
 */
#ifndef PLA_TRIAGE_H
#define PLA_TRIAGE_H

#include "kernel/kernel.h"

struct pla_triage {
    float *rows; /* y * x at length 1 */
    size_t count, width;
};

/* Takes as many of the listed rows as memory should be spent on. They are dense, of two classes. */
void pla_triage_fill(struct pla_triage *triage, const struct pla_matrix *rows,
                     const uint32_t *list);

/*
 * Of at most PLA_TRIAGE_LINES lines, sets to infinity the total of each that is proved to make more
 * errors than the bound. Returns how many rows it looked at.
 */
size_t pla_triage_dismiss(const struct pla_triage *triage, const struct pla_bank *bank,
                          double bound, double *totals);

#endif
