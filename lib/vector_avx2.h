/* The primitives of vector.h for AVX2. */
#include <immintrin.h>

INLINE uint64_t byte_bits(bytes mask)
{
    return (uint32_t)_mm256_movemask_epi8((__m256i)mask);
}

/* For each byte, the places of its bits, lowest first. Each macro doubles the list before. */
#define BITS_1(rest) rest, (rest) << 8
#define BITS_2(rest) BITS_1(rest), BITS_1((rest) << 8 | 1)
#define BITS_3(rest) BITS_2(rest), BITS_2((rest) << 8 | 2)
#define BITS_4(rest) BITS_3(rest), BITS_3((rest) << 8 | 3)
#define BITS_5(rest) BITS_4(rest), BITS_4((rest) << 8 | 4)
#define BITS_6(rest) BITS_5(rest), BITS_5((rest) << 8 | 5)
#define BITS_7(rest) BITS_6(rest), BITS_6((rest) << 8 | 6)
static const uint64_t bit_places[256] = {BITS_7(UINT64_C(0)), BITS_7(UINT64_C(7))};

/* A byte of bits at a time, unless they are few. Adding in words keeps the bases in a vector. */
INLINE void list_bits(uint32_t *out, uint32_t base, uint64_t bits)
{
    if (__builtin_popcountll(bits) <= 8) {
        if ((bits = list_four_bits(out, base, bits)))
            list_four_bits(out + 4, base, bits);
        return;
    }
    words bases = (words)((counts){} + base);
    UNROLLED
    for (unsigned i = 0; i < 64; i += 8) {
        const unsigned some = bits >> i & 0xff;
        const counts places =
            (counts)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)&bit_places[some])) +
            (counts)bases;
        memcpy(out, &places, sizeof places);
        out += __builtin_popcount(some);
        bases += UINT64_C(0x800000008);
    }
}

INLINE words widen(const uint32_t *places)
{
    return (words)_mm256_cvtepu32_epi64(_mm_loadu_si128((const void *)places));
}

INLINE words gather(const char *text, const uint32_t *places)
{
    __m256i each[LANES];
    UNROLLED
    for (int i = 0; i < LANES; i++)
        each[i] = _mm256_set1_epi64x((int64_t)pla_load_word(text + places[i]));
    return (words)_mm256_blend_epi32(_mm256_blend_epi32(each[0], each[1], 0x0c),
                                     _mm256_blend_epi32(each[2], each[3], 0xc0), 0xf0);
}

INLINE unsigned lane_bits(words mask)
{
    return (unsigned)_mm256_movemask_pd((__m256d)mask);
}

INLINE words shift_up(words w, words count)
{
    return (words)_mm256_sllv_epi64((__m256i)w, (__m256i)count);
}

INLINE words byte_sum(words w)
{
    return (words)_mm256_sad_epu8((__m256i)w, _mm256_setzero_si256());
}

INLINE words eight_digits(words w)
{
    const __m256i twos = _mm256_maddubs_epi16((__m256i)w, _mm256_set1_epi16(0x010a));
    const __m256i fours = _mm256_madd_epi16(twos, _mm256_set1_epi32(0x00010064));
    return (words)_mm256_mul_epu32(fours, _mm256_set1_epi64x(10000)) + ((words)fours >> 32);
}

/* The lower half of each of these doubles is 0, so one step can pick the upper halves. */
INLINE doubles power_of_ten(words k)
{
    const __m256i upper = _mm256_setr_epi32(0x3ff00000, 0x40240000, 0x40590000, 0x408f4000,
                                            0x40c38800, 0x40f86a00, 0x412e8480, 0x416312d0);
    return (doubles)((words)_mm256_permutevar8x32_epi32(upper, (__m256i)k) << 32);
}

INLINE doubles load_first(const double *from, size_t count)
{
    return _mm256_maskload_pd(from, (__m256i)((integers){0, 1, 2, 3} < (int64_t)count));
}

INLINE doubles sum_each(const doubles *v)
{
    const __m256d low = _mm256_unpacklo_pd(v[0], v[1]) + _mm256_unpackhi_pd(v[0], v[1]);
    const __m256d high = _mm256_unpacklo_pd(v[2], v[3]) + _mm256_unpackhi_pd(v[2], v[3]);
    return _mm256_blend_pd(low, high, 0xc) + _mm256_permute2f128_pd(low, high, 0x21);
}

INLINE floats add_neighbours(floats a, floats b)
{
    return _mm256_shuffle_ps(a, b, 0x88) + _mm256_shuffle_ps(a, b, 0xdd);
}

INLINE floats sum_each_float(const floats *v)
{
    const __m256 low = add_neighbours(add_neighbours(v[0], v[1]), add_neighbours(v[2], v[3]));
    const __m256 high = add_neighbours(add_neighbours(v[4], v[5]), add_neighbours(v[6], v[7]));
    return _mm256_blend_ps(low, high, 0xf0) + _mm256_permute2f128_ps(low, high, 0x21);
}
