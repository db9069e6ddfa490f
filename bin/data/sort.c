#include "data/sort.h"

enum { FEW = 24, MOST_BUCKET_BITS = 11 };

static void sort_by_insertion(struct pla_keyed *items, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        const struct pla_keyed moving = items[i];
        size_t to = i;
        for (; to > 0 && items[to - 1].key > moving.key; to--)
            items[to] = items[to - 1];
        items[to] = moving;
    }
}

/* Spreads the keys' range over about as many buckets as items, until every bucket holds few. */
/* NOLINTNEXTLINE(misc-no-recursion): each level takes at least five bits off the range. */
static void sort_roughly(struct pla_keyed *items, struct pla_keyed *spare, size_t count)
{
    uint64_t least = UINT64_MAX, greatest = 0;
    for (size_t i = 0; i < count; i++) {
        least = items[i].key < least ? items[i].key : least;
        greatest = items[i].key > greatest ? items[i].key : greatest;
    }
    if (least >= greatest)
        return;
    int bits = 64 - __builtin_clzll(count);
    bits = bits < MOST_BUCKET_BITS ? bits : MOST_BUCKET_BITS;
    const int range_bits = 64 - __builtin_clzll(greatest - least);
    const int shift = range_bits > bits ? range_bits - bits : 0;
    const size_t buckets = ((greatest - least) >> shift) + 1;

    uint32_t next[(1 << MOST_BUCKET_BITS) + 1];
    memset(next, 0, (buckets + 1) * sizeof *next);
    for (size_t i = 0; i < count; i++)
        next[((items[i].key - least) >> shift) + 1]++;
    for (size_t b = 1; b < buckets; b++)
        next[b] += next[b - 1];
    for (size_t i = 0; i < count; i++)
        spare[next[(items[i].key - least) >> shift]++] = items[i];
    memcpy(items, spare, count * sizeof *items);
    for (size_t b = 0, from = 0; b < buckets; from = next[b++])
        if (next[b] - from > FEW)
            sort_roughly(items + from, spare, next[b] - from);
}

void pla_sort(struct pla_keyed *items, struct pla_keyed *spare, size_t count)
{
    if (count > FEW)
        sort_roughly(items, spare, count);
    sort_by_insertion(items, count);
}
