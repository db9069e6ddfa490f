/* Which separator makes a line a row, and which title is then its header. */
#include <stdlib.h>

#include "rows/finder.h"

bool pla_is_year(struct pla_span cell)
{
    double value;
    return pla_bare(cell).size == 4 && pla_cell_number(cell, &value) && value >= 1800 &&
           value <= 2100;
}

struct pla_census pla_census_of(const struct pla_cells *cells, const uint8_t *roles)
{
    struct pla_census census = {0};
    for (size_t k = 0; k < cells->filled; k++) {
        if (roles && roles[k] != PLA_FEATURE)
            continue;
        const enum pla_cell_kind kind = pla_kind_of(pla_cell(cells, k));
        census.words += kind == PLA_WORD;
        if (kind == PLA_NUMBER)
            ++*(pla_is_year(pla_cell(cells, k)) ? &census.years : &census.numbers);
    }
    return census;
}

void pla_split_title(struct pla_finder *finder, size_t title)
{
    pla_split(&finder->held, pla_span_of(finder->layout->titles.items[title]),
              finder->layout->separator);
}

/* R's write.table gives the row names no cell in the header. It quotes them, unless told not to. */
static bool lacks_corner(const struct pla_finder *finder)
{
    const struct pla_cells *const held = &finder->held;
    const struct pla_names *const excluded = &finder->selection->excluded;
    if (!held->filled || held->filled + 1 != finder->row.filled)
        return false;
    if (excluded->count && strcmp(excluded->items[0], "1") == 0)
        return held->filled > 1 && pla_census_of(held, NULL).words == held->filled;
    return pla_is_quoted(pla_cell(held, 0)) && pla_is_quoted(pla_cell(&finder->row, 0)) &&
           pla_is_quoted(pla_cell(held, held->filled - 1));
}

/* A header sets the width where the row ends in empty cells: those are missing, not padding. */
static void find_header(struct pla_finder *finder)
{
    struct pla_layout *const layout = finder->layout;
    pla_names_free(&layout->header);
    layout->cells = finder->row.filled;
    for (finder->header = layout->titles.count; finder->header-- > 0;) {
        pla_split_title(finder, finder->header);
        const size_t width = finder->held.filled;
        if (lacks_corner(finder))
            pla_names_add(&layout->header, pla_span_of(""));
        else if (width >= finder->row.filled && width <= finder->row.count)
            layout->cells = width;
        else
            continue;
        for (size_t k = 0; k < width; k++)
            pla_names_add_cell(&layout->header, pla_cell(&finder->held, k));
        return;
    }
    if (finder->commented.count == layout->cells)
        pla_names_copy(&layout->header, &finder->commented);
}

bool pla_adopt(struct pla_finder *finder, char separator)
{
    struct pla_layout *const layout = finder->layout;
    layout->separator = separator;
    pla_split(&finder->row, pla_text_span(&finder->line), separator);
    find_header(finder);
    free(layout->roles);
    layout->roles = pla_allocate(layout->cells, 1);
    struct pla_fault cause;
    if (!pla_assign_roles(layout->roles, layout->cells, finder->selection, &layout->header, true,
                          &cause))
        return pla_fail_at(finder->fault, finder->input->name, layout->first_line, "%s",
                           cause.message);
    finder->label =
        (size_t)((uint8_t *)memchr(layout->roles, PLA_LABEL, layout->cells) - layout->roles);
    return true;
}

size_t pla_first_non_number(const struct pla_layout *layout, const struct pla_cells *cells)
{
    size_t k = 0;
    while (k < layout->cells &&
           (layout->roles[k] != PLA_FEATURE ||
            (k < cells->count && pla_kind_of(pla_cell(cells, k)) == PLA_NUMBER)))
        k++;
    return k;
}

static bool reads_as_row(struct pla_finder *finder, char separator)
{
    const struct pla_layout *const layout = finder->layout;
    if (!pla_adopt(finder, separator) || pla_first_non_number(layout, &finder->row) < layout->cells)
        return false;
    return memchr(layout->roles, PLA_FEATURE, layout->cells) ||
           pla_kind_of(pla_cell(&finder->row, finder->label)) == PLA_NUMBER;
}

/* Read by blanks, such a row would lose a column without a word. */
static bool lacks_named_cell(const struct pla_finder *finder)
{
    const struct pla_layout *const layout = finder->layout;
    if (!layout->header.count)
        return false;
    const size_t k = pla_first_non_number(layout, &finder->row);
    return k < layout->cells && !pla_cell(&finder->row, k).size && *layout->header.items[k] &&
           pla_census_of(&finder->row, layout->roles).words == 0;
}

/*
 * A lone tab more often comes before the label of a blank-separated row than between two cells.
 * Blanks come before commas, which may be decimal: "1,5 2" is two numbers.
 */
bool pla_find_separator(struct pla_finder *finder)
{
    const char *const line = pla_text_string(&finder->line);
    const bool tabs = strchr(line, '\t') != strrchr(line, '\t');
    const bool by_tabs_first = tabs || finder->layout->titles.count;
    for (const char *separator = by_tabs_first ? ";\t ," : "; \t,"; *separator; separator++) {
        if (*separator != PLA_BLANKS && !strchr(line, *separator))
            continue;
        if (!reads_as_row(finder, *separator)) {
            if (*separator == '\t' && lacks_named_cell(finder))
                return true;
            continue;
        }
        const struct pla_span label = pla_cell(&finder->row, finder->label);
        const bool splits =
            finder->row.count > 1 || (*separator == PLA_BLANKS && !strchr(line, ','));
        if (splits && (*separator != '\t' || finder->header != PLA_NO_TITLE ||
                       pla_kind_of(label) != PLA_NUMBERLIKE ||
                       (pla_split(&finder->held, label, PLA_BLANKS),
                        pla_census_of(&finder->held, NULL).words || finder->held.count == 1)))
            return true;
    }
    return false;
}

char pla_guess_separator(struct pla_finder *finder, struct pla_span line, struct pla_census *census)
{
    char best = PLA_BLANKS;
    size_t best_merit = 0;
    for (const char *separator = ";\t, "; *separator; separator++) {
        pla_split(&finder->held, line, *separator);
        const struct pla_census found = pla_census_of(&finder->held, NULL);
        const size_t merit = 2 * (found.numbers + found.years) + finder->held.count;
        if (merit > best_merit) {
            best = (char)(finder->held.count > 1 ? *separator : PLA_BLANKS);
            best_merit = merit;
            *census = found;
        }
    }
    return best;
}
