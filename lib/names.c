#include "names.h"

#include <strings.h>

void pla_names_add(struct pla_names *names, struct pla_span name)
{
    PLA_RESERVE(names->items, names->room, names->count + 1);
    names->items[names->count++] = pla_string_of(name);
}

void pla_names_copy(struct pla_names *to, const struct pla_names *from)
{
    for (size_t k = 0; k < from->count; k++)
        pla_names_add(to, pla_span_of(from->items[k]));
}

size_t pla_names_find(const struct pla_names *names, const char *name, size_t from)
{
    for (size_t k = from; k < names->count; k++)
        if (strcmp(names->items[k], name) == 0)
            return k;
    return PLA_NONE;
}

bool pla_names_equal(const struct pla_names *a, const struct pla_names *b)
{
    bool equal = a->count == b->count;
    for (size_t k = 0; equal && k < a->count; k++)
        equal = strcmp(a->items[k], b->items[k]) == 0;
    return equal;
}

size_t pla_names_differ(const struct pla_names *a, const struct pla_names *b)
{
    for (size_t k = 0; k < a->count && k < b->count; k++)
        if (strcasecmp(a->items[k], b->items[k]) != 0)
            return k;
    return PLA_NONE;
}

void pla_names_free(struct pla_names *names)
{
    for (size_t k = 0; k < names->count; k++)
        free(names->items[k]);
    free(names->items);
    *names = (struct pla_names){};
}

static int by_name(const void *left, const void *right)
{
    char **const a = *(char **const *)left, **const b = *(char **const *)right;
    const int order = strcasecmp(*a, *b);
    return order ? order : (a > b) - (a < b);
}

struct pla_name_index pla_index_names(const struct pla_names *names)
{
    char ***const sorted = pla_allocate(names->count, sizeof *sorted);
    for (size_t k = 0; k < names->count; k++)
        sorted[k] = &names->items[k];
    qsort(sorted, names->count, sizeof *sorted, by_name);
    return (struct pla_name_index){names, sorted};
}

size_t pla_look_up_name(const struct pla_name_index *index, struct pla_span name, size_t *twin)
{
    const size_t count = index->names->count;
    size_t low = 0, found = *twin = PLA_NONE;
    name = pla_trim(name);
    for (size_t high = count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (strncasecmp(*index->sorted[middle], name.bytes, name.size) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (int is_exact = 1; is_exact >= 0 && found == PLA_NONE; is_exact--)
        for (size_t k = low; k < count && pla_same_name(pla_span_of(*index->sorted[k]), name); k++)
            if (!is_exact || pla_same(pla_span_of(*index->sorted[k]), name))
                *(found == PLA_NONE ? &found : twin) =
                    (size_t)(index->sorted[k] - index->names->items);
    return found;
}
