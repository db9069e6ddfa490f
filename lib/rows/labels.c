#include "rows/labels.h"

#include <math.h>
#include <stdlib.h>

#include "base/number.h"
#include "rows/cells.h"

const char *pla_label_of(struct pla_text *text, struct pla_span content)
{
    double value;
    text->size = 0;
    if (!pla_is_quoted(content) && pla_cell_number(content, &value) && isfinite(value))
        pla_put_number(text, value + 0); /* -0 is 0 */
    else
        pla_put(text, content);
    return pla_text_string(text);
}

/* Where in by_bytes the label is or belongs. */
static size_t place_of(const struct pla_labels *labels, const char *label)
{
    size_t low = 0, high = labels->names.count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (strcmp(labels->names.items[labels->by_bytes[middle]], label) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t pla_labels_find(const struct pla_labels *labels, const char *label)
{
    const size_t place = place_of(labels, label);
    if (place == labels->names.count)
        return SIZE_MAX;
    const size_t class = labels->by_bytes[place];
    return strcmp(labels->names.items[class], label) == 0 ? class : SIZE_MAX;
}

size_t pla_labels_add(struct pla_labels *labels, const char *label)
{
    const size_t class = labels->names.count, place = place_of(labels, label);
    if (!labels->by_bytes)
        labels->by_bytes = pla_allocate(PLA_MOST_CLASSES, sizeof *labels->by_bytes);
    memmove(labels->by_bytes + place + 1, labels->by_bytes + place,
            (class - place) * sizeof *labels->by_bytes);
    labels->by_bytes[place] = (uint16_t) class;
    pla_names_add(&labels->names, pla_span_of(label));
    return class;
}

bool pla_labels_parse(struct pla_labels *labels, struct pla_span list, char separator,
                      struct pla_fault *fault)
{
    struct pla_names names = {0};
    struct pla_text text = {0};
    pla_names_parse(&names, list, separator);
    bool good = (names.count >= 2 && names.count <= PLA_MOST_CLASSES) ||
                pla_fail(fault, "there must be from 2 to 4096 labels, not %zu", names.count);
    for (size_t k = 0; good && k < names.count; k++) {
        const char *const label = pla_label_of(&text, pla_span_of(names.items[k]));
        if (!*label || strpbrk(label, "\r\n"))
            good = pla_fail(fault, "label %zu is empty or holds a line break", k + 1);
        else if (pla_labels_find(labels, label) != SIZE_MAX)
            good = pla_fail(fault, "the label \"%s\" is given twice", PLA_SHOW_STRING(label));
        else
            pla_labels_add(labels, label);
    }
    pla_names_free(&names);
    free(text.bytes);
    return good;
}

struct ranked {
    double value;
    size_t class;
};

static int by_value(const void *a, const void *b)
{
    const double x = ((const struct ranked *)a)->value, y = ((const struct ranked *)b)->value;
    return (x > y) - (x < y);
}

void pla_labels_sort(struct pla_labels *labels, uint16_t *new_class)
{
    const size_t count = labels->names.count;
    struct ranked *ranked = pla_allocate(count, sizeof *ranked);
    bool numbers = true;
    for (size_t k = 0; k < count; k++) {
        ranked[k].class = labels->by_bytes[k];
        numbers &= pla_parse_number(pla_span_of(labels->names.items[ranked[k].class]), '.',
                                    &ranked[k].value) &&
                   isfinite(ranked[k].value);
    }
    if (numbers)
        qsort(ranked, count, sizeof *ranked, by_value);
    struct pla_labels sorted = {0};
    for (size_t k = 0; k < count; k++)
        new_class[ranked[k].class] =
            (uint16_t)pla_labels_add(&sorted, labels->names.items[ranked[k].class]);
    pla_labels_free(labels);
    *labels = sorted;
    free(ranked);
}

bool pla_labels_equal(const struct pla_labels *a, const struct pla_labels *b)
{
    bool equal = a->names.count == b->names.count;
    for (size_t c = 0; equal && c < a->names.count; c++)
        equal = strcmp(a->names.items[c], b->names.items[c]) == 0;
    return equal;
}

bool pla_labels_are_usual(const struct pla_labels *labels)
{
    return labels->names.count == 2 && pla_labels_find(labels, "-1") == 0 &&
           pla_labels_find(labels, "1") == 1;
}

const char *pla_labels_show(char shown[PLA_SHOWN_ROOM], const struct pla_labels *labels)
{
    struct pla_text text = {0};
    pla_put_names(&text, &labels->names);
    pla_show(shown, pla_trim(pla_text_span(&text)));
    free(text.bytes);
    return shown;
}

void pla_labels_copy(struct pla_labels *to, const struct pla_labels *from)
{
    for (size_t c = 0; c < from->names.count; c++)
        pla_labels_add(to, from->names.items[c]);
}

void pla_labels_free(struct pla_labels *labels)
{
    pla_names_free(&labels->names);
    free(labels->by_bytes);
    labels->by_bytes = NULL;
}
