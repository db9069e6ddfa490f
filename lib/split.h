/* Lines become records of cells. split_simd.c does that. */
#ifndef PLA_SPLIT_H
#define PLA_SPLIT_H

#include "cpu.h"
#include "syntax.h"

/* A line, or several that a quoted cell joins. Offsets count from the start of the text. */
struct pla_record {
    uint32_t start, comment, end; /* with no comment, the last two are both at the newline */
    uint32_t first, count;        /* its cells */
    uint32_t line;                /* counted from 0 */
    bool plain;                   /* its cells lie one byte apart, and need no respelling */
    bool open_quote;
    bool numeric_label, has_odd_number; /* the latter: a feature needed the fallback */
};

/* A cell leaves out the blanks and quotes round it. Doubled quotes stay doubled. */
struct pla_cells {
    const char *text;
    uint32_t *starts, *ends;
    struct pla_record *records;
    size_t count, record_count, lines;
    size_t room, records_room;
    struct pla_text copy;
};

enum { PLA_SPARE_CELLS = 96 }; /* that kernels may use past the end of each array */

/* Returns the size of the records that were split, which is all unless more is to come. */
typedef size_t pla_split_kernel(struct pla_cells *cells, struct pla_span lines, struct pla_syntax);
PLA_DECLARE_KERNEL(pla_split_kernel, pla_split);

/* Returns how many bytes come before the first that input.c may have to rewrite. */
typedef size_t pla_skip_kernel(struct pla_span text);
PLA_DECLARE_KERNEL(pla_skip_kernel, pla_skip_plain);

#endif
