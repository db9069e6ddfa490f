/* plaphi: map each row to another feature space. */
#include <inttypes.h>

#include "data/match.h"
#include "files.h"
#include "filter/filter.h"
#include "lines.h"
#include "phi/features.h"
#include "phi/kernel.h"
#include "reader.h"

static uint64_t degree = 2, fourier_count, seed = 1;
static double kernel_gamma = 1;
static struct pla_kernel kernel;
static const char *basis_path;

static const struct pla_option options[] = {
    {'d', "degree", "K", PLA_COUNTING, &degree, "all monomials of degree 1 to K (2)"},
    {0, "rbf", "N", PLA_COUNTING, &fourier_count, "N random Fourier features instead"},
    {0, "kernel", PLA_KERNEL_NAMES, PLA_CHOICE, &kernel.kind,
     "kernel values instead; poly is (1 + x.z)^K"},
    {0, "basis", "FILE", PLA_STRING, &basis_path, "the rows to take them with"},
    {0, "gamma", "G", PLA_POSITIVE, &kernel_gamma, "for the kernel exp(-G * distance^2) (1)"},
    {'s', "seed", "N", PLA_WHOLE, &seed, "seed for the Fourier features (1)"},
    {},
};

static const struct pla_tool tool = {
    .name = "plaphi",
    .operands = "[file ...]",
    .purpose = "Map each row to another feature space, where a plane can do more.",
    .example = "plaphi -d 2 xor | plaaug | platrain > w",
    .writes = PLA_WRITES_ROWS,
    .options = {options, pla_filter_options, pla_row_options},
};

static struct pla_fourier fourier;
static struct pla_monomial *monomials;
static size_t new_width;
static struct pla_text step; /* what the history says of this filter */

#define TOO_WIDE                                                                                   \
    "the expansion would pass the limit of 7000000 features a row, which keeps lines under 256 "   \
    "MiB; lower --degree, or use --rbf"

static void map_dense(struct pla_reader *reader, struct pla_block *block)
{
    double *const values = pla_workspace_for(block->worker, new_width)->values;
    for (size_t i = 0; i < block->matrix.count; i++) {
        if (basis_path)
            pla_kernel_map(&kernel, pla_row_at(&block->matrix, i), values);
        else if (fourier_count)
            pla_fourier_map(&fourier, &block->matrix, i, values);
        else
            pla_expand(monomials, new_width, pla_row_at(&block->matrix, i).values, values);
        pla_put_mapped(reader, block, i, (struct pla_row){values, nullptr, new_width});
    }
}

/* New indexes need new frequencies, which must not change while another block uses them. */
static void map_sparse_to_fourier(struct pla_reader *reader, struct pla_block *block)
{
    pla_await_turn(&reader->turn, block->number);
    pla_number_columns(block, &reader->schema.indexes, true);
    reader->schema.width = block->matrix.width;
    pla_fourier_widen(&fourier, &reader->schema);
    map_dense(reader, block);
}

static void map_sparse(struct pla_reader *reader, struct pla_block *block)
{
    pla_refuse_index_0(block, "and run plaphi before plaaug");
    for (size_t i = 0; i < block->matrix.count; i++) {
        const struct pla_row row = pla_row_at(&block->matrix, i);
        const double count = pla_monomial_count(row.size, degree);
        if (count > (double)PLA_MOST_FEATURES) {
            pla_refuse(block, &block->rows[i], TOO_WIDE);
        } else if (row.size && pla_monomial_count(row.columns[row.size - 1], degree) >
                                   (double)PLA_GREATEST_INDEX) {
            pla_refuse(block, &block->rows[i],
                       "the expansion would pass the index limit of 67108864 (2^26); lower "
                       "--degree, or use --rbf");
        } else {
            const struct pla_workspace *const space =
                pla_workspace_for(block->worker, (size_t)count);
            pla_expand_sparse(row, degree, space->indexes, space->values);
            pla_put_mapped(reader, block, i,
                           (struct pla_row){space->values, space->indexes, (size_t)count});
        }
    }
}

static void name_kernel_values(struct pla_names *names, const struct pla_reader *reader)
{
    const struct pla_names *const own = &reader->schema.names;
    const struct pla_names *const basis = &kernel.reader.schema.names;
    const size_t k = pla_names_differ(own, basis);
    if (k != PLA_NONE)
        PLA_DIE_HERE(reader, "the columns differ: \"%s\" stands where the basis has \"%s\"",
                     PLA_SHOW_STRING(own->items[k]), PLA_SHOW_STRING(basis->items[k]));
    const char *const history = kernel.reader.schema.history;
    if (history && strcmp(history, reader->schema.history) != 0)
        PLA_DIE_HERE(reader, "these rows went through %s, but the basis through %s",
                     PLA_SHOW_HISTORY(reader->schema.history), PLA_SHOW_HISTORY(history));
    struct pla_text name = {};
    while (own->count && names->count < new_width) {
        name.size = 0;
        pla_put_format(&name, "k%zu", names->count + 1);
        pla_names_add(names, pla_text_span(&name));
    }
    free(name.bytes);
}

static void put_names(struct pla_reader *reader)
{
    const struct pla_schema *const schema = &reader->schema;
    struct pla_names names = {};
    /* Sparse rows give the label no name, but the dense rows made from them need one. */
    if (schema->sparse && schema->names.count && (basis_path || fourier_count) &&
        reader->columns.label != PLA_NONE)
        reader->label_name = pla_string_of(pla_span_of("label"));
    if (basis_path)
        name_kernel_values(&names, reader);
    else if (fourier_count && schema->names.count)
        pla_name_fourier(&names, &fourier, schema->names.count);
    else if (schema->names.count && (!schema->sparse || degree == 1))
        pla_name_monomials(&names, &schema->names, monomials, new_width);
    pla_put_heading(reader, &names, pla_text_string(&step));
    pla_names_free(&names);
}

static void begin_kernel(struct pla_reader *reader)
{
    kernel.degree = degree;
    kernel.gamma = kernel_gamma;
    pla_read_basis(&kernel, basis_path, reader);
    new_width = kernel.basis.rows.count;
    reader->work = map_dense;
    reader->block_size = pla_block_size_for(4 * new_width / (reader->columns.features + 1));
    pla_put_format(&step, "plaphi --kernel %s",
                   PLA_SHOW(pla_choice_at(PLA_KERNEL_NAMES, kernel.kind)));
    if (kernel.kind == PLA_POLY)
        pla_put_format(&step, " -d %" PRIu64, degree);
    if (kernel.kind == PLA_RBF) {
        pla_put_string(&step, " --gamma ");
        pla_put_number(&step, kernel_gamma);
    }
    pla_put_format(&step, " --basis (rows %08x)", kernel.digest);
}

static void begin_features(struct pla_reader *reader)
{
    const bool sparse = reader->schema.sparse;
    const size_t width = sparse ? reader->dialect.header.count : reader->columns.features;
    const double count =
        fourier_count ? (double)fourier_count : pla_monomial_count(width, sparse ? 1 : degree);
    if (count > (double)PLA_MOST_FEATURES)
        PLA_DIE_HERE(reader, TOO_WIDE);
    new_width = (size_t)count;
    reader->work = !sparse ? map_dense : fourier_count ? map_sparse_to_fourier : map_sparse;
    reader->block_size = pla_block_size_for(sparse ? 32 : new_width / (width + 1));
    if (fourier_count) {
        pla_put_format(&step, "plaphi --rbf %" PRIu64 " -s %" PRIu64 " --gamma ", fourier_count,
                       seed);
        pla_put_number(&step, kernel_gamma);
        pla_put_format(&step, " (of %zu features)", width);
        pla_fourier_widen(&fourier, &(struct pla_schema){.width = sparse ? 0 : width});
        return;
    }
    monomials = pla_list_monomials(width, new_width);
    if (degree > 1)
        pla_put_format(&step, "plaphi -d %" PRIu64 "%s", degree,
                       sparse ? " " PLA_SPARSE_ORDER : "");
}

static void begin(struct pla_reader *reader)
{
    pla_begin_filter(reader);
    if (reader->total)
        return;
    (basis_path ? begin_kernel : begin_features)(reader);
    /* Even rows with no names must state their basis, or the other order of sparse monomials. */
    if (!reader->dialect.header.count && !reader->dialect.history &&
        (basis_path || (reader->schema.sparse && !fourier_count && degree > 1)))
        pla_put_heading(reader, &reader->schema.names, pla_text_string(&step));
}

int main(int argc, char **argv)
{
    static struct pla_reader reader;
    reader = pla_filter_reader(pla_parse_options(&tool, argc, argv));
    kernel.reader.selection = reader.selection;
    /* With -u, only the basis has a label for -l to name. */
    if (!basis_path)
        pla_conflict("unlabeled", "label");
    if (pla_given("unlabeled"))
        reader.selection.label = nullptr;
    pla_conflict("degree", "rbf");
    pla_conflict("kernel", "rbf");
    pla_requires("kernel", "basis");
    pla_requires("basis", "kernel");
    if (pla_given("gamma") && !fourier_count && kernel.kind != PLA_RBF)
        pla_usage_error("--gamma needs --rbf or --kernel rbf");
    if (pla_given("degree") && basis_path && kernel.kind != PLA_POLY)
        pla_usage_error("of the kernels, only poly takes --degree");
    if (basis_path)
        pla_declare_input(basis_path);
    if (fourier_count > PLA_MOST_FEATURES)
        pla_usage_error("--rbf is over the limit of %d features a row", PLA_MOST_FEATURES);
    if (fourier_count)
        pla_fourier_open(&fourier, fourier_count, kernel_gamma, seed);
    reader.begin = begin;
    reader.named = put_names;
    pla_read(&reader);
    pla_exit(0);
}
