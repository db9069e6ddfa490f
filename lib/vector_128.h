/* The primitives of vector.h in two lanes: for SSE2, for NEON, and otherwise in plain words. */
#if defined __SSE2__
#include <emmintrin.h>

INLINE uint64_t byte_bits(bytes mask)
{
    return (unsigned)_mm_movemask_epi8((__m128i)mask);
}

INLINE words shift_up(words w, words count)
{
    const __m128i low = _mm_sll_epi64((__m128i)w, (__m128i)count);
    const __m128i high = _mm_sll_epi64((__m128i)w, _mm_shuffle_epi32((__m128i)count, 0xee));
    return (words)_mm_move_sd((__m128d)high, (__m128d)low);
}

INLINE words byte_sum(words w)
{
    return (words)_mm_sad_epu8((__m128i)w, _mm_setzero_si128());
}

INLINE words eight_digits(words w)
{
    const __m128i twos = _mm_srli_epi16(_mm_mullo_epi16((__m128i)w, _mm_set1_epi16(0x0a01)), 8);
    const __m128i fours = _mm_madd_epi16(twos, _mm_set1_epi32(0x00010064));
    return (words)_mm_mul_epu32(fours, _mm_set1_epi64x(10000)) + ((words)fours >> 32);
}

/* SSE2 compares only the halves of a word. */
INLINE words is_zero(words w)
{
    const __m128i halves = _mm_cmpeq_epi32((__m128i)w, _mm_setzero_si128());
    return (words)(halves & _mm_shuffle_epi32(halves, 0xb1));
}

INLINE words is_negative(words w)
{
    return (words)_mm_shuffle_epi32(_mm_srai_epi32((__m128i)w, 31), 0xf5);
}

#define HAS_COMPARISONS

#elif defined __ARM_NEON
#include <arm_neon.h>

/* Each byte keeps a different bit, and the sum of each half gathers them. */
INLINE uint64_t byte_bits(bytes mask)
{
    const uint8x16_t kept = (uint8x16_t)((words)mask & UINT64_C(0x8040201008040201));
    return vaddv_u8(vget_low_u8(kept)) | (uint64_t)vaddv_u8(vget_high_u8(kept)) << 8;
}

/* The instruction takes the lowest byte of the count as signed, so large ones are masked. */
INLINE words shift_up(words w, words count)
{
    return (words)vshlq_u64((uint64x2_t)w, (int64x2_t)count) & (words)(count < 64);
}

INLINE words byte_sum(words w)
{
    return (words)vpaddlq_u32(vpaddlq_u16(vpaddlq_u8((uint8x16_t)w)));
}

INLINE words eight_digits(words w)
{
    const uint16x8_t twos = vshrq_n_u16(vmulq_n_u16((uint16x8_t)w, 0x0a01), 8);
    const uint64x2_t fours = (uint64x2_t)vshrq_n_u32(vmulq_n_u32((uint32x4_t)twos, 0x00640001), 16);
    return (words)vmlal_n_u32(vshrq_n_u64(fours, 32), vmovn_u64(fours), 10000);
}

#else

INLINE uint64_t byte_bits(bytes mask)
{
    const words kept = ((words)mask & UINT64_C(0x8040201008040201)) * EACH_BYTE(1) >> 56;
    return kept[0] | kept[1] << 8;
}

INLINE words shift_up(words w, words count)
{
    return (w << (count & 63)) & (words)(count < 64);
}

INLINE words byte_sum(words w)
{
    return w * EACH_BYTE(1) >> 56;
}

INLINE words eight_digits(words w)
{
    const words twos = (w * 10 + (w >> 8)) & UINT64_C(0x00ff00ff00ff00ff);
    const words fours = (twos * 100 + (twos >> 16)) & UINT64_C(0x0000ffff0000ffff);
    return (fours & 0xffff) * 10000 + (fours >> 32);
}

#endif

INLINE void list_bits(uint32_t *out, uint32_t base, uint64_t bits)
{
    for (; bits; out += 4)
        bits = list_four_bits(out, base, bits);
}

INLINE words widen(const uint32_t *places)
{
    return (words){places[0], places[1]};
}

INLINE words gather(const char *text, const uint32_t *places)
{
    return (words){pla_load_word(text + places[0]), pla_load_word(text + places[1])};
}

INLINE unsigned lane_bits(words mask)
{
#ifdef __SSE2__
    return (unsigned)_mm_movemask_pd((__m128d)mask);
#else
    return (unsigned)(mask[0] >> 63 | mask[1] >> 63 << 1);
#endif
}

INLINE doubles power_of_ten(words k)
{
    return (doubles){small_powers[k[0] & 7], small_powers[k[1] & 7]};
}

INLINE doubles load_first(const double *from, size_t count)
{
    return (doubles){count ? from[0] : 0, 0};
}

INLINE doubles sum_each(const doubles *v)
{
    return (doubles){v[0][0], v[1][0]} + (doubles){v[0][1], v[1][1]};
}

INLINE floats add_neighbours(floats a, floats b)
{
    return __builtin_shufflevector(a, b, 0, 2, 4, 6) + __builtin_shufflevector(a, b, 1, 3, 5, 7);
}

INLINE floats sum_each_float(const floats *v)
{
    return add_neighbours(add_neighbours(v[0], v[1]), add_neighbours(v[2], v[3]));
}
