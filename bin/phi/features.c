#include "phi/features.h"

#include <inttypes.h>

#include "score/score.h"

static constexpr double COUNTLESS = 1e12;

/* The ways to choose `size` of `kinds` things with repeats: C(kinds + size - 1, size). */
static double multisets(double kinds, double size)
{
    const double fewer = fmin(size, kinds - 1), more = fmax(size, kinds - 1);
    double ways = kinds > 0;
    for (uint64_t k = 1; (double)k <= fewer && ways <= COUNTLESS; k++)
        ways = ways * (more + (double)k) / (double)k;
    return ways;
}

double pla_monomial_count(size_t width, uint64_t degree)
{
    return multisets((double)width + 1, (double)degree) - 1;
}

struct pla_monomial *pla_list_monomials(size_t width, size_t count)
{
    struct pla_monomial *list = pla_allocate(count, sizeof *list);
    size_t made = 0;
    for (; made < width; made++)
        list[made] = (struct pla_monomial){PLA_NO_COLUMN, (uint32_t)made};
    for (uint32_t parent = 0; made < count; parent++)
        for (uint32_t feature = list[parent].feature; feature < width; feature++)
            list[made++] = (struct pla_monomial){parent, feature};
    return list;
}

void pla_expand(const struct pla_monomial *monomials, size_t count, const double *x, double *out)
{
    for (size_t k = 0; k < count; k++) {
        const struct pla_monomial monomial = monomials[k];
        out[k] =
            (monomial.parent == PLA_NO_COLUMN ? 1 : out[monomial.parent]) * x[monomial.feature] + 0;
    }
}

/* As in "a^2*b". */
void pla_name_monomials(struct pla_names *names, const struct pla_names *features,
                        const struct pla_monomial *monomials, size_t count)
{
    struct last_factor {
        uint32_t rest, power;
    } *factors = pla_allocate(count, sizeof *factors);
    struct pla_text name = {};
    for (size_t k = 0; k < count; k++) {
        const uint32_t parent = monomials[k].parent, feature = monomials[k].feature;
        factors[k] = parent != PLA_NO_COLUMN && monomials[parent].feature == feature
                         ? (struct last_factor){factors[parent].rest, factors[parent].power + 1}
                         : (struct last_factor){parent, 1};
        name.size = 0;
        if (factors[k].rest != PLA_NO_COLUMN)
            pla_put_format(&name, "%s*", names->items[factors[k].rest]);
        pla_put_string(&name, features->items[feature]);
        if (factors[k].power > 1)
            pla_put_format(&name, "^%u", (unsigned)factors[k].power);
        pla_names_add(names, pla_text_span(&name));
    }
    free(name.bytes);
    free(factors);
}

/*
 * A monomial is `degree` factors in rising order, where index 0 stands for 1. Its index is its
 * place when monomials are ordered by their last factor, then the one before, and so on. That does
 * not depend on the number of features, which a stream of sparse rows does not tell.
 */
void pla_expand_sparse(struct pla_row row, size_t degree, uint32_t *indexes, double *values)
{
    size_t count = 0;
    uint32_t *powers = pla_allocate(row.size + 2, sizeof *powers); /* [0] is that of 1 */
    powers[0] = (uint32_t)degree;
    for (size_t lowest = 0; lowest < row.size;) {
        /* The next monomial: raise one of the lowest factors, and make the others 1. */
        const uint32_t others = powers[lowest] - 1;
        powers[lowest] = 0;
        powers[lowest + 1]++;
        powers[0] = others;
        double value = 1, index = 0;
        size_t place = others;
        for (size_t k = lowest + 1; place < degree; k++) {
            for (uint32_t repeat = 0; repeat < powers[k]; repeat++) {
                value *= row.values[k - 1];
                index += multisets(row.columns[k - 1], (double)++place);
            }
        }
        indexes[count] = (uint32_t)index;
        values[count++] = value + 0;
        lowest = others ? 0 : lowest + 1;
    }
    free(powers);
}

void pla_fourier_open(struct pla_fourier *fourier, size_t count, double gamma, uint64_t seed)
{
    struct pla_random random = pla_random_stream(seed, PLA_FOR_FOURIER, UINT32_MAX);
    *fourier = (struct pla_fourier){.seed = seed,
                                    .gamma = gamma,
                                    .frequencies = pla_interleaved(count, false),
                                    .phases = pla_allocate(count, sizeof(double))};
    for (size_t k = 0; k < count; k++)
        fourier->phases[k] = 2 * PLA_PI * pla_random_unit(&random);
}

/* The width of the output shows nothing of how it was made, so the first name does. */
void pla_name_fourier(struct pla_names *names, const struct pla_fourier *fourier, size_t width)
{
    struct pla_text name = {};
    for (size_t k = 0; k < fourier->frequencies.vectors; k++, name.size = 0) {
        pla_put_format(&name, "rbf%zu", k + 1);
        if (k == 0)
            pla_put_format(&name, "_width%zu_gamma%g_seed%" PRIu64, width, fourier->gamma,
                           fourier->seed);
        pla_names_add(names, pla_text_span(&name));
    }
    free(name.bytes);
}

void pla_fourier_widen(struct pla_fourier *fourier, const struct pla_schema *schema)
{
    struct pla_weights *const matrix = &fourier->frequencies;
    const double spread = sqrt(2 * fourier->gamma);
    PLA_RESERVE(matrix->values, fourier->room, schema->width * matrix->column_stride + 1);
    for (; fourier->width < schema->width; fourier->width++) {
        struct pla_random random =
            pla_random_stream(fourier->seed, PLA_FOR_FOURIER, pla_index_at(schema, fourier->width));
        double *const weights = matrix->values + fourier->width * matrix->column_stride;
        for (size_t k = 0; k < matrix->column_stride; k++)
            weights[k] = k < matrix->vectors ? spread * pla_random_normal(&random) : 0;
    }
}

void pla_fourier_map(const struct pla_fourier *fourier, const struct pla_matrix *rows, size_t i,
                     double *out)
{
    const size_t count = fourier->frequencies.vectors;
    const double size = sqrt(2 / (double)count);
    /* An overflow gives NaN below, which the writer refuses. */
    (void)PLA_KERNEL(pla_score_rows)(rows, nullptr, i, i + 1, &fourier->frequencies, out);
    for (size_t k = 0; k < count; k++)
        out[k] = size * cos(out[k] + fourier->phases[k]);
}
