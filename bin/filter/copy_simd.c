/* Copying a number's text is several times quicker than printing its value. */
#include "cells.h"
#include "filter/filter.h"
#include "vector.h"

/* Copies text and adds a space. Tabs and `separator` become spaces, and then commas points. */
INLINE void translate(struct pla_text *to, struct pla_span from, uint8_t separator)
{
    char *const out = pla_text_room(to, from.size + sizeof(bytes));
    for (size_t at = 0; at < from.size; at += sizeof(bytes)) {
        bytes some = load_bytes(from.bytes + at);
        some ^= (bytes)((some == separator) | (some == '\t')) & (some ^ ' ');
        some ^= (bytes)(some == ',') & (',' ^ '.');
        memcpy(out + at, &some, sizeof some);
    }
    out[from.size] = ' ';
    to->size += from.size + 1;
}

void NAMED(pla_copy_numbers)(struct pla_block *block, const struct pla_record *row, size_t first,
                             size_t last)
{
    const struct pla_cells *const cells = &block->cells;
    if (row->plain) {
        const char separator = (char)(first == last ? ' ' : cells->text[cells->ends[first]]);
        translate(&block->output,
                  (struct pla_span){cells->text + cells->starts[first],
                                    cells->ends[last] - cells->starts[first]},
                  separator == PLA_PAIRS ? ' ' : (uint8_t)separator);
        return;
    }
    for (size_t k = first; k <= last; k++) {
        const struct pla_span cell = pla_cell(cells, k);
        double value;
        const char mark = pla_holds(cell, ',') ? ',' : '.';
        /* The mark in 1,234 may have been found to group thousands. */
        if (!row->has_odd_number ||
            (pla_parse_number(cell, mark, &value) &&
             (mark == block->mark || !pla_holds(cell, mark) || value == block->numbers[k])))
            translate(&block->output, cell, ' ');
        else
            (void)pla_put_values(&block->output, (struct pla_row){&block->numbers[k], NULL, 1});
    }
}
