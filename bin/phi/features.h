/* Maps to other feature spaces: monomials, and random Fourier features. */
#ifndef PLA_FEATURES_H
#define PLA_FEATURES_H

#include "schema.h"
#include "weights.h"

/* How many monomials have degree 1 to `degree`, or at least 10^12 if more. */
double pla_monomial_count(size_t width, uint64_t degree);

/* Each monomial is an earlier one, its parent, times a feature. */
struct pla_monomial {
    uint32_t parent, feature; /* the parent is PLA_NO_COLUMN at degree 1 */
};

/* By degree, and within one as a dictionary would order them. The caller frees the list. */
struct pla_monomial *pla_list_monomials(size_t width, size_t count);
void pla_name_monomials(struct pla_names *names, const struct pla_names *features,
                        const struct pla_monomial *monomials, size_t count);
void pla_expand(const struct pla_monomial *monomials, size_t count, const double *x, double *out);

/* Writes a sparse row's monomials by rising index, up to the count for its own last index. */
void pla_expand_sparse(struct pla_row row, size_t degree, uint32_t *indexes, double *values);

/* Rahimi and Recht's features: products of two mapped rows approach exp(-gamma * distance^2). */
struct pla_fourier {
    uint64_t seed;
    double gamma;
    struct pla_weights frequencies; /* a vector for each feature */
    double *phases;
    size_t width, room;
};

void pla_fourier_open(struct pla_fourier *fourier, size_t count, double gamma, uint64_t seed);
void pla_name_fourier(struct pla_names *names, const struct pla_fourier *fourier, size_t width);
/* Draws frequencies for the schema's new columns. They depend only on the seed and the index. */
void pla_fourier_widen(struct pla_fourier *fourier, const struct pla_schema *schema);
/* `out` has room for a stride. */
void pla_fourier_map(const struct pla_fourier *fourier, const struct pla_matrix *rows, size_t i,
                     double *out);

#endif
