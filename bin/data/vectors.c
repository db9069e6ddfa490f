#include "data/vectors.h"

#include <math.h>

double pla_dot(const double *a, const double *b, size_t size)
{
    double sums[4] = {};
    size_t j = 0;
    for (; j + 4 <= size; j += 4)
        for (size_t lane = 0; lane < 4; lane++)
            sums[lane] += a[j + lane] * b[j + lane];
    for (; j < size; j++)
        sums[0] += a[j] * b[j];
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

double pla_factor_for(double size)
{
    int exponent = 0;
    frexp(size, &exponent);
    return ldexp(1, PLA_MAX(PLA_MIN(-exponent, 1000), -1000));
}

double pla_greatest(const double *values, size_t size)
{
    double greatest = 0;
    for (size_t k = 0; k < size; k++)
        greatest = PLA_MAX(greatest, fabs(values[k]));
    return greatest;
}

double pla_length(const double *values, size_t size)
{
    double square = pla_dot(values, values, size);
    if (square > 1e-280 && square < 1e280)
        return sqrt(square);
    const double factor = pla_factor_for(pla_greatest(values, size));
    square = 0;
    for (size_t k = 0; k < size; k++)
        square += values[k] * factor * (values[k] * factor);
    return sqrt(square) / factor;
}

double pla_normalise(double *values, size_t size)
{
    const double length = pla_length(values, size);
    for (size_t k = 0; k < size && length > 0; k++)
        values[k] /= length;
    return length;
}
