#include "rows/columns.h"

#include <stdlib.h>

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

/* A number is a place where the rows have one, so "2019" can still name a column. */
static bool find_columns(const char *item, size_t count, const struct pla_names *header,
                         struct pla_range *range, struct pla_fault *fault)
{
    const bool numeric = pla_parse_range(item, range);
    if (numeric && range->last == SIZE_MAX)
        range->last = PLA_MAX(count, range->first);
    if (numeric && range->last <= count)
        return true;
    size_t found = 0;
    for (size_t k = 0; k < header->count; k++) {
        if (strcmp(header->items[k], item) != 0)
            continue;
        if (found)
            return pla_fail(fault, "columns %zu and %zu are both named \"%s\"; give a number",
                            found, k + 1, PLA_SHOW_STRING(item));
        found = k + 1;
    }
    if (found) {
        *range = (struct pla_range){found, found};
        return true;
    }
    if (numeric)
        return pla_fail(fault, "there is no column %zu: the row has %zu", range->last, count);
    struct pla_text names = {0};
    pla_put_names(&names, header);
    pla_fail(fault, "no column is named \"%s\"; %s%s", PLA_SHOW_STRING(item),
             header->count ? "the names are" : "there is no header, so give its number",
             PLA_SHOW(pla_text_span(&names)));
    free(names.bytes);
    return false;
}

bool pla_assign_roles(uint8_t *roles, size_t count, const struct pla_selection *selection,
                      const struct pla_names *header, bool labelled, struct pla_fault *fault)
{
    struct pla_range range;
    memset(roles, PLA_FEATURE, count);
    if (header->count > 1 && !*header->items[0])
        roles[0] = PLA_EXCLUDED;
    for (size_t i = 0; i < selection->excluded.count; i++) {
        if (!find_columns(selection->excluded.items[i], count, header, &range, fault))
            return false;
        if (range.first == 1 && header->count && strcmp(header->items[0], "bias") == 0 &&
            strcmp(selection->excluded.items[i], "bias") != 0)
            return pla_fail(
                fault,
                "column 1 is the bias here; give -x to plaaug, or to drop the bias say -x bias");
        memset(roles + range.first - 1, PLA_EXCLUDED, range.last - range.first + 1);
    }
    if (selection->label.count) {
        if (!find_columns(selection->label.items[0], count, header, &range, fault))
            return false;
        if (roles[range.first - 1] == PLA_EXCLUDED)
            return pla_fail(fault, "column %zu is the label, but it is left out", range.first);
        roles[range.first - 1] = PLA_LABEL;
        return true;
    }
    while (count && roles[count - 1] == PLA_EXCLUDED)
        count--;
    if (!count)
        return pla_fail(fault, "-x leaves no column");
    if (labelled)
        roles[count - 1] = PLA_LABEL;
    return true;
}
