#include "allocate.h"

#include <sys/mman.h>
#include <unistd.h>

#include "messages.h"

enum { HUGE_PAGE = 2 << 20, MALLOC_OVERHEAD = 64 };

static void *checked(void *items)
{
    if (!items)
        pla_die("out of memory");
    return items;
}

void *pla_allocate(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size ? size : 1));
}

void *pla_allocate_aligned(size_t count, size_t size)
{
    const size_t bytes = (count * size / PLA_ALIGNMENT + 1) * PLA_ALIGNMENT;
    return memset(
        checked(count > SIZE_MAX / 2 / size ? nullptr : aligned_alloc(PLA_ALIGNMENT, bytes)), 0,
        bytes);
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
static void ask_for_huge_pages([[maybe_unused]] char *items, [[maybe_unused]] size_t bytes)
{
#ifdef MADV_HUGEPAGE
    const size_t before = (uintptr_t)items % (size_t)sysconf(_SC_PAGESIZE);
    (void)madvise(items - before, bytes + before, MADV_HUGEPAGE);
#endif
}

void *pla_grow(void *items, size_t *room, size_t need, size_t size)
{
    size_t bytes = PLA_MAX(need, *room + *room / 2 + 8) * size;
    /* Only an array that has filled this much is likely to use all of a huge page. */
    const int huge = *room * size >= HUGE_PAGE;
    if (huge)
        bytes = ((bytes + MALLOC_OVERHEAD) / HUGE_PAGE + 1) * HUGE_PAGE - MALLOC_OVERHEAD;
    items = checked(need > SIZE_MAX / 4 / size ? nullptr : realloc(items, bytes));
    if (huge)
        ask_for_huge_pages(items, bytes);
    *room = bytes / size;
    return items;
}
