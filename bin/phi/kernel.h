/* A row's kernel values with each row of a basis. */
#ifndef PLA_KERNEL_H
#define PLA_KERNEL_H

#include "data/store.h"
#include "table.h"
#include "weights.h"

enum pla_kernel_kind { PLA_LINEAR, PLA_POLY, PLA_RBF };
#define PLA_KERNEL_NAMES "linear|poly|rbf"

/* The Gram matrix of so many rows takes 2 GiB. */
enum { PLA_MOST_BASIS_ROWS = 1 << 14 };

struct pla_kernel {
    enum pla_kernel_kind kind;
    uint64_t degree;
    double gamma;

    struct pla_reader reader;    /* of the basis; the caller sets its selection */
    struct pla_store basis;      /* a sparse row's columns are its indexes */
    double *transposed;          /* of a dense basis: a padded vector for each feature */
    struct pla_indexes indexes;  /* of a sparse basis */
    struct pla_weights inverted; /* its rows as vectors, listed by column */
    uint32_t digest;
};

/* Reads the basis as `rows` reads its files. It must have their features, and may have labels. */
void pla_read_basis(struct pla_kernel *kernel, const char *path, const struct pla_reader *rows);
/* `out` has room for a padded row. */
void pla_kernel_map(const struct pla_kernel *kernel, struct pla_row row, double *out);

#endif
