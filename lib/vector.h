/*
 * Vectors of LANES doubles or words, with C's operators, and the primitives that C has no operator
 * for. Each instruction set's header defines these:
 *
 *   byte_bits(mask)            bit i is the top bit of byte i
 *   list_bits(out, base, bits) writes base + i for each bit i; may scribble on 64 entries
 *   widen(places)              LANES offsets as words
 *   gather(p, places)          the word at each rising offset; may read 128 bytes from the first
 *   lane_bits(mask)            bit i is the top bit of lane i
 *   shift_up(w, n)             w << n, and 0 where n is 64 or more
 *   byte_sum(w)                the sum of each lane's bytes, which is below 256
 *   eight_digits(w)            the number that each lane's digit values spell, first byte first
 *   power_of_ten(k)            10^(k mod 8)
 *   load_first(p, n)           n doubles, fewer than LANES, then zeros; reads no more
 *   sum_each(vectors)          lane i is the sum of the lanes of vectors[i]
 *   sum_each_float(vectors)    the same for floats; only for up to four lanes
 */
#ifndef PLA_VECTOR_H
#define PLA_VECTOR_H

#include "number.h"

#define INLINE [[gnu::always_inline]] static inline
#define UNROLLED _Pragma("GCC unroll 16")

/* A kernel may keep to shorter vectors than its set has. */
#ifndef MOST_LANES
#define MOST_LANES 8
#endif

#if defined PLA_SET_avx512
#define LANES MOST_LANES
#define NAMED(kernel) kernel##_avx512
#elif defined PLA_SET_avx2
#define LANES 4
#define NAMED(kernel) kernel##_avx2
#else
#define LANES 2
#define NAMED(kernel) kernel##_portable
#endif

typedef double doubles __attribute__((vector_size(8 * LANES)));
typedef uint64_t words __attribute__((vector_size(8 * LANES)));
typedef int64_t integers __attribute__((vector_size(8 * LANES)));
typedef float floats __attribute__((vector_size(8 * LANES)));
typedef float few_floats __attribute__((vector_size(4 * LANES)));
typedef uint32_t counts __attribute__((vector_size(8 * LANES)));
typedef signed char signed_bytes __attribute__((vector_size(8 * LANES)));
typedef unsigned char bytes __attribute__((vector_size(8 * LANES)));

#define EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (uint8_t)(value))
constexpr uint64_t SIGN_BIT = UINT64_C(1) << 63;

static const double small_powers[8] = {1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7};

INLINE doubles load(const double *from)
{
    doubles vector;
    memcpy(&vector, from, sizeof vector);
    return vector;
}

INLINE floats load_floats(const float *from)
{
    floats vector;
    memcpy(&vector, from, sizeof vector);
    return vector;
}

INLINE void store(double *to, doubles vector)
{
    memcpy(to, &vector, sizeof vector);
}

INLINE words choose(words mask, words yes, words no)
{
    return (yes & mask) | (no & ~mask);
}

INLINE doubles magnitude(doubles vector)
{
    return (doubles)((words)vector & ~SIGN_BIT);
}

INLINE bytes load_bytes(const char *from)
{
    bytes vector;
    memcpy(&vector, from, sizeof vector);
    return vector;
}

/* The bits of 64 bytes for which a test on the vector `some` holds. */
#define FIND_BYTES(bits, text, test)                                                               \
    uint64_t bits = 0;                                                                             \
    UNROLLED                                                                                       \
    for (size_t i = 0; i < 64; i += sizeof(bytes)) {                                               \
        const bytes some = load_bytes((text) + i);                                                 \
        (bits) |= byte_bits((bytes)(test)) << i;                                                   \
    }

/* The place of the lowest bit that is set; any number if none is. */
INLINE uint32_t lowest_bit(uint64_t bits)
{
#ifdef __BMI__
    return (uint32_t)__builtin_ia32_tzcnt_u64(bits);
#else
    return (uint32_t)__builtin_ctzll(bits | SIGN_BIT);
#endif
}

/* Lists four, set or not, since a loop that stops exactly is mispredicted. Returns the rest. */
INLINE uint64_t list_four_bits(uint32_t *out, uint32_t base, uint64_t bits)
{
    UNROLLED
    for (int i = 0; i < 4; i++) {
        /* Volatile stores keep the compiler from packing these into a vector, which is slower. */
        ((volatile uint32_t *)out)[i] = base + lowest_bit(bits);
        bits &= bits - 1;
    }
    return bits;
}

#if LANES == 8
#include "vector_avx512.h"
#elif LANES == 4
#include "vector_avx2.h"
#else
#include "vector_128.h"
#endif

/* These give all ones in the lanes where they hold. */
#ifndef HAS_COMPARISONS
INLINE words is_zero(words w)
{
    return (words)(w == 0);
}

INLINE words is_negative(words w)
{
    return (words)((integers)w >> 63);
}
#endif

/* padded += step * values */
INLINE void add_scaled(double *padded, double step, const double *values, size_t size)
{
    size_t j = 0;
    /* Rolled up, the loop is so short that its speed depends on where the linker puts it. */
#pragma GCC unroll 4
    for (; j + LANES <= size; j += LANES)
        store(padded + j, load(padded + j) + step * load(values + j));
    if (j < size)
        store(padded + j, load(padded + j) + step * load_first(values + j, size - j));
}

/* The sum of the lanes, in every lane. */
INLINE doubles sum_all(doubles vector)
{
    doubles copies[LANES];
    UNROLLED
    for (int i = 0; i < LANES; i++)
        copies[i] = vector;
    return sum_each(copies);
}

#endif
