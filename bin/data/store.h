/* Rows that grow in memory. */
#ifndef PLA_STORE_H
#define PLA_STORE_H

#include "data/packing.h"
#include "matrix.h"

struct pla_store {
    struct pla_matrix rows; /* its values are null while they are packed */
    struct pla_packing packing;
    double *values;
    uint32_t *columns;
    size_t *starts;
    uint16_t *classes;
    size_t values_room, floats_room, columns_room, starts_room, classes_room;
};

/* Appends a copy of these rows. */
void pla_store_rows(struct pla_store *store, const struct pla_matrix *rows);
void pla_store_row(struct pla_store *store, struct pla_row row, size_t width, uint16_t class);
/* Appends dense rows as sparse ones, which leave out their zeros. */
void pla_store_non_zeros(struct pla_store *store, const struct pla_matrix *rows);
/* Packs the values of dense rows if it can, and from then on those that are added. */
void pla_pack_store(struct pla_store *store);
void pla_unpack_store(struct pla_store *store);
void pla_store_free(struct pla_store *store);
/* The rows from `from` up to `to`, in place. */
struct pla_matrix pla_slice(const struct pla_matrix *rows, size_t from, size_t to);

#endif
