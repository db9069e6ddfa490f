/*
 * For k rows, take k - 1 independent columns and the equation "the coefficients add up to 1". An
 * error bound shows that this square system's solution is positive. The other columns then add up
 * to zero too if the rank is only k - 1, which is found in exact arithmetic modulo a prime.
 */
#include "margin/proof.h"

#include <math.h>
#include <stdlib.h>

#include "data/rounding.h"
#include "data/vectors.h"
#include "perceptron.h"

/* Drawn at random, since sums of powers of two or ten meet a prime near one of them. */
static constexpr uint64_t PRIME = 2915696333923769447;

bool pla_is_clear(struct pla_row row, const double *weights, double clearance)
{
    double bulk = 0;
    for (size_t k = 0; k < row.size; k++)
        bulk += fabs(weights[pla_column_at(row, k)] * row.values[k]);
    return fabs(pla_score(row, weights)) >
           bulk * (clearance + pla_rounding(row.size, PLA_DOUBLE_UNIT)) +
               (double)row.size * 0x1p-1074;
}

/* An equation for each column that the rows use, with a term for each row. */
struct system {
    double *terms;
    size_t equations, unknowns;
};

static struct system gather(const struct pla_matrix *rows, const uint32_t *list, size_t count)
{
    struct system system = {.unknowns = count};
    size_t *equation_after = pla_allocate(rows->width, sizeof *equation_after), room = 0;
    for (size_t i = 0; i < count; i++) {
        const struct pla_row row = pla_row_at(rows, list[i]);
        for (size_t k = 0; k < row.size; k++) {
            size_t *const after = &equation_after[pla_column_at(row, k)];
            if (row.values[k] == 0)
                continue;
            if (!*after) {
                *after = ++system.equations;
                PLA_RESERVE(system.terms, room, *after * count);
                memset(system.terms + (*after - 1) * count, 0, count * sizeof(double));
            }
            system.terms[(*after - 1) * count + i] = pla_sign_at(rows, list[i]) * row.values[k];
        }
    }
    free(equation_after);
    return system;
}

/* Exactly, by a power of two, so that the greatest term is near 1. */
static void rescale(double *terms, size_t count)
{
    const double factor = pla_factor_for(pla_greatest(terms, count));
    for (size_t k = 0; k < count; k++)
        terms[k] *= factor;
}

static void subtract(double *from, double times, const double *terms, size_t count)
{
    for (size_t k = 0; times != 0 && k < count; k++)
        from[k] -= times * terms[k];
}

/* Fills the square matrix: equations chosen by complete pivoting, and a last one of ones. */
static bool choose_equations(const struct system *system, double *square)
{
    const size_t n = system->unknowns, size = system->equations * n;
    double *left = pla_duplicate(system->terms, size, sizeof *left);
    for (size_t e = 0; e < system->equations; e++)
        rescale(left + e * n, n);
    size_t chosen = 0;
    for (; chosen + 1 < n && size; chosen++) {
        size_t pivot = 0;
        for (size_t k = 1; k < size; k++)
            pivot = fabs(left[k]) > fabs(left[pivot]) ? k : pivot;
        if (left[pivot] == 0)
            break;
        double *const equation = left + pivot / n * n;
        memcpy(square + chosen * n, system->terms + pivot / n * n, n * sizeof *square);
        rescale(square + chosen * n, n);
        for (double *other = left; other < left + size; other += n)
            if (other != equation)
                subtract(other, other[pivot % n] / left[pivot], equation, n);
        memset(equation, 0, n * sizeof *equation);
    }
    for (size_t k = 0; k < n; k++)
        square[(n - 1) * n + k] = 1;
    free(left);
    return chosen + 1 == n;
}

/* Gauss-Jordan on [A | I]; the inverse is the right half. It need only be roughly right. */
static double *invert(const double *square, size_t n)
{
    double *both = pla_allocate(2 * n * n, sizeof *both);
    for (size_t i = 0; i < n; i++) {
        memcpy(both + 2 * n * i, square + n * i, n * sizeof *both);
        both[2 * n * i + n + i] = 1;
    }
    for (size_t k = 0; k < n; k++) {
        double *const here = both + 2 * n * k, *pivot = here;
        for (double *other = here; other < both + 2 * n * n; other += 2 * n)
            pivot = fabs(other[k]) > fabs(pivot[k]) ? other : pivot;
        const double divisor = pivot[k];
        for (size_t j = 0; j < 2 * n; j++) {
            const double term = pivot[j] / divisor;
            pivot[j] = here[j];
            here[j] = term;
        }
        for (double *other = both; other < both + 2 * n * n; other += 2 * n)
            if (other != here)
                subtract(other, other[k], here, 2 * n);
    }
    return both;
}

/*
 * With C near the inverse of A, and x its last column, the true solution is x + (CA)^-1 C r for the
 * residual r. If E = I - CA has norm below 1/2, entry i is within |C r|_i + 2 |E|_i max|C r| of x.
 * The allowance for rounding also covers the half ulp between a term and its decimal spelling.
 */
static bool solution_is_positive(const double *a, size_t n)
{
    const double rounding = (double)(n + 4) * 0x1p-52;
    double *both = invert(a, n), *vectors = pla_allocate(5 * n, sizeof *vectors);
    double *const residual = vectors, *const bulk = residual + n, *const shift = bulk + n;
    double *const spread = shift + n, *const product = spread + n, greatest_shift = 0;
    for (size_t i = 0; i < n; i++) {
        double sum = i + 1 == n ? -1 : 0, sizes = 0;
        for (size_t j = 0; j < n; j++) {
            const double term = a[i * n + j] * both[2 * n * (j + 1) - 1];
            sum += term;
            sizes += fabs(term);
            bulk[i] += fabs(a[i * n + j]);
        }
        residual[i] = fabs(sum) + rounding * sizes + 1e-300;
    }
    bool positive = true;
    for (size_t i = 0; i < n; i++) {
        const double *const c = both + 2 * n * i + n;
        memset(product, 0, n * sizeof *product);
        product[i] = 1;
        for (size_t j = 0; j < n; j++) {
            subtract(product, c[j], a + j * n, n);
            shift[i] += fabs(c[j]) * residual[j];
            spread[i] += fabs(c[j]) * bulk[j] * rounding;
        }
        for (size_t j = 0; j < n; j++)
            spread[i] += fabs(product[j]);
        greatest_shift = fmax(greatest_shift, shift[i]);
        positive &= spread[i] < 0.49;
    }
    for (size_t i = 0; i < n; i++)
        positive &= both[2 * n * (i + 1) - 1] > 1.01 * (shift[i] + 2 * spread[i] * greatest_shift);
    free(both);
    free(vectors);
    return positive;
}

static uint64_t times(uint64_t a, uint64_t b)
{
    return (uint64_t)((pla_wide)a * b % PRIME);
}

static uint64_t power(uint64_t base, uint64_t exponent)
{
    uint64_t result = 1;
    for (; exponent; exponent /= 2, base = times(base, base))
        result = exponent % 2 ? times(result, base) : result;
    return result;
}

/* Of the double itself in base 2, or in base 10 of its shortest spelling, times base^1200. */
static uint64_t residue(double value, uint64_t base)
{
    if (value == 0)
        return 0;
    struct pla_decimal parts = pla_shortest(value);
    if (base == 2) {
        parts.digits = (uint64_t)ldexp(frexp(fabs(value), &parts.exponent), 53);
        parts.exponent -= 53;
    }
    const uint64_t size =
        times(parts.digits, power(base, (uint64_t)(1200 + (int64_t)parts.exponent)));
    return value < 0 ? PRIME - size : size;
}

struct pla_residues pla_residues_of(double x, double y)
{
    return (struct pla_residues){{residue(x, 10), residue(x, 2)}, {residue(y, 10), residue(y, 2)}};
}

bool pla_are_in_line(const struct pla_residues *a, const struct pla_residues *b,
                     const struct pla_residues *c)
{
    for (size_t base = 0; base < 2; base++)
        if (times(PRIME + b->x[base] - a->x[base], PRIME + c->y[base] - a->y[base]) ==
            times(PRIME + c->x[base] - a->x[base], PRIME + b->y[base] - a->y[base]))
            return true;
    return false;
}

static bool is_singular(const struct system *system, uint64_t base)
{
    const size_t n = system->unknowns;
    uint64_t *reduced = pla_allocate(n * n, sizeof *reduced); /* by their first term, which is 1 */
    uint64_t *equation = pla_allocate(n, sizeof *equation);
    size_t rank = 0;
    for (size_t e = 0; e < system->equations && rank < n; e++) {
        for (size_t k = 0; k < n; k++)
            equation[k] = residue(system->terms[e * n + k], base);
        size_t first = 0;
        for (; first < n && (!equation[first] || reduced[first * n + first]); first++)
            for (size_t k = n; equation[first] && k-- > first;)
                equation[k] =
                    (equation[k] + times(PRIME - equation[first], reduced[first * n + k])) % PRIME;
        if (first == n)
            continue;
        const uint64_t inverse = power(equation[first], PRIME - 2);
        for (size_t k = first; k < n; k++)
            reduced[first * n + k] = times(equation[k], inverse);
        rank++;
    }
    free(reduced);
    free(equation);
    return rank < n;
}

bool pla_prove_inseparable(const struct pla_matrix *rows, const uint32_t *list, size_t count,
                           bool exactly, double *work)
{
    struct system system = gather(rows, list, count);
    double *square = pla_allocate(count * count, sizeof *square);
    /* Rows such as 0.1, 0.2, 0.3 are in line as written, though their doubles are not. */
    const bool proved = choose_equations(&system, square) && solution_is_positive(square, count) &&
                        (!exactly || system.equations < count || is_singular(&system, 10) ||
                         is_singular(&system, 2));
    *work += 6 * (double)(system.equations + count) * (double)(count * count) + (double)rows->width;
    free(square);
    free(system.terms);
    return proved;
}
