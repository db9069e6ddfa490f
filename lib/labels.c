#include "labels.h"

#include <math.h>

#include "cells.h"
#include "kinds.h"
#include "perceptron.h"

const char *pla_label_of(struct pla_text *text, struct pla_span content)
{
    struct pla_number number;
    text->size = 0;
    /* 1,000 and whole numbers too long for a double stay as typed, or two labels could merge. */
    if (!pla_cell_number(content, &number.value) || !isfinite(number.value) ||
        (pla_holds(content, ',') && pla_read_number(content, &number) && number.ambiguous) ||
        (fabs(number.value) >= 0x1p53 &&
         pla_count_digits(pla_after(content, 1)) + 1 == content.size))
        pla_put(text, content);
    else
        pla_put_number(text, number.value + 0); /* -0 is 0 */
    return pla_text_string(text);
}

const char *pla_parse_labels(struct pla_names *labels, struct pla_span list, char separator)
{
    struct pla_names given = {};
    struct pla_text text = {};
    pla_names_free(labels);
    pla_names_parse(&given, list, separator);
    const char *fault = given.count < 2 || given.count > PLA_MOST_CLASSES
                            ? "there must be from 2 to 4096 labels"
                            : nullptr;
    for (size_t k = 0; !fault && k < given.count; k++) {
        const char *const label = pla_label_of(&text, pla_span_of(given.items[k]));
        if (!*label || pla_names_find(labels, label, 0) != PLA_NONE)
            fault = *label ? "a label is given twice" : "a label is empty";
        pla_names_add(labels, pla_span_of(label));
    }
    pla_names_free(&given);
    free(text.bytes);
    return fault;
}
