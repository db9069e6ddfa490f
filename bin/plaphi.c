/* plaphi: map each row to another feature space. */
#include <inttypes.h>
#include <stdlib.h>

#include "command/filter.h"
#include "learn/features.h"
#include "rows/writer.h"

/* So many, with their indexes, are sure to fit the longest line. */
enum { MOST_FEATURES = 7000000 };

static uint64_t degree = 2, fourier_count, seed = 1;
static double kernel_gamma = 1;

static const struct pla_option options[] = {
    {'d', "degree", "K", PLA_COUNTING, &degree, "all monomials of degree 1 to K (2)"},
    {0, "rbf", "N", PLA_COUNTING, &fourier_count, "N random Fourier features instead"},
    {0, "gamma", "G", PLA_POSITIVE, &kernel_gamma, "for the kernel exp(-G * distance^2) (1)"},
    {'s', "seed", "N", PLA_WHOLE, &seed, "seed for the Fourier features (1)"},
    {0},
};

static const struct pla_tool tool = {
    .name = "plaphi",
    .operands = "[file ...]",
    .purpose = "Map each row to another feature space, where a plane can do more.",
    .example = "plaphi -d 2 xor | plaaug | platrain > w",
    .writes_rows = true,
    .options = {options, pla_filter_options, pla_row_options},
};

static struct pla_reader reader;
static struct pla_fourier fourier;
static struct pla_monomial *monomials;
static size_t new_width;

static const char too_wide[] =
    "the expansion would pass the limit of 7000000 features a row, which "
    "keeps lines under 256 MiB; lower --degree, or use --rbf";

static struct pla_mapped map_dense(uint64_t i, struct pla_workspace *space)
{
    PLA_RESERVE(space->values, space->values_room, pla_padded(new_width));
    if (fourier_count)
        pla_fourier_map(&fourier, &reader.block, i, space->values);
    else
        pla_expand(monomials, new_width, pla_row_at(&reader.block, i).values, space->values);
    return (struct pla_mapped){{space->values, NULL, new_width}, reader.notes[i].label, NULL};
}

static struct pla_mapped map_sparse(uint64_t i, struct pla_workspace *space)
{
    const struct pla_row row = pla_row_at(&reader.block, i);
    const double count = pla_monomial_count(row.size, degree);
    if (count > MOST_FEATURES)
        return (struct pla_mapped){.failure = too_wide};
    if (row.size && pla_monomial_count(row.columns[row.size - 1], degree) > PLA_GREATEST_INDEX)
        return (struct pla_mapped){.failure =
                                       "the expansion would pass the index limit of 67108864 "
                                       "(2^26); lower --degree, or use --rbf"};
    PLA_RESERVE(space->values, space->values_room, (size_t)count + 1);
    PLA_RESERVE(space->indexes, space->indexes_room, (size_t)count + 1);
    pla_expand_sparse(row, degree, space->indexes, space->values);
    return (struct pla_mapped){
        {space->values, space->indexes, (size_t)count}, reader.notes[i].label, NULL};
}

static void begin_dense_output(void)
{
    const double count =
        fourier_count ? (double)fourier_count : pla_monomial_count(reader.form.width, degree);
    if (count > MOST_FEATURES)
        pla_die_at_row(&reader, 0, too_wide);
    new_width = (size_t)count;
    if (!fourier_count)
        monomials = pla_list_monomials(reader.form.width, new_width);
    struct pla_names names = {0};
    struct pla_text name = {0};
    for (size_t k = 0; k < fourier_count && reader.form.names.count; k++, name.size = 0) {
        pla_put_format(&name, "rbf%zu", k + 1);
        /* The width of the output shows none of these, so a model checks them by this name. */
        if (k == 0)
            pla_put_format(&name, "_width%zu_gamma%g_seed%" PRIu64, reader.form.width, kernel_gamma,
                           seed);
        pla_names_add(&names, pla_text_span(&name));
    }
    if (!fourier_count && reader.form.names.count)
        pla_name_monomials(&names, &reader.form.names, monomials, new_width);
    pla_put_heading(&reader, &names, reader.notes[0].label);
    pla_names_free(&names);
    free(name.bytes);
}

int main(int argc, char **argv)
{
    struct pla_request request = pla_filter_request(pla_parse_options(&tool, argc, argv));
    pla_conflict("degree", "rbf");
    pla_requires("gamma", "rbf");
    if (fourier_count > MOST_FEATURES)
        pla_misuse("--rbf is over the limit of %d features a row", MOST_FEATURES);
    if (fourier_count)
        pla_fourier_open(&fourier, fourier_count, kernel_gamma, seed);
    request.raw_indexes = !fourier_count;
    request.zero_refusal = fourier_count ? NULL : "run plaphi before plaaug, on indexes from 1";
    pla_reader_open(&reader, &request);

    while (pla_next_block(&reader)) {
        const struct pla_matrix *const block = &reader.block;
        if (block->sparse && !fourier_count) {
            const double usual =
                pla_monomial_count(pla_matrix_size(block) / block->count + 1, degree);
            pla_write_mapped(block->count, (size_t)PLA_MIN(usual, MOST_FEATURES), map_sparse,
                             &reader);
            continue;
        }
        if (!new_width)
            begin_dense_output();
        if (fourier_count)
            pla_fourier_widen(&fourier, &reader.form);
        pla_write_mapped(block->count, new_width, map_dense, &reader);
    }
    pla_exit(0);
}
