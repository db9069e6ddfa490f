/*
 * The vector converter. It takes the commonest spellings of a number, for many cells at once, and
 * leaves every other cell to pla_parse_number.
 */
#include <math.h>

#include "convert.h"
#include "vector.h"

/*
 * Each step is one long chain, so it is done for a group of vectors before the next step is. For
 * the same reason a whole batch of groups is read as decimals before any is rounded.
 */
enum { MOST_WORDS = 3, GROUP = 4, BATCH = 8, LAST_EXACT_POWER = 22 };
#define FOR_GROUP(g) UNROLLED for (int(g) = 0; (g) < GROUP; (g)++)

/*
 * A vector of cells, without their signs. Each is right-aligned in up to three words, of which
 * word[0] is its end. Bytes are xored with '0', so digits are their values and padding is zero.
 */
struct cells {
    words word[MOST_WORDS + 1];
    words size, exponent; /* these may be negative */
    words sign, digits;
    words bad; /* all ones where the cell is left to the scalar parser */
};

/* A group of cells as digits * 10^exponent. */
struct decimals {
    words digits[GROUP], exponent[GROUP], sign[GROUP];
    uint32_t missed; /* a bit for each cell that is bad */
    bool is_short;   /* none has more than eight digits, or an exponent */
};

INLINE words non_digits(words w)
{
    return ((w + EACH_BYTE(0x76)) | w) & EACH_BYTE(0x80);
}

/* Takes off an ending such as "e-05", which is how printf writes exponents. */
INLINE void strip_exponent(struct cells *cells, int word_count)
{
    const words ending = cells->word[0] >> 32, letter_and_sign = ending & 0xffdf;
    const words minus = is_zero(letter_and_sign ^ (('e' ^ '0') | ('-' ^ '0') << 8));
    const words found = minus | is_zero(letter_and_sign ^ (('e' ^ '0') | ('+' ^ '0') << 8));
    if (!lane_bits(found))
        return;
    const words size = (ending >> 16 & 0xff) * 10 + (ending >> 24);
    cells->exponent = ((size ^ minus) - minus) & found;
    cells->bad |= found & ~is_zero(non_digits(ending >> 16));
    cells->size -= found & 4;
    UNROLLED
    for (int k = 0; k < word_count; k++)
        cells->word[k] =
            choose(found, cells->word[k] << 32 | cells->word[k + 1] >> 32, cells->word[k]);
}

/* Closes the digits up over the mark. A second mark stays, and fails as a non-digit. */
INLINE void strip_mark(struct cells *cells, int word_count, char mark)
{
    words seen = {}, kept = {};
    UNROLLED
    for (int k = 0; k < word_count; k++) {
        const words marks = (words)((bytes)cells->word[k] == (uint8_t)(mark ^ '0')) & EACH_BYTE(1);
        const words found = ~is_zero(marks);
        const words moved = seen | (found & ((marks << 8) - 1));
        cells->word[k] =
            choose(moved, cells->word[k] << 8 | cells->word[k + 1] >> 56, cells->word[k]);
        kept += ~moved & EACH_BYTE(1);
        seen |= found;
    }
    const words decimals = byte_sum(kept) & seen;
    cells->exponent -= decimals;
    /* There must be a digit, and one on each side of a comma. */
    const words count = cells->size + seen;
    cells->bad |= is_negative(count - 1);
    if (mark == ',')
        cells->bad |= seen & (is_zero(decimals) | is_zero(decimals ^ count));
}

INLINE void take_sign(struct cells *cells, const char *text, const uint32_t *starts,
                      const uint32_t *ends)
{
    const words first = gather(text, starts) & 0xff, minus = is_zero(first ^ '-');
    cells->sign = minus & SIGN_BIT;
    cells->size = widen(ends) - widen(starts) + (minus | is_zero(first ^ '+'));
    /* A label can have any length without slowing the numbers beside it. */
    cells->bad = is_negative(('9' - first) | (cells->size - 1) | (8 * MOST_WORDS - cells->size));
}

INLINE void take_words(struct cells *cells, int word_count, const char *text, const uint32_t *ends)
{
    UNROLLED
    for (int k = 0; k < word_count; k++) {
        const int bytes_back = 8 * (k + 1);
        const words padding = ((uint64_t)bytes_back - cells->size) * 8;
        cells->word[k] =
            (gather(text - bytes_back, ends) ^ EACH_BYTE('0')) &
            shift_up(~(words){}, word_count == 1 ? padding : padding & ~is_negative(padding));
    }
    cells->word[word_count] = (words){};
    cells->exponent = (words){};
}

INLINE void join_digits(struct cells *cells, int word_count)
{
    /* Only 19 digits are sure to fit a word. */
    words strays = word_count == MOST_WORDS ? cells->word[2] << 24 : (words){};
    cells->digits = (words){};
    UNROLLED
    for (int k = word_count - 1; k >= 0; k--) {
        strays |= non_digits(cells->word[k]);
        cells->digits = cells->digits * 100'000'000 + eight_digits(cells->word[k]);
    }
    cells->bad |= ~is_zero(strays);
}

static constexpr uint64_t TWO_TO_THE_52 = 0x4330000000000000;
static constexpr uint64_t TWO_TO_THE_84 = 0x4530000000000000;
static constexpr uint64_t HIDDEN_BIT = UINT64_C(1) << 52;

/* Up to eight digits and their power of ten are exact, so the quotient is correctly rounded. */
INLINE words round_short(words digits, words places)
{
    return (words)(((doubles)(digits | TWO_TO_THE_52) - 0x1p52) / power_of_ten(places));
}

/*
 * With more digits the quotient m * 2^e may be one out. If the power of ten is exactly p * 2^f,
 * then digits * 2^(-e - f) - m * p is p times the error in m. That is small, so it is exact modulo
 * 2^64.
 */
INLINE words round_long(words digits, words places, words *unsure)
{
    const doubles nearest = ((doubles)(digits >> 32 | TWO_TO_THE_84) - (0x1p84 + 0x1p52)) +
                            (doubles)((digits & UINT32_MAX) | TWO_TO_THE_52);
    /* The bits of `places` that are worth 16 and 8 pick a second factor. */
    const doubles one = (doubles){} + 1;
    const words rest = choose(is_negative(places << 59), (words)(one * 1e16),
                              choose(is_negative(places << 60), (words)(one * 1e8), (words)one));
    const doubles power = power_of_ten(places) * (doubles)rest;
    const words bits = (words)(nearest / power), nonzero = ~is_zero(digits);
    const words m = (bits % HIDDEN_BIT) | HIDDEN_BIT, p = ((words)power % HIDDEN_BIT) | HIDDEN_BIT;
    const words shift = 2 * 1075 - (bits >> 52) - ((words)power >> 52);
    const words twice = (shift_up(digits, shift) - m * p) * 2 & nonzero;
    const words below = is_negative(twice), size = (twice ^ below) - below;
    /* Ties, and the narrower spacing just below a power of two, are for the slow way. */
    *unsure = is_negative(places | (LAST_EXACT_POWER - places) | size | (3 * p - 1 - size)) |
              is_zero(size ^ p) | (below & is_negative(m - HIDDEN_BIT - 2));
    return bits + (is_negative(p - size) & (below | 1));
}

/* Rounds some cells of a group one by one. Those that even so cannot be are missed. */
static void round_each(struct decimals *group, uint32_t cells, double *values)
{
    const struct pla_power *const powers = pla_powers_of_ten();
    for (; cells; cells &= cells - 1) {
        const int k = __builtin_ctz(cells);
        const struct pla_decimal decimal = {group->digits[k / LANES][k % LANES],
                                            (int)group->exponent[k / LANES][k % LANES]};
        double size;
        if (pla_round_decimal(powers, decimal, &size))
            values[k] = copysign(size, values[k]);
        else
            group->missed |= 1U << k;
    }
}

INLINE void round_group(struct decimals *group, bool is_short, double *values)
{
    uint32_t unsure_cells = 0;
    FOR_GROUP (g) {
        words unsure = {};
        const words size = is_short ? round_short(group->digits[g], -group->exponent[g])
                                    : round_long(group->digits[g], -group->exponent[g], &unsure);
        store(values + g * LANES, (doubles)((size & ~SIGN_BIT) | group->sign[g]));
        unsure_cells |= is_short ? 0 : lane_bits(unsure) << g * LANES;
    }
    if (unsure_cells & ~group->missed)
        round_each(group, unsure_cells & ~group->missed, values);
}

INLINE void read_words(struct cells *group, int word_count, const char *text, const uint32_t *ends,
                       char mark, struct decimals *out)
{
    uint32_t missed = 0;
    FOR_GROUP (g)
        take_words(&group[g], word_count, text, ends + g * LANES);
    FOR_GROUP (g)
        if (word_count > 1)
            strip_exponent(&group[g], word_count);
    FOR_GROUP (g)
        strip_mark(&group[g], word_count, mark);
    FOR_GROUP (g)
        join_digits(&group[g], word_count);
    FOR_GROUP (g) {
        missed |= lane_bits(group[g].bad) << g * LANES;
        out->digits[g] = group[g].digits;
        out->exponent[g] = group[g].exponent;
        out->sign[g] = group[g].sign;
    }
    out->missed = missed;
    out->is_short = word_count == 1;
}

INLINE void read_group(const char *text, const uint32_t *starts, const uint32_t *ends, char mark,
                       struct decimals *out)
{
    struct cells group[GROUP];
    words lengths = {};
    FOR_GROUP (g) {
        take_sign(&group[g], text, starts + g * LANES, ends + g * LANES);
        lengths |= (group[g].size - 1) & ~group[g].bad;
    }
    if (!lane_bits(7 - lengths))
        read_words(group, 1, text, ends, mark, out);
    else if (!lane_bits(15 - lengths))
        read_words(group, 2, text, ends, mark, out);
    else
        read_words(group, 3, text, ends, mark, out);
}

/* With no values to write, the compiler leaves out all but the checks. */
INLINE size_t convert(const struct pla_cells *cells, char mark, bool rounds, double *values,
                      uint32_t *misses)
{
    const char *const text = cells->text;
    const uint32_t *const starts = cells->starts, *const ends = cells->ends;
    const size_t count = cells->count, step = GROUP * (size_t)LANES;
    struct decimals batch[BATCH];
    size_t missed = 0;
    for (size_t first = 0; first < count; first += rounds ? BATCH * step : step) {
        const size_t end = rounds ? PLA_MIN(count, first + BATCH * step) : first + step;
        struct decimals *group = batch;
        for (size_t at = first; at < end; at += step)
            read_group(text, starts + at, ends + at, mark, group++);
        group = batch;
        for (size_t at = first; at < end; at += step, group++) {
            if (rounds && group->is_short)
                round_group(group, true, values + at);
            else if (rounds)
                round_group(group, false, values + at);
            for (uint32_t left = group->missed; left; left &= left - 1)
                misses[missed++] = (uint32_t)at + (uint32_t)__builtin_ctz(left);
        }
    }
    while (missed && misses[missed - 1] >= count)
        missed--;
    return missed;
}

size_t NAMED(pla_convert)(const struct pla_cells *cells, char mark, double *values,
                          uint32_t *misses)
{
    return values ? convert(cells, mark, true, values, misses)
                  : convert(cells, mark, false, nullptr, misses);
}
