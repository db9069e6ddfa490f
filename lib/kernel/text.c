/* Finding all the cells of a block first lets them be converted a vector at a time. */
#include <math.h>

#include "base/number.h"
#include "kernel/kernel.h"
#include "kernel/vector.h"

/* Where cells are one byte apart, each starts just after the one before it. */
static void start_after_ends(uint32_t *starts, const uint32_t *ends, size_t count)
{
    starts[0] = 0;
    for (size_t k = 0; k < count; k += 2 * LANES) {
        counts some;
        memcpy(&some, ends + k, sizeof some);
        some += 1;
        memcpy(starts + k + 1, &some, sizeof some);
    }
}

/* Marks where lines end among 64 bytes, after `cells` cells. Returns the next free entry. */
INLINE struct pla_line_end *end_lines(struct pla_line_end *line, uint32_t at, uint32_t cells,
                                      uint64_t newlines, uint64_t ends)
{
    /* The first entry is written whether there is a newline or not, to save a branch. */
    do {
        line->offset = at + (uint32_t)__builtin_ctzll(newlines | SIGN_BIT);
        line->cells = cells + (uint32_t)__builtin_popcountll(ends & (newlines ^ (newlines - 1)));
        line += newlines != 0;
        newlines &= newlines - 1;
    } while (newlines);
    return line;
}

/* Marks the bytes from each opening quote to its closing one or the newline, given those before. */
INLINE uint64_t find_quoted(uint64_t quotes, uint64_t newlines, uint64_t before)
{
    uint64_t quoted = quotes ^ before >> 63;
    UNROLLED
    for (int distance = 1; distance < 64; distance *= 2)
        quoted ^= quoted << distance;
    for (uint64_t unclosed; (unclosed = quoted & newlines);)
        quoted ^= unclosed | -unclosed;
    return quoted;
}

/* If `tight`, gives up with 0 at any empty cell, empty line or run of blanks. */
INLINE size_t cut_as(bool tight, struct pla_span text, struct pla_gaps by, uint32_t *starts,
                     uint32_t *ends, struct pla_line_end *lines)
{
    struct pla_line_end *line = lines;
    uint32_t started = 0, ended = 0;
    uint64_t gap_before = 1, separator_before = 0, quoted = 0;
    for (uint32_t at = 0; at < text.size; at += 64) {
        const char *const here = text.bytes + at;
        const uint64_t valid = text.size - at < 64 ? (UINT64_C(1) << (text.size - at)) - 1 : ~0ULL;
        const uint64_t newlines = bytes_equal(here, '\n') & valid;
        const uint64_t quotes = by.quoting ? bytes_equal(here, '"') : 0;
        uint64_t separators = by.separator ? bytes_equal(here, by.separator) : 0;
        uint64_t gaps = separators | newlines;
        if (by.blanks)
            gaps |= bytes_equal(here, ' ') | bytes_equal(here, '\t');
        gaps &= valid;
        if (quotes | quoted) {
            quoted = find_quoted(quotes, newlines, quoted);
            separators &= ~quoted;
            gaps &= ~quoted;
        }
        const uint64_t after_gap = gaps << 1 | gap_before;
        const uint64_t beside_separator = separators | separators << 1 | separator_before;
        gap_before = gaps >> 63;
        separator_before = separators >> 63;

        const uint64_t end_bits = tight ? gaps : gaps & (~after_gap | beside_separator);
        if (tight && gaps & after_gap)
            return 0;
        if (!tight) {
            const uint64_t start_bits = after_gap & (~gaps | beside_separator) & valid;
            list_bits(starts + started, at, start_bits);
            started += (uint32_t)__builtin_popcountll(start_bits);
        }
        list_bits(ends + ended, at, end_bits);
        line = end_lines(line, at, ended, newlines, end_bits);
        ended += (uint32_t)__builtin_popcountll(end_bits);
    }
    if (tight)
        start_after_ends(starts, ends, ended);
    pla_pad_cells(starts, ends, ended, (uint32_t)text.size);
    return (size_t)(line - lines);
}

static size_t cut(struct pla_span text, struct pla_gaps by, uint32_t *starts, uint32_t *ends,
                  struct pla_line_end *lines)
{
    const size_t count = cut_as(true, text, by, starts, ends, lines);
    return count ? count : cut_as(false, text, by, starts, ends, lines);
}

/* Each step is one long chain, so it is done for a group of vectors before the next step is. */
enum { MOST_WORDS = 3, GROUP = 4, LAST_EXACT_POWER = 22 };
#define FOR_GROUP(g) UNROLLED for (int(g) = 0; (g) < GROUP; (g)++)

/*
 * A vector of cells, without their signs. Each is right-aligned in up to three words, of which
 * word[0] is its end. Bytes are xored with '0', so digits are their values and padding is zero.
 */
struct cells {
    words word[MOST_WORDS + 1];
    integers size, exponent;
    words sign, digits;
    words bad; /* all ones where the cell is left to the scalar parser */
};

INLINE words non_digits(words w)
{
    return ((w + EACH_BYTE(0x76)) | w) & EACH_BYTE(0x80);
}

/* Takes off an ending such as "e-05", which is how printf writes exponents. */
INLINE void strip_exponent(struct cells *cells, int word_count)
{
    const words ending = cells->word[0] >> 32, letter_and_sign = ending & 0xffdf;
    const words minus = (words)(letter_and_sign == (('e' ^ '0') | ('-' ^ '0') << 8));
    const words found = minus | (words)(letter_and_sign == (('e' ^ '0') | ('+' ^ '0') << 8));
    if (!lane_bits(found))
        return;
    const words size = (ending >> 16 & 0xff) * 10 + (ending >> 24);
    cells->exponent = (integers)(((size ^ minus) - minus) & found);
    cells->bad |= found & (words)(non_digits(ending >> 16) != 0);
    cells->size -= (integers)found & 4;
    UNROLLED
    for (int k = 0; k < word_count; k++)
        cells->word[k] =
            choose(found, cells->word[k] << 32 | cells->word[k + 1] >> 32, cells->word[k]);
}

/* Closes the digits up over the mark. A second mark stays, and fails as a non-digit. */
INLINE void strip_mark(struct cells *cells, int word_count, char mark)
{
    words seen = {0}, kept = {0};
    UNROLLED
    for (int k = 0; k < word_count; k++) {
        const words marks = (words)((bytes)cells->word[k] == (char)(mark ^ '0')) & EACH_BYTE(1);
        const words found = (words)(marks != 0);
        const words moved = seen | (found & ((marks << 8) - 1));
        cells->word[k] =
            choose(moved, cells->word[k] << 8 | cells->word[k + 1] >> 56, cells->word[k]);
        kept += ~moved & EACH_BYTE(1);
        seen |= found;
    }
    const integers decimals = (integers)(byte_sum(kept) & seen);
    cells->exponent -= decimals;
    /* There must be a digit, and one on each side of a comma. */
    const integers count = cells->size + (integers)seen;
    cells->bad |= (words)(count < 1);
    if (mark == ',')
        cells->bad |= seen & (words)((decimals == 0) | (decimals == count));
}

INLINE void take_sign(struct cells *cells, const char *text, const uint32_t *starts,
                      const uint32_t *ends)
{
    const words first = gather(text, starts) & 0xff, minus = (words)(first == '-');
    cells->sign = minus & SIGN_BIT;
    cells->size = (integers)(widen(ends) - widen(starts) + (minus | (words)(first == '+')));
    /* A label can have any length without slowing the numbers beside it. */
    cells->bad = (words)(((integers)first > '9') | (first == '"') |
                         ((words)cells->size - 1 >= 8 * MOST_WORDS));
}

INLINE void take_words(struct cells *cells, int word_count, const char *text, const uint32_t *ends)
{
    UNROLLED
    for (int k = 0; k < word_count; k++) {
        const int bytes_back = 8 * (k + 1);
        const integers padding = (bytes_back - cells->size) * 8;
        cells->word[k] =
            (gather(text - bytes_back, ends) ^ EACH_BYTE('0')) &
            shift_up(~(words){0}, (words)(word_count == 1 ? padding : padding & (padding > 0)));
    }
    cells->word[word_count] = (words){0};
    cells->exponent = (integers){0};
}

INLINE void join_digits(struct cells *cells, int word_count)
{
    /* Only 19 digits are sure to fit a word. */
    words strays = word_count == MOST_WORDS ? cells->word[2] << 24 : (words){0};
    cells->digits = (words){0};
    UNROLLED
    for (int k = word_count - 1; k >= 0; k--) {
        strays |= non_digits(cells->word[k]);
        cells->digits = cells->digits * 100000000 + eight_digits(cells->word[k]);
    }
    cells->bad |= (words)(strays != 0);
}

#define TWO_TO_THE_52 UINT64_C(0x4330000000000000)
#define TWO_TO_THE_84 UINT64_C(0x4530000000000000)
#define HIDDEN_BIT (UINT64_C(1) << 52)

/* Up to eight digits and their power of ten are exact, so the quotient is correctly rounded. */
INLINE words round_short(const struct cells *cells)
{
    return (words)(((doubles)(cells->digits | TWO_TO_THE_52) - 0x1p52) /
                   power_of_ten((words)-cells->exponent));
}

/*
 * With more digits the quotient m * 2^e may be one out. If the power of ten is exactly p * 2^f,
 * then digits * 2^(-e - f) - m * p is p times the error in m. That is small, so it is exact modulo
 * 2^64.
 */
INLINE words round_long(const struct cells *cells, words *unsure)
{
    const words digits = cells->digits, places = (words)-cells->exponent;
    const doubles nearest = ((doubles)(digits >> 32 | TWO_TO_THE_84) - (0x1p84 + 0x1p52)) +
                            (doubles)((digits & UINT32_MAX) | TWO_TO_THE_52);
    const doubles power = power_of_ten(places >> 1) * power_of_ten(places - (places >> 1));
    const words bits = (words)(nearest / power), nonzero = (words)(digits != 0);
    const words m = (bits % HIDDEN_BIT) | HIDDEN_BIT, p = ((words)power % HIDDEN_BIT) | HIDDEN_BIT;
    const words shift = 2 * 1075 - (bits >> 52) - ((words)power >> 52);
    const integers twice = (integers)((shift_up(digits, shift) - m * p) * 2 & nonzero);
    const integers below = twice < 0, size = (twice ^ below) - below;
    /* Ties, and the narrower spacing just below a power of two, are for the slow way. */
    *unsure = (words)((places > LAST_EXACT_POWER) | (size == (integers)p) |
                      (size >= (integers)(3 * p)) | (below & (m <= HIDDEN_BIT + 1)));
    return bits + (words)((size > (integers)p) & (below | 1));
}

/* Rounds some lanes one by one, and returns those that even so could not be. */
static unsigned round_each(const uint64_t *digits, const int64_t *exponents, unsigned lanes,
                           double *values)
{
    const struct pla_power *const powers = pla_powers_of_ten();
    for (unsigned left = lanes; left; left &= left - 1) {
        const int i = __builtin_ctz(left);
        double size;
        if (pla_round_decimal(powers, (struct pla_decimal){digits[i], (int)exponents[i]}, &size)) {
            values[i] = copysign(size, values[i]);
            lanes ^= 1U << i;
        }
    }
    return lanes;
}

/* Returns the lanes that it could not round. */
INLINE unsigned round_cells(const struct cells *cells, int word_count, double *values)
{
    words unsure = {0};
    const words size = word_count == 1 ? round_short(cells) : round_long(cells, &unsure);
    store(values, (doubles)((size & ~SIGN_BIT) | cells->sign));
    const unsigned lanes = lane_bits(unsure & ~cells->bad);
    if (word_count == 1 || !lanes)
        return 0;
    uint64_t digits[LANES];
    int64_t exponents[LANES];
    memcpy(digits, &cells->digits, sizeof digits);
    memcpy(exponents, &cells->exponent, sizeof exponents);
    return round_each(digits, exponents, lanes, values);
}

INLINE uint32_t convert_words(struct cells *group, int word_count, const char *text,
                              const uint32_t *ends, char mark, double *values)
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
    FOR_GROUP (g)
        missed |= lane_bits(group[g].bad) << g * LANES;
    if (values)
        FOR_GROUP (g)
            missed |= round_cells(&group[g], word_count, values + g * LANES) << g * LANES;
    return missed;
}

/* Returns a bit for each cell that it could not convert. */
INLINE uint32_t convert_group(const char *text, const uint32_t *starts, const uint32_t *ends,
                              char mark, double *values)
{
    struct cells group[GROUP];
    words lengths = {0};
    FOR_GROUP (g) {
        take_sign(&group[g], text, starts + g * LANES, ends + g * LANES);
        lengths |= (words)(group[g].size - 1) & ~group[g].bad;
    }
    if (!lane_bits((words)(lengths >= 8)))
        return convert_words(group, 1, text, ends, mark, values);
    if (!lane_bits((words)(lengths >= 16)))
        return convert_words(group, 2, text, ends, mark, values);
    return convert_words(group, 3, text, ends, mark, values);
}

static size_t convert(const char *text, const uint32_t *starts, const uint32_t *ends, size_t count,
                      char mark, double *values, uint32_t *misses)
{
    size_t missed = 0;
    for (size_t at = 0; at < count; at += GROUP * LANES) {
        uint32_t cells = values ? convert_group(text, starts + at, ends + at, mark, values + at)
                                : convert_group(text, starts + at, ends + at, mark, NULL);
        for (; cells; cells &= cells - 1)
            misses[missed++] = (uint32_t)at + (uint32_t)__builtin_ctz(cells);
    }
    while (missed && misses[missed - 1] >= count)
        missed--;
    return missed;
}

static bool respell(char *out, struct pla_span text, char separator)
{
    bytes doubled = {0};
    for (size_t at = 0; at < text.size; at += sizeof(bytes)) {
        bytes some, next;
        memcpy(&some, text.bytes + at, sizeof some);
        memcpy(&next, text.bytes + at + 1, sizeof next);
        some ^= (bytes)(some == separator) & (char)(separator ^ ' ');
        some ^= (bytes)(some == ',') & (',' ^ '.');
        doubled |= (bytes)((some == ' ') & ((next == ' ') | (next == '\t')));
        memcpy(out + at, &some, sizeof some);
    }
    return !lane_bits((words)((words)doubled != 0));
}

const struct pla_text_kernels NAMED(text) = {cut, convert, respell};
