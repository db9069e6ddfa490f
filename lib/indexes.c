#include "indexes.h"

#include "allocate.h"
#include "sort.h"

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
        indexes->slots = pla_allocate((size_t)1 << indexes->bits, sizeof *indexes->slots);
        for (size_t column = 0; column < indexes->count; column++)
            place(indexes, column);
    }
    PLA_RESERVE(indexes->of_column, indexes->room, indexes->count + 1);
    indexes->of_column[indexes->count] = index;
    place(indexes, indexes->count);
    return (uint32_t)indexes->count++;
}

uint32_t *pla_indexes_in_order(const struct pla_indexes *indexes)
{
    const size_t count = indexes->count;
    struct pla_keyed *const columns = pla_allocate(2 * count, sizeof *columns);
    for (uint32_t j = 0; j < count; j++)
        columns[j] = (struct pla_keyed){indexes->of_column[j], j};
    pla_sort(columns, columns + count, count);
    uint32_t *const order = pla_allocate(count, sizeof *order);
    for (size_t k = 0; k < count; k++)
        order[k] = columns[k].item;
    free(columns);
    return order;
}
