#include "phi/kernel.h"

#include <math.h>

#include "data/dataset.h"
#include "filter/filter.h"
#include "reader.h"

static const struct pla_reader *mapped;

static void begin(struct pla_reader *reader)
{
    const size_t features = mapped->columns.features;
    if (reader->schema.sparse != mapped->schema.sparse)
        PLA_DIE_HERE(reader, "the basis and the rows must be both dense or both sparse");
    if (reader->schema.sparse)
        return;
    if (mapped->columns.label == PLA_NONE && !reader->selection.label &&
        reader->columns.count == mapped->columns.count)
        pla_make_label_a_feature(reader);
    if (reader->columns.features != features)
        PLA_DIE_HERE(reader, "the basis has %zu features and the rows have %zu; %s",
                     reader->columns.features, features,
                     reader->columns.features == features + 1
                         ? "if the rows have no labels, say -u; and run plaphi before plaaug"
                         : "give both the same columns, and run plaphi before plaaug");
}

static void store(struct pla_reader *reader, struct pla_block *block)
{
    struct pla_kernel *const kernel = reader->context;
    pla_store_rows(&kernel->basis, &block->matrix);
    if (kernel->basis.rows.count > PLA_MOST_BASIS_ROWS)
        pla_die("%s: the basis is over the limit of %d rows; take a sample of them, or use --rbf",
                PLA_SHOW_STRING(reader->input.name), PLA_MOST_BASIS_ROWS);
}

/* Lists, for each index, the rows of the basis that have it. */
static void invert_basis(struct pla_kernel *kernel)
{
    const struct pla_matrix *const basis = &kernel->basis.rows;
    kernel->inverted = (struct pla_weights){.vectors = basis->count, .sparse = true};
    for (size_t b = 0; b < basis->count; b++) {
        const struct pla_row row = pla_row_at(basis, b);
        for (size_t k = 0; k < row.size; k++) {
            const uint32_t column = pla_indexes_add(&kernel->indexes, row.columns[k]);
            pla_widen(&kernel->inverted, kernel->indexes.count);
            *pla_weight(&kernel->inverted, b, column) = row.values[k];
        }
    }
}

void pla_read_basis(struct pla_kernel *kernel, const char *path, const struct pla_reader *rows)
{
    mapped = rows;
    kernel->reader.files = (struct pla_operands){&path, 1};
    kernel->reader.begin = begin;
    kernel->reader.deliver = store;
    kernel->reader.context = kernel;
    pla_read(&kernel->reader);
    if (!kernel->reader.total)
        pla_die_of_no_rows(&kernel->reader);
    const struct pla_matrix *const basis = &kernel->basis.rows;
    const size_t size = pla_matrix_size(basis), stride = pla_padded(basis->count);
    kernel->digest =
        pla_digest((struct pla_span){(const char *)basis->values, size * sizeof(double)});
    if (basis->sparse) {
        kernel->digest ^=
            pla_digest((struct pla_span){(const char *)basis->columns, size * sizeof(uint32_t)});
        kernel->digest ^= pla_digest(
            (struct pla_span){(const char *)basis->starts, basis->count * sizeof(size_t)});
        invert_basis(kernel);
        return;
    }
    kernel->transposed = pla_allocate(stride * basis->width, sizeof(double));
    for (size_t k = 0; k < size; k++)
        kernel->transposed[k % basis->width * stride + k / basis->width] = basis->values[k];
}

static void multiply_sparse(const struct pla_kernel *kernel, struct pla_row x, double *sums)
{
    memset(sums, 0, pla_padded(kernel->basis.rows.count) * sizeof *sums);
    for (size_t k = 0; k < x.size; k++) {
        const uint32_t column = pla_column_of(&kernel->indexes, x.columns[k]);
        if (column == PLA_NO_COLUMN)
            continue;
        const struct pla_weight_column z = pla_weights_in(&kernel->inverted, column);
        pla_add_row(sums, x.values[k], (struct pla_row){z.values, z.vectors, z.size});
    }
}

/* The squared distance between sparse rows. Working it out from their product would lose digits. */
static double sparse_distance(struct pla_row x, struct pla_row z)
{
    double sum = 0;
    for (size_t i = 0, k = 0; i < x.size || k < z.size;) {
        const uint32_t left = i < x.size ? x.columns[i] : UINT32_MAX,
                       right = k < z.size ? z.columns[k] : UINT32_MAX;
        const double a = left <= right ? x.values[i++] : 0, b = right <= left ? z.values[k++] : 0;
        sum += (a - b) * (a - b);
    }
    return sum;
}

/* Products or squared distances for a dense row and all the basis, a feature at a time. */
static void compare_dense(const struct pla_kernel *kernel, struct pla_row x, double *restrict sums)
{
    const size_t stride = pla_padded(kernel->basis.rows.count);
    memset(sums, 0, stride * sizeof *sums);
    for (size_t j = 0; j < x.size; j++) {
        const double *const z = kernel->transposed + j * stride, value = x.values[j];
        if (kernel->kind != PLA_RBF)
            pla_add_scaled(sums, value, z, stride);
        for (size_t b = 0; kernel->kind == PLA_RBF && b < stride; b += PLA_LANES)
            for (size_t lane = b; lane < b + PLA_LANES; lane++)
                sums[lane] += (value - z[lane]) * (value - z[lane]);
    }
}

void pla_kernel_map(const struct pla_kernel *kernel, struct pla_row row, double *out)
{
    const struct pla_matrix *const basis = &kernel->basis.rows;
    if (!basis->sparse)
        compare_dense(kernel, row, out);
    else if (kernel->kind != PLA_RBF)
        multiply_sparse(kernel, row, out);
    for (size_t b = 0; b < basis->count; b++) {
        if (basis->sparse && kernel->kind == PLA_RBF)
            out[b] = sparse_distance(row, pla_row_at(basis, b));
        if (kernel->kind == PLA_POLY)
            out[b] = pow(1 + out[b], (double)kernel->degree);
        if (kernel->kind == PLA_RBF)
            out[b] = exp(-kernel->gamma * out[b]);
    }
}
