#include "base/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HUGE_PAGE = 2 << 20, MALLOC_OVERHEAD = 64 };

static void (*no_memory_handler)(void);

void pla_on_no_memory(void (*handler)(void))
{
    no_memory_handler = handler;
}

void pla_no_memory(void)
{
    if (no_memory_handler)
        no_memory_handler();
    abort();
}

void *pla_allocate(size_t count, size_t size)
{
    void *items = calloc(count ? count : 1, size ? size : 1);
    if (!items)
        pla_no_memory();
    return items;
}

void *pla_allocate_aligned(size_t count, size_t size)
{
    if (count > SIZE_MAX / 2 / size)
        pla_no_memory();
    const size_t bytes = (count * size / PLA_ALIGNMENT + 1) * PLA_ALIGNMENT;
    void *items = aligned_alloc(PLA_ALIGNMENT, bytes);
    if (!items)
        pla_no_memory();
    return memset(items, 0, bytes);
}

void *pla_duplicate(const void *items, size_t count, size_t size)
{
    void *copy = pla_allocate(count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

/*
 * Faulting in small pages costs more than parsing the text that fills them. The advice covers
 * malloc's whole mapping, so that realloc can still move it without a copy.
 */
static void ask_for_huge_pages(char *items, size_t bytes)
{
#ifdef MADV_HUGEPAGE
    const size_t before = (uintptr_t)items % (size_t)sysconf(_SC_PAGESIZE);
    (void)madvise(items - before, bytes + before, MADV_HUGEPAGE);
#else
    (void)items;
    (void)bytes;
#endif
}

void *pla_grow(void *items, size_t *room, size_t need, size_t size)
{
    if (need > SIZE_MAX / 4 / size)
        pla_no_memory();
    size_t bytes = PLA_MAX(need, *room + *room / 2 + 8) * size;
    /* Only an array that has filled this much is likely to use all of a huge page. */
    const int huge = *room * size >= HUGE_PAGE;
    if (huge)
        bytes = ((bytes + MALLOC_OVERHEAD) / HUGE_PAGE + 1) * HUGE_PAGE - MALLOC_OVERHEAD;
    items = realloc(items, bytes);
    if (!items)
        pla_no_memory();
    if (huge)
        ask_for_huge_pages(items, bytes);
    *room = bytes / size;
    return items;
}
