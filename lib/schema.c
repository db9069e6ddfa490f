#include <math.h>

#include "perceptron.h"
#include "table.h"

static void place(struct pla_indexes *indexes, size_t column)
{
    const uint32_t index = indexes->of_column[column];
    *pla_slot_for(indexes, index) = (struct pla_slot){index, (uint32_t)column + 1};
}

uint32_t pla_indexes_add(struct pla_indexes *indexes, uint32_t index)
{
    const uint32_t known = pla_column_of(indexes, index);
    if (known != PLA_NO_COLUMN)
        return known;
    if (2 * indexes->count + 2 > (size_t)1 << indexes->bits) {
        indexes->bits = indexes->bits ? indexes->bits + 1 : 6;
        free(indexes->slots);
        indexes->slots = pla_allocate((size_t)1 << indexes->bits, sizeof *indexes->slots);
        for (size_t column = 0; column < indexes->count; column++)
            place(indexes, column);
    }
    PLA_RESERVE(indexes->of_column, indexes->room, indexes->count + 1);
    indexes->of_column[indexes->count] = index;
    place(indexes, indexes->count);
    return (uint32_t)indexes->count++;
}

uint32_t *pla_indexes_in_order(const struct pla_indexes *indexes)
{
    uint32_t *const order = pla_duplicate(indexes->of_column, indexes->count, sizeof *order);
    qsort(order, indexes->count, sizeof *order, pla_by_index);
    for (size_t k = 0; k < indexes->count; k++)
        order[k] = pla_column_of(indexes, order[k]);
    return order;
}

uint32_t pla_first_index(const struct pla_schema *schema)
{
    return !schema->biased && pla_column_of(&schema->indexes, 0) == PLA_NO_COLUMN;
}

size_t pla_dense_width(const struct pla_schema *schema)
{
    if (!schema->sparse)
        return schema->width;
    size_t end = 1;
    for (size_t column = 0; column < schema->width; column++)
        end = PLA_MAX(end, (size_t)pla_index_at(schema, column) + 1);
    return end - pla_first_index(schema);
}

void pla_copy_indexes(struct pla_indexes *to, const struct pla_schema *schema)
{
    for (size_t column = 0; column < schema->width; column++)
        pla_indexes_add(to, pla_index_at(schema, column));
}

const char *pla_label_of(struct pla_text *text, struct pla_span content)
{
    double value;
    text->size = 0;
    /* A whole number too long for a double keeps its digits, or two ids could become one label. */
    if (!pla_cell_number(content, &value) || !isfinite(value) ||
        (fabs(value) >= 0x1p53 && pla_count_digits(pla_after(content, 1)) + 1 == content.size))
        pla_put(text, content);
    else
        pla_put_number(text, value + 0); /* -0 is 0 */
    return pla_text_string(text);
}

const char *pla_parse_labels(struct pla_names *labels, struct pla_span list, char separator)
{
    struct pla_names given = {0};
    struct pla_text text = {0};
    pla_names_free(labels);
    pla_names_parse(&given, list, separator);
    const char *fault = given.count < 2 || given.count > PLA_MOST_CLASSES
                            ? "there must be from 2 to 4096 labels"
                            : NULL;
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

void pla_put_names(struct pla_text *text, const struct pla_names *names)
{
    for (size_t k = 0; k < names->count; k++) {
        pla_put_char(text, ' ');
        pla_put_quoted(text, pla_span_of(names->items[k]));
    }
}

const char *pla_show_names(char shown[PLA_SHOWN_ROOM], const struct pla_names *names)
{
    struct pla_text text = {0};
    pla_put_names(&text, names);
    pla_show(shown, pla_trim(pla_text_span(&text)));
    free(text.bytes);
    return shown;
}
