/* The primitives of vector.h for AVX-512 with VBMI2. */
#include <immintrin.h>

INLINE uint64_t byte_bits(bytes mask)
{
    return _mm512_movepi8_mask((__m512i)mask);
}

INLINE void list_bits(uint32_t *out, uint32_t base, uint64_t bits)
{
    const words places =
        (words){0, 1, 2, 3, 4, 5, 6, 7} * EACH_BYTE(8) + UINT64_C(0x0706050403020100);
    /* Not the zeroing schema, which on AMD waits for whatever last wrote its register. */
    __m512i packed = _mm512_mask_compress_epi8((__m512i)places, bits, (__m512i)places);
    int left = __builtin_popcountll(bits);
    do {
        const __m512i widened = _mm512_cvtepu8_epi32(_mm512_castsi512_si128(packed));
        _mm512_storeu_si512(out, _mm512_add_epi32(widened, _mm512_set1_epi32((int)base)));
        packed = _mm512_alignr_epi32(packed, packed, 4);
        out += 16;
        left -= 16;
    } while (left > 0);
}

INLINE words widen(const uint32_t *places)
{
    return (words)_mm512_cvtepu32_epi64(_mm256_loadu_si256((const void *)places));
}

INLINE words gather_by_loading(const char *text, const uint32_t *places)
{
    words gathered;
    UNROLLED
    for (int i = 0; i < LANES; i++)
        gathered[i] = pla_load_word(text + places[i]);
    return gathered;
}

/* Eight short cells lie within two vectors, from which one permutation picks their words. */
INLINE words gather(const char *text, const uint32_t *places)
{
    if (places[LANES - 1] - places[0] > 120)
        return gather_by_loading(text, places);
    const __m512i spread = (__m512i)((words){0, 1, 0, 1, 0, 1, 0, 1} * EACH_BYTE(8));
    const bytes first = (bytes)_mm512_shuffle_epi8((__m512i)(widen(places) - places[0]), spread);
    const words picks = (words)first + UINT64_C(0x0706050403020100);
    return (words)_mm512_permutex2var_epi8(_mm512_loadu_si512(text + places[0]), (__m512i)picks,
                                           _mm512_loadu_si512(text + places[0] + 64));
}

INLINE unsigned lane_bits(words mask)
{
    return _mm512_movepi64_mask((__m512i)mask);
}

INLINE words shift_up(words w, words count)
{
    return (words)_mm512_sllv_epi64((__m512i)w, (__m512i)count);
}

INLINE words byte_sum(words w)
{
    return (words)_mm512_sad_epu8((__m512i)w, _mm512_setzero_si512());
}

INLINE words eight_digits(words w)
{
    const __m512i twos = _mm512_maddubs_epi16((__m512i)w, _mm512_set1_epi16(0x010a));
    const __m512i fours = _mm512_madd_epi16(twos, _mm512_set1_epi32(0x00010064));
    return (words)_mm512_mul_epu32(fours, _mm512_set1_epi64(10000)) + ((words)fours >> 32);
}

INLINE doubles power_of_ten(words k)
{
    return _mm512_permutexvar_pd((__m512i)k, load(small_powers));
}

INLINE doubles load_first(const double *from, size_t count)
{
    return _mm512_maskz_loadu_pd((__mmask8)((1U << count) - 1), from);
}

INLINE doubles add_neighbours(doubles a, doubles b)
{
    return _mm512_unpacklo_pd(a, b) + _mm512_unpackhi_pd(a, b);
}

INLINE doubles add_quarters(doubles a, doubles b)
{
    return _mm512_shuffle_f64x2(a, b, 0x88) + _mm512_shuffle_f64x2(a, b, 0xdd);
}

INLINE doubles sum_each(const doubles *v)
{
    return add_quarters(add_quarters(add_neighbours(v[0], v[1]), add_neighbours(v[2], v[3])),
                        add_quarters(add_neighbours(v[4], v[5]), add_neighbours(v[6], v[7])));
}
