/* Allocation that does not return on failure. Code behind pla.h must use malloc instead. */
#ifndef PLA_MEMORY_H
#define PLA_MEMORY_H

#include <stddef.h>

enum { PLA_ALIGNMENT = 64 };

#define PLA_COUNT(array) (sizeof(array) / sizeof *(array))
#define PLA_MIN(a, b) ((a) < (b) ? (a) : (b))
#define PLA_MAX(a, b) ((a) > (b) ? (a) : (b))

/* Names the function that reports a lack of memory and exits. Without one the program aborts. */
void pla_on_no_memory(void (*handler)(void));
_Noreturn void pla_no_memory(void);

/* Returns count zeroed items. Those that vector kernels will load should be aligned. */
void *pla_allocate(size_t count, size_t size);
void *pla_allocate_aligned(size_t count, size_t size);
void *pla_duplicate(const void *items, size_t count, size_t size);

/* Returns the array with room for at least `need` items, and updates *room. */
void *pla_grow(void *items, size_t *room, size_t need, size_t size);

#define PLA_RESERVE(items, room, need)                                                             \
    ((need) > (room) ? (void)((items) = pla_grow(items, &(room), need, sizeof *(items))) : (void)0)

#endif
