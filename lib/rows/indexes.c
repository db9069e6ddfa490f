#include "rows/indexes.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/sort.h"

static void place(struct pla_indexes *indexes, size_t column)
{
    const uint32_t index = indexes->of_column[column];
    *pla_slot_for(indexes, index) = (struct pla_slot){index, (uint32_t)column + 1};
}

uint32_t pla_indexes_add(struct pla_indexes *indexes, uint32_t index)
{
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

size_t pla_to_columns(const struct pla_indexes *indexes, uint32_t *list, size_t count)
{
    const struct pla_indexes table = *indexes; /* which writing the list cannot change */
    size_t k = 0;
    for (uint32_t column; k < count && (column = pla_column_of(&table, list[k])) != PLA_NO_COLUMN;
         k++)
        list[k] = column;
    return k;
}

uint32_t *pla_indexes_in_order(const struct pla_indexes *indexes)
{
    const size_t count = indexes->count;
    struct pla_keyed *keyed = pla_allocate(2 * count, sizeof *keyed);
    for (size_t column = 0; column < count; column++)
        keyed[column] = (struct pla_keyed){indexes->of_column[column], (uint32_t)column};
    pla_sort(keyed, keyed + count, count);
    uint32_t *columns = pla_allocate(count, sizeof *columns);
    for (size_t k = 0; k < count; k++)
        columns[k] = keyed[k].item;
    free(keyed);
    return columns;
}

void pla_indexes_free(struct pla_indexes *indexes)
{
    free(indexes->of_column);
    free(indexes->slots);
    *indexes = (struct pla_indexes){0};
}
