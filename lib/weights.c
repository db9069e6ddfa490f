#include "weights.h"

#include "allocate.h"
#include "messages.h"

/* Returns an aligned copy with zeros after it, and frees the original; or else null. */
static void *enlarged(void *items, size_t size, size_t new_size)
{
    char *const larger = aligned_alloc(PLA_ALIGNMENT, new_size);
    if (!larger)
        return nullptr;
    if (size)
        memcpy(larger, items, size);
    memset(larger + size, 0, new_size - size);
    free(items);
    return larger;
}

bool pla_try_to_widen(struct pla_weights *weights, size_t width)
{
    if (width < weights->room)
        return true;
    const size_t room = pla_padded(PLA_MAX(width + 1, weights->room + weights->room / 2));
    const size_t each = weights->sparse
                            ? sizeof *weights->columns
                            : PLA_MAX(weights->column_stride, weights->vectors) * sizeof(double);
    void *const larger = enlarged(weights->sparse ? (void *)weights->columns : weights->values,
                                  weights->room * each, room * each);
    if (!larger)
        return false;
    if (weights->sparse)
        weights->columns = larger;
    else
        weights->values = larger;
    weights->room = room;
    return true;
}

void pla_widen(struct pla_weights *weights, size_t width)
{
    if (!pla_try_to_widen(weights, width))
        pla_die("out of memory");
}

void pla_multiply_weights(const struct pla_weights *weights, size_t width, double factor)
{
    for (size_t j = 0; j < width; j++) {
        const struct pla_weight_column column = pla_weights_in(weights, j);
        for (size_t k = 0; k < column.size; k++)
            column.values[k * weights->vector_stride] *= factor;
    }
}

void pla_weights_free(struct pla_weights *weights)
{
    for (size_t j = 0; weights->sparse && j < weights->room; j++)
        free(weights->columns[j].values);
    free(weights->columns);
    free(weights->values);
}

/* Returns null if the column stores no weight for the vector. */
static double *find(const struct pla_weight_column *column, size_t vector)
{
    if (!column->vectors)
        return column->size ? column->values + vector : nullptr;
    for (size_t low = 0, high = column->size; low < high;) {
        const size_t middle = (low + high) / 2;
        if (column->vectors[middle] == vector)
            return column->values + middle;
        if (column->vectors[middle] < vector)
            low = middle + 1;
        else
            high = middle;
    }
    return nullptr;
}

double pla_weight_of(const struct pla_weights *weights, size_t vector, size_t column)
{
    const double *const weight = weights->sparse ? find(&weights->columns[column], vector)
                                                 : pla_weight(weights, vector, column);
    return weight ? *weight : 0;
}

/* A list doubles, until an array of all the vectors' weights would be quicker to score with. */
static void grow(struct pla_weight_column *column, size_t vectors)
{
    const struct pla_weight_column old = *column;
    const size_t room = PLA_MAX(2 * (size_t)old.size, 2);
    if (room > vectors / 4) {
        *column = (struct pla_weight_column){pla_allocate(vectors, sizeof *old.values), nullptr,
                                             (uint32_t)vectors};
    } else {
        column->values = pla_allocate(room, sizeof *old.values + sizeof *old.vectors);
        column->vectors = (void *)(column->values + room);
    }
    for (size_t k = 0; k < old.size; k++) {
        column->values[column->vectors ? k : old.vectors[k]] = old.values[k];
        if (column->vectors)
            column->vectors[k] = old.vectors[k];
    }
    free(old.values);
}

double *pla_stored_weight(struct pla_weight_column *column, size_t vector, size_t vectors)
{
    double *const found = find(column, vector);
    if (found)
        return found;
    /* The list of vectors begins where the room for values ends. */
    if (!column->size || (void *)(column->values + column->size) == column->vectors)
        grow(column, vectors);
    if (!column->vectors)
        return column->values + vector;
    size_t k = column->size++;
    for (; k && column->vectors[k - 1] > vector; k--) {
        column->values[k] = column->values[k - 1];
        column->vectors[k] = column->vectors[k - 1];
    }
    column->vectors[k] = (uint32_t)vector;
    column->values[k] = 0;
    return column->values + k;
}
