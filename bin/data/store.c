#include "data/store.h"

#include <math.h>

#include "allocate.h"
#include "messages.h"

static bool pack(struct pla_store *store, size_t from, const struct pla_matrix *rows)
{
    PLA_RESERVE(store->packing.floats, store->floats_room,
                from + pla_matrix_size(rows) + PLA_SPARE_FLOATS);
    return PLA_KERNEL(pla_pack)(&store->packing, from, rows);
}

void pla_pack_store(struct pla_store *store)
{
    enum { MOST_PLACES = 9 };
    store->packing.scale = 1;
    for (int places = 0; places <= MOST_PLACES; places++, store->packing.scale *= 10) {
        if (pack(store, 0, &store->rows)) {
            free(store->values);
            store->rows.values = store->values = nullptr;
            return;
        }
    }
    free(store->packing.floats);
    store->packing.floats = nullptr;
}

/* This works in place. The later half of the doubles lies past all the floats, so it goes first. */
void pla_unpack_store(struct pla_store *store)
{
    if (!store->packing.floats)
        return;
    size_t left = pla_matrix_size(&store->rows);
    store->values = (void *)store->packing.floats;
    store->values_room = store->floats_room / 2;
    PLA_RESERVE(store->values, store->values_room, left + 1);
    store->packing.floats = (void *)store->values;
    for (size_t size; left; left -= size) {
        size = PLA_MAX(left / 2, 1);
        PLA_KERNEL(pla_unpack)(&store->packing, left - size, store->values + left - size, size);
    }
    store->packing.floats = nullptr;
    store->rows.values = store->values;
}

void pla_store_rows(struct pla_store *store, const struct pla_matrix *rows)
{
    const size_t before = store->rows.count, count = before + rows->count;
    const size_t from = pla_matrix_size(&store->rows), size = pla_matrix_size(rows);
    const struct pla_row first =
        rows->count ? pla_row_at(rows, 0) : (struct pla_row){rows->values, rows->columns, 0};
    if (count > UINT32_MAX)
        pla_die("more than 4294967295 rows cannot be held at once");
    if (!store->packing.floats || !pack(store, from, rows)) {
        pla_unpack_store(store);
        PLA_RESERVE(store->values, store->values_room, from + size + 1);
        memcpy(store->values + from, first.values, size * sizeof *store->values);
    }
    PLA_RESERVE(store->classes, store->classes_room, count + 1);
    if (rows->classes)
        memcpy(store->classes + before, rows->classes, rows->count * sizeof *store->classes);
    if (rows->sparse) {
        PLA_RESERVE(store->columns, store->columns_room, from + size + 1);
        PLA_RESERVE(store->starts, store->starts_room, count + 1);
        memcpy(store->columns + from, first.columns, size * sizeof *store->columns);
        for (size_t i = 0; i <= rows->count; i++)
            store->starts[before + i] = from + rows->starts[i] - rows->starts[0];
    }
    store->rows = (struct pla_matrix){count,          rows->width,   rows->sparse,  store->values,
                                      store->columns, store->starts, store->classes};
}

void pla_store_row(struct pla_store *store, struct pla_row row, size_t width, uint16_t class)
{
    pla_store_rows(store, &(struct pla_matrix){1, width, row.columns, row.values, row.columns,
                                               (size_t[]){0, row.size}, &class});
}

void pla_store_non_zeros(struct pla_store *store, const struct pla_matrix *rows)
{
    double *const values = pla_allocate(rows->width, sizeof *values);
    uint32_t *const columns = pla_allocate(rows->width, sizeof *columns);
    for (size_t i = 0; i < rows->count; i++) {
        const struct pla_row row = pla_row_at(rows, i);
        size_t size = 0;
        for (uint32_t j = 0; j < row.size; j++) {
            values[size] = row.values[j];
            columns[size] = j;
            size += islessgreater(row.values[j], 0) != 0;
        }
        pla_store_row(store, (struct pla_row){values, columns, size}, rows->width,
                      rows->classes[i]);
    }
    free(values);
    free(columns);
}

void pla_store_free(struct pla_store *store)
{
    free(store->values);
    free(store->packing.floats);
    free(store->columns);
    free(store->starts);
    free(store->classes);
}

struct pla_matrix pla_slice(const struct pla_matrix *rows, size_t from, size_t to)
{
    struct pla_matrix part = *rows;
    part.count = to - from;
    if (rows->classes)
        part.classes += from;
    if (rows->sparse)
        part.starts += from;
    else
        part.values += from * rows->width;
    return part;
}
