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
            (void)pla_put_values(&block->output, (struct pla_row){&block->numbers[k], nullptr, 1});
    }
}

/* The bits of the bytes that follow these. The last passes to the next 64 bytes in *carry. */
INLINE uint64_t after(uint64_t bits, uint64_t *carry)
{
    const uint64_t moved = bits << 1 | *carry;
    *carry = bits >> 63;
    return moved;
}

/*
 * A plain number is spelled like -12, 0.5 or 1.25e-07. Each kind of byte may follow only certain
 * others, which is checked for 64 bytes at once. Under 128 digits, with two in the exponent, cannot
 * overflow.
 */
size_t NAMED(pla_copy_plain_numbers)(struct pla_text *to, struct pla_span from, char separator,
                                     bool has_points)
{
    char *const out = pla_text_room(to, from.size + 64);
    uint64_t carries[6] = {1}, in_fraction = 0, bad = 0;
    size_t count = 0;
    for (size_t at = 0; at <= from.size; at += 64) {
        const char *const text = from.bytes + at;
        FIND_BYTES(digits, text, (signed_bytes)(some + (127 - '9')) > 127 - 10);
        FIND_BYTES(gaps, text, (some == (uint8_t)separator) | (some == '\n'));
        FIND_BYTES(points, text, some == '.');
        FIND_BYTES(minuses, text, some == '-');
        const uint64_t inside =
            from.size - at < 63 ? (UINT64_C(2) << (from.size - at)) - 1 : UINT64_MAX;
        const uint64_t after_gap = after(gaps, &carries[0]),
                       after_digit = after(digits, &carries[1]);
        /* Adding one at the start of a fraction carries to the first byte past its digits. */
        const uint64_t past_fraction = (digits + (points << 1) + in_fraction) & ~digits;
        in_fraction = (points | (digits & ~(digits + (points << 1) + in_fraction))) >> 63;
        uint64_t wrong =
            ((gaps | points) & ~after_digit) | (points & (has_points ? past_fraction : UINT64_MAX));
        uint64_t others = ~(digits | gaps | points | (minuses & after_gap)) & inside;
        if (others | carries[2] | carries[3] | carries[4] | carries[5]) {
            FIND_BYTES(letters, text, (some | 0x20) == 'e');
            FIND_BYTES(pluses, text, some == '+');
            const uint64_t signs = after(letters &= after_digit, &carries[2]);
            const uint64_t tens = after(signs, &carries[3]), units = after(tens, &carries[4]);
            wrong |= (signs & ~(minuses | pluses)) | ((tens | units) & ~digits) |
                     (after(units, &carries[5]) & ~gaps) | (others & ~(letters | signs));
        }
        bad |= (wrong & inside) | !gaps;
        count += (size_t)__builtin_popcountll(gaps & inside);
        UNROLLED
        for (size_t i = 0; i < 64; i += sizeof(bytes)) {
            bytes some = load_bytes(text + i);
            some ^= (bytes)(some == (uint8_t)separator) & (some ^ ' ');
            memcpy(out + at + i, &some, sizeof some);
        }
    }
    to->size += from.size + 1;
    return bad ? 0 : count;
}
