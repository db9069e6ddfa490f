/* How far a quick sum can be from the reference sum. */
#ifndef PLA_ROUNDING_H
#define PLA_ROUNDING_H

#include "macros.h"

/*
 * The one bound on rounding, which every shortcut rests on.
 *
 * Let A be at least the sum of |w[j] * x[j]|; by Cauchy-Schwarz, |w| * |x| will do. A rounding
 * changes a term by a share of at most u, which is 2^-53 for doubles and 2^-24 for floats. If a sum
 * takes each term through at most n additions, then in whatever order it adds them, and even if w,
 * x and their product are each rounded first, it is within about (n + 3) * u * A of the true score.
 * Two such sums therefore differ by less than pla_rounding(n, u) * A. So where a quick sum is that
 * far from a threshold, the reference sum lies on the same side of it.
 */
static inline double pla_rounding(size_t additions, double unit)
{
    return 2 * (double)(additions + 4) * unit;
}

constexpr double PLA_DOUBLE_UNIT = 0x1p-53;
constexpr double PLA_FLOAT_UNIT = 0x1p-24;

/* Squared lengths in this range are too far from overflow and underflow to upset that bound. */
static inline bool pla_is_moderate(double square)
{
    return square > 1e-60 && square < 1e60;
}

#endif
