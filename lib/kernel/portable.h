/* The primitives of vector.h in two lanes, which compilers map to SSE2, NEON or plain words. */

INLINE uint64_t bytes_between(const char *text, char low, char high)
{
    uint64_t bits = 0;
    UNROLLED
    for (int i = 0; i < 64; i += 16) {
        /* Each byte keeps a different bit, and the product gathers them in the top one. */
        const words kept = (words)mask_between(text + i, low, high) & UINT64_C(0x8040201008040201);
        bits |= (kept[0] * EACH_BYTE(1) >> 56 | kept[1] * EACH_BYTE(1) >> 56 << 8) << i;
    }
    return bits;
}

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
    return gather_by_loading(text, places);
}

INLINE unsigned lane_bits(words mask)
{
    return (unsigned)(mask[0] >> 63 | mask[1] >> 63 << 1);
}

INLINE words shift_up(words w, words count)
{
    return (words){(w[0] << (count[0] & 63)) & -(uint64_t)(count[0] < 64),
                   (w[1] << (count[1] & 63)) & -(uint64_t)(count[1] < 64)};
}

INLINE words byte_sum(words w)
{
    w += w >> 32;
    w += w >> 16;
    return (w + (w >> 8)) & 0xff;
}

INLINE words eight_digits(words w)
{
    const words twos = (w * 10 + (w >> 8)) & UINT64_C(0x00ff00ff00ff00ff);
    const words fours = (twos * 100 + (twos >> 16)) & UINT64_C(0x0000ffff0000ffff);
    return (fours & 0xffff) * 10000 + (fours >> 32);
}

INLINE doubles power_of_ten(words k)
{
    return (doubles){small_powers[k[0] & 15], small_powers[k[1] & 15]};
}

INLINE doubles load_first(const double *from, size_t count)
{
    return (doubles){count ? from[0] : 0, 0};
}

INLINE doubles sum_each(const doubles *v)
{
    return (doubles){v[0][0], v[1][0]} + (doubles){v[0][1], v[1][1]};
}
