/* The indexes of sparse rows, numbered as columns. */
#ifndef PLA_INDEXES_H
#define PLA_INDEXES_H

#include "macros.h"

enum { PLA_GREATEST_INDEX = 1 << 26 };
constexpr uint32_t PLA_NO_COLUMN = UINT32_MAX;

struct pla_slot {
    uint32_t index, column_after; /* the column plus one; 0 in a free slot */
};

/*
 * A hash table that numbers sparse indexes as columns in the order of their first use, so that a
 * row with index 60,000,000 costs no more than one with index 6.
 */
struct pla_indexes {
    uint32_t *of_column;
    size_t count, room;
    struct pla_slot *slots;
    unsigned bits;
};

/* An index below the table's size has a slot of its own; the high bits of others scatter them. */
static inline struct pla_slot *pla_slot_for(const struct pla_indexes *indexes, uint32_t index)
{
    const uint32_t mask = (UINT32_C(1) << indexes->bits) - 1, scatter = UINT32_C(0x9e3779b1);
    uint32_t at = index + ((index >> indexes->bits) * scatter >> (32 - indexes->bits));
    while (indexes->slots[at & mask].index != index && indexes->slots[at & mask].column_after)
        at += (index * scatter >> (32 - indexes->bits)) | 1;
    return &indexes->slots[at & mask];
}

static inline uint32_t pla_column_of(const struct pla_indexes *indexes, uint32_t index)
{
    return indexes->count ? pla_slot_for(indexes, index)->column_after - 1 : PLA_NO_COLUMN;
}

/* Returns the index's column, which is the next one if it is new. */
uint32_t pla_indexes_add(struct pla_indexes *indexes, uint32_t index);
/* The columns by rising index. The caller frees them. */
uint32_t *pla_indexes_in_order(const struct pla_indexes *indexes);

#endif
