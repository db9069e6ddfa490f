#include "rows/names.h"

#include <stdlib.h>
#include <strings.h>

#include "rows/cells.h"

void pla_names_add(struct pla_names *names, struct pla_span name)
{
    PLA_RESERVE(names->items, names->room, names->count + 1);
    names->items[names->count++] = pla_string_of(name);
}

void pla_names_add_cell(struct pla_names *names, struct pla_span cell)
{
    struct pla_text name = {0};
    pla_put_unquoted(&name, cell);
    pla_names_add(names, pla_text_span(&name));
    free(name.bytes);
}

void pla_names_parse(struct pla_names *names, struct pla_span list, char separator)
{
    struct pla_cells cells = {0};
    pla_split(&cells, list, separator);
    for (size_t k = 0; k < cells.count; k++)
        pla_names_add_cell(names, pla_cell(&cells, k));
    pla_cells_free(&cells);
}

void pla_put_names(struct pla_text *text, const struct pla_names *names)
{
    for (size_t k = 0; k < names->count; k++) {
        pla_put_char(text, ' ');
        pla_put_quoted(text, pla_span_of(names->items[k]));
    }
}

size_t pla_names_differ(const struct pla_names *a, const struct pla_names *b)
{
    for (size_t k = 0; k < a->count && k < b->count; k++)
        if (strcasecmp(a->items[k], b->items[k]) != 0)
            return k;
    return SIZE_MAX;
}

void pla_names_copy(struct pla_names *to, const struct pla_names *from)
{
    for (size_t k = 0; k < from->count; k++)
        pla_names_add(to, pla_span_of(from->items[k]));
}

void pla_names_free(struct pla_names *names)
{
    for (size_t k = 0; k < names->count; k++)
        free(names->items[k]);
    free(names->items);
    *names = (struct pla_names){0};
}
