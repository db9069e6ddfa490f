/* The options that choose columns, and the role that they give each one. */
#include "columns.h"

#include <stdio.h>

#include "cells.h"
#include "messages.h"

static struct pla_selection chosen = {.header = PLA_HEADER_DETECT};
static struct pla_names excluded_lists;
static const char *separator_name;

const struct pla_option pla_row_options[] = {
    {'l', "label", "COL", PLA_STRING, &chosen.label,
     "the label's column, by number or name (the last)"},
    {'x', "exclude", "COLS", PLA_STRINGS, &excluded_lists,
     "leave out these columns, as in 1,4-6,id"},
    {0, "id", "COL", PLA_STRING, &chosen.id, "a column that names each row"},
    {0, "weight", "COL", PLA_STRING, &chosen.weight, "a column that says how much each row counts"},
    {0, "header", "yes|no", PLA_CHOICE, &chosen.header,
     "whether a line names the columns (detected)"},
    {0, "separator", "comma|semicolon|tab|blanks|pipe", PLA_STRING, &separator_name,
     "what stands between the cells (detected)"},
    {.help = "The input's columns, as pla(5) describes them"},
};

static const char *const separator_names[] = {"comma", "semicolon", "tab", "blanks", "pipe"};

const char *pla_separator_name(char separator)
{
    return separator_names[strcspn(PLA_SEPARATORS, (char[]){separator, 0})];
}

char pla_separator_named(const char *name)
{
    for (const char *separator = PLA_SEPARATORS; *separator; separator++)
        if (strcmp(name, pla_separator_name(*separator)) == 0 || (*name == *separator && !name[1]))
            return *separator;
    return strcmp(name, "\\t") == 0 ? '\t' : '\0';
}

static const char *parse_place(const char *text, size_t *place)
{
    char *end;
    if (!pla_is_digit(*text))
        return text;
    *place = strtoul(text, &end, 10);
    return end;
}

bool pla_parse_range(const char *item, struct pla_range *range)
{
    *range = (struct pla_range){1, SIZE_MAX};
    const char *rest = parse_place(item, &range->first);
    if (*rest == '-')
        rest = parse_place(rest + 1, &range->last);
    else
        range->last = range->first;
    return !*rest && strpbrk(item, "0123456789");
}

static void check_item(struct pla_selection *selection, const char *item, const char *option,
                       bool single)
{
    struct pla_range range;
    if (item &&
        (!*item || (pla_parse_range(item, &range) && (!range.first || range.last < range.first ||
                                                      (single && range.last != range.first)))))
        pla_usage_error("--%s takes %s, not \"%s\"", option,
                        single ? "a column's name or its number from 1"
                               : "names, numbers from 1 and rising ranges",
                        PLA_SHOW_STRING(item));
    if (item && !selection->name && !pla_parse_range(item, &range))
        selection->name = item;
}

void pla_list_columns(struct pla_names *items, const struct pla_names *lists, const char *option,
                      struct pla_selection *selection)
{
    for (size_t i = 0; i < lists->count; i++)
        pla_names_parse(items, pla_span_of(lists->items[i]), ',');
    for (size_t i = 0; i < items->count; i++)
        check_item(selection, items->items[i], option, false);
}

struct pla_selection pla_chosen_columns(void)
{
    check_item(&chosen, chosen.label, "label", true);
    check_item(&chosen, chosen.id, "id", true);
    check_item(&chosen, chosen.weight, "weight", true);
    pla_list_columns(&chosen.excluded, &excluded_lists, "exclude", &chosen);
    chosen.separator = pla_separator_named(separator_name ? separator_name : "");
    if (separator_name && !chosen.separator)
        pla_usage_error("--separator takes comma, semicolon, tab, blanks or pipe, not \"%s\"",
                        PLA_SHOW_STRING(separator_name));
    return chosen;
}

static char fault[PLA_MESSAGE_ROOM];
#define FAULT(...) (snprintf(fault, sizeof fault, __VA_ARGS__), fault)

/* A number is a place where the rows have one, so "2019" can still name a column. */
const char *pla_find_columns(const char *item, size_t count, const struct pla_name_index *index,
                             struct pla_range *found)
{
    const struct pla_names *const header = index->names;
    size_t twin;
    struct pla_range range;
    const bool numeric = pla_parse_range(item, &range);
    if (numeric && range.last == SIZE_MAX)
        range.last = PLA_MAX(count, range.first);
    *found = (struct pla_range){range.first - 1, range.last - 1};
    if (numeric && range.first && range.first <= range.last && range.last <= count)
        return nullptr;
    found->first = found->last = pla_look_up_name(index, pla_span_of(item), &twin);
    if (found->first != PLA_NONE) {
        return twin == PLA_NONE ? nullptr
                                : FAULT("columns %zu and %zu are both named \"%s\"; give a number",
                                        found->first + 1, twin + 1, PLA_SHOW_STRING(item));
    }
    if (numeric)
        return FAULT("there is no column %zu: the row has %zu", range.last, count);
    return FAULT("no column is named \"%s\"; %s%s", PLA_SHOW_STRING(item),
                 header->count ? "the names are " : "there is no header, so give its number",
                 PLA_SHOW_NAMES(header));
}

static const char *assign_roles(struct pla_columns *columns, size_t count,
                                const struct pla_selection *selection,
                                const struct pla_name_index *header, bool is_own_header)
{
    free(columns->roles);
    uint8_t *const roles = columns->roles = pla_allocate(count, 1);
    columns->count = count;
    struct pla_range found;
    for (size_t i = 0; i < selection->excluded.count; i++) {
        if (pla_find_columns(selection->excluded.items[i], count, header, &found))
            return fault;
        memset(roles + found.first, PLA_EXCLUDED, found.last - found.first + 1);
    }
    const char *const items[] = {selection->id, selection->weight, selection->label};
    size_t *const places[] = {&columns->id, &columns->weight, &columns->label};
    for (size_t i = 0; i < PLA_COUNT(items); i++) {
        if (items[i] && pla_find_columns(items[i], count, header, &found))
            return fault;
        *places[i] = items[i] ? found.first : PLA_NONE;
        if (items[i] && places[i] != &columns->label)
            roles[found.first] = PLA_EXCLUDED;
    }
    if (selection->label && roles[columns->label] == PLA_EXCLUDED)
        return FAULT("column %zu is the label, but it is left out", columns->label + 1);
    /* A first column with no name holds row names, as R and pandas write them. */
    if (is_own_header && header->names->count > 1 && !*header->names->items[0] &&
        columns->label != 0)
        roles[0] = PLA_EXCLUDED;
    while (!selection->label && count && columns->label == PLA_NONE)
        columns->label = roles[--count] == PLA_EXCLUDED ? PLA_NONE : count;
    if (columns->label == PLA_NONE)
        return FAULT("-x leaves no column");
    roles[columns->label] = PLA_LABEL;
    pla_list_features(columns);
    return nullptr;
}

const char *pla_assign_roles(struct pla_columns *columns, size_t count,
                             const struct pla_selection *selection, const struct pla_names *header,
                             bool is_own_header)
{
    const struct pla_name_index index = pla_index_names(header);
    const char *const cause = assign_roles(columns, count, selection, &index, is_own_header);
    free(index.sorted);
    return cause;
}

void pla_list_features(struct pla_columns *columns)
{
    size_t room = columns->features = columns->run_count = 0;
    for (size_t k = 0; k < columns->count; k++) {
        if (columns->roles[k] != PLA_FEATURE)
            continue;
        if (k == 0 || columns->roles[k - 1] != PLA_FEATURE) {
            PLA_RESERVE(columns->runs, room, columns->run_count + 1);
            columns->runs[columns->run_count++].first = k;
        }
        columns->runs[columns->run_count - 1].last = k;
        columns->features++;
    }
}
