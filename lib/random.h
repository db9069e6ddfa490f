/* Steele, Lea and Flood's SplitMix64, so that a seed means the same run on every libc. */
#ifndef PLA_RANDOM_H
#define PLA_RANDOM_H

#include <math.h>
#include <stdint.h>

#include "number.h"

constexpr double PLA_PI = 3.14159265358979323846;

struct pla_random {
    uint64_t state;
};

/* Each use of a seed has streams of its own. Seeded results depend on these values. */
enum pla_purpose {
    PLA_FOR_ORDER,
    PLA_FOR_START,
    PLA_FOR_TARGET,
    PLA_FOR_POINTS,
    PLA_FOR_NOISE,
    PLA_FOR_FOURIER,
    PLA_FOR_REFINING,
    PLA_FOR_FOLDS,
};

static inline uint64_t pla_scramble(uint64_t bits)
{
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

static inline struct pla_random pla_random_stream(uint64_t seed, enum pla_purpose purpose,
                                                  uint64_t stream)
{
    return (struct pla_random){pla_scramble(pla_scramble(seed) + (stream << 8 | purpose))};
}

static inline uint64_t pla_random_bits(struct pla_random *random)
{
    return pla_scramble(random->state += UINT64_C(0x9e3779b97f4a7c15));
}

/* In [0, bound), with a bias below bound / 2^64. */
static inline uint64_t pla_random_below(struct pla_random *random, uint64_t bound)
{
    return (uint64_t)((pla_wide)pla_random_bits(random) * bound >> 64);
}

/* A step of Fisher and Yates's shuffle: adds an item to `count` that are in a random order. */
static inline void pla_shuffle_in(uint32_t *items, size_t count, size_t item,
                                  struct pla_random *random)
{
    const size_t place = pla_random_below(random, count + 1);
    items[count] = items[place];
    items[place] = (uint32_t)item;
}

/* In [0, 1). */
static inline double pla_random_unit(struct pla_random *random)
{
    return (double)(int64_t)(pla_random_bits(random) >> 11) * 0x1p-53;
}

/* In [-1, 1). */
static inline double pla_random_signed(struct pla_random *random)
{
    return 2 * pla_random_unit(random) - 1;
}

/* Standard normal, by Marsaglia's polar method. */
static inline double pla_random_normal(struct pla_random *random)
{
    for (;;) {
        const double u = pla_random_signed(random), v = pla_random_signed(random);
        const double square = u * u + v * v;
        if (square > 0 && square < 1)
            return u * sqrt(-2 * log(square) / square);
    }
}

#endif
