/* Sorting. */
#ifndef PLA_SORT_H
#define PLA_SORT_H

#include "macros.h"

struct pla_keyed {
    uint64_t key;
    uint32_t item;
};

/* Keys that sort as the doubles do. */
static inline uint64_t pla_key_of(double value)
{
    uint64_t bits;
    value += 0; /* -0 and 0 are one key */
    memcpy(&bits, &value, sizeof bits);
    return bits ^ (-(bits >> 63) | UINT64_C(1) << 63);
}

static inline double pla_value_of(uint64_t key)
{
    double value;
    key ^= ((key >> 63) - 1) | UINT64_C(1) << 63;
    memcpy(&value, &key, sizeof value);
    return value;
}

/* A stable radix sort, several times quicker than qsort. `spare` has room for as many items. */
void pla_sort(struct pla_keyed *items, struct pla_keyed *spare, size_t count);

/* For qsort, on a list of rows or of sparse indexes. */
static inline int pla_by_index(const void *a, const void *b)
{
    const uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

#endif
