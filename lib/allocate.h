/* These exit if memory runs out, so the code behind pla.h uses malloc instead. */
#ifndef PLA_ALLOCATE_H
#define PLA_ALLOCATE_H

#include "macros.h"

enum { PLA_ALIGNMENT = 64 };

/* Returns `count` zeroed items. Those that vector kernels will load should be aligned. */
void *pla_allocate(size_t count, size_t size);
void *pla_allocate_aligned(size_t count, size_t size);
void *pla_duplicate(const void *items, size_t count, size_t size);
/* Returns the array with room for at least `need` items, and updates *room. */
void *pla_grow(void *items, size_t *room, size_t need, size_t size);

#define PLA_RESERVE(items, room, need)                                                             \
    ((need) > (room) ? (void)((items) = pla_grow(items, &(room), need, sizeof *(items))) : (void)0)

#endif
