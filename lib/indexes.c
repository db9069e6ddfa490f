#include "indexes.h"

#include "allocate.h"

static void place(struct pla_indexes *indexes, size_t column)
{
    const uint32_t index = indexes->of_column[column];
    *pla_slot_for(indexes, index) = (struct pla_slot){index, (uint32_t)column + 1};
}

uint32_t pla_indexes_add(struct pla_indexes *indexes, uint32_t index)
{
    const uint32_t known = pla_column_of(indexes, index);
    if (known != PLA_NO_COLUMN)
        return known;
    if (2 * indexes->count + 2 > (size_t)1 << indexes->bits) {
        indexes->bits = indexes->bits ? indexes->bits + 1 : 6;
        free(indexes->slots);
        /* Memory from calloc would fault twice: when a slot is read, and when it is written. */
        indexes->slots = pla_allocate_aligned((size_t)1 << indexes->bits, sizeof *indexes->slots);
        for (size_t column = 0; column < indexes->count; column++)
            place(indexes, column);
    }
    PLA_RESERVE(indexes->of_column, indexes->room, indexes->count + 1);
    indexes->of_column[indexes->count] = index;
    place(indexes, indexes->count);
    return (uint32_t)indexes->count++;
}

/*
 * A radix sort, lowest digit first. qsort would be half the cost of writing a wide model, and
 * sorting the columns by key would take four times the memory.
 */
static void sort(uint32_t *indexes, size_t count)
{
    enum { BITS = 9, BASE = 1 << BITS };
    for (int shift = 0; count > 1 && PLA_GREATEST_INDEX >> shift; shift += BITS) {
        uint32_t *const before = pla_duplicate(indexes, count, sizeof *before), next[BASE + 1] = {};
        for (size_t k = 0; k < count; k++)
            next[(before[k] >> shift) % BASE + 1]++;
        for (size_t digit = 1; digit < BASE; digit++)
            next[digit] += next[digit - 1];
        for (size_t k = 0; k < count; k++)
            indexes[next[(before[k] >> shift) % BASE]++] = before[k];
        free(before);
    }
}

uint32_t *pla_indexes_in_order(const struct pla_indexes *indexes)
{
    uint32_t *const order = pla_duplicate(indexes->of_column, indexes->count, sizeof *order);
    sort(order, indexes->count);
    for (size_t k = 0; k < indexes->count; k++)
        order[k] = pla_column_of(indexes, order[k]);
    return order;
}
