/* Finding all the cells of a block first lets them be converted a vector at a time. */
#include "base/number.h"
#include "kernel/kernel.h"
#include "kernel/vector.h"

static size_t cut(struct pla_span text, char separator, bool blanks, uint32_t *starts,
                  uint32_t *ends, struct pla_line_end *lines)
{
    size_t started = 0, ended = 0, line_count = 0;
    uint64_t gap_before = 1, separator_before = 0;
    for (uint32_t at = 0; at < text.size; at += 64) {
        const char *const here = text.bytes + at;
        const uint64_t valid = text.size - at < 64 ? (UINT64_C(1) << (text.size - at)) - 1 : ~0ULL;
        const uint64_t separators = separator ? bytes_equal(here, separator) : 0;
        uint64_t newlines = bytes_equal(here, '\n') & valid;
        uint64_t gaps = separators | newlines;
        if (blanks)
            gaps |= bytes_equal(here, ' ') | bytes_equal(here, '\t');
        const uint64_t after_gap = gaps << 1 | gap_before;
        const uint64_t beside_separator = separators | separators << 1 | separator_before;
        gap_before = gaps >> 63;
        separator_before = separators >> 63;

        const uint64_t start_bits = after_gap & (~gaps | beside_separator) & valid;
        const uint64_t end_bits = gaps & (~after_gap | beside_separator) & valid;
        list_bits(starts + started, at, start_bits);
        list_bits(ends + ended, at, end_bits);
        /* The first entry is written whether there is a newline or not, to save a branch. */
        do {
            const int cells = __builtin_popcountll(end_bits & (newlines ^ (newlines - 1)));
            lines[line_count] =
                (struct pla_line_end){at + (uint32_t)__builtin_ctzll(newlines | SIGN_BIT),
                                      (uint32_t)ended + (uint32_t)cells};
            line_count += newlines != 0;
            newlines &= newlines - 1;
        } while (newlines);
        started += (size_t)__builtin_popcountll(start_bits);
        ended += (size_t)__builtin_popcountll(end_bits);
    }
    /* The converter's last vector may reach past the cells. */
    memset(starts + ended, 0, PLA_LANES * sizeof *starts);
    memset(ends + ended, 0, PLA_LANES * sizeof *ends);
    return line_count;
}

enum { MOST_WORDS = 3 };

/*
 * A vector of cells, without their signs. Each is right-aligned in up to three words, of which
 * word[0] is its end. Bytes are xored with '0', so digits are their values and padding is zero.
 */
struct cells {
    words word[MOST_WORDS + 1];
    integers size, exponent;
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
    /* There must be a digit on each side of a mark, and at least one in all. */
    cells->bad |=
        (seen & (words)(decimals == 0)) | (words)(cells->size + (integers)seen - decimals < 1);
}

/*
 * Digits below 2^52 and a small power of ten are both exact, so their quotient is correctly
 * rounded. Other lanes are rounded one by one. Returns the lanes that could not be.
 */
INLINE unsigned round_cells(const struct cells *cells, words digits, words sign, double *values)
{
    const words places = (words)-cells->exponent;
    const doubles exact = (doubles)(digits | UINT64_C(0x4330000000000000)) - 0x1p52;
    store(values, (doubles)((words)(exact / power_of_ten(places)) | sign));
    unsigned hard = lane_bits((words)((digits >> 52 | places >> 4) != 0) & ~cells->bad);
    if (!hard)
        return 0;
    const struct pla_power *const powers = pla_powers_of_ten();
    UNROLLED
    for (int i = 0; i < LANES; i++) {
        const struct pla_decimal decimal = {digits[i], (int)cells->exponent[i]};
        double size;
        if (pla_round_decimal(powers, decimal, &size)) {
            const uint64_t bits = pla_load_word((const char *)&size) | sign[i];
            memcpy(&values[i], &bits, sizeof bits);
            hard &= ~(1U << i);
        }
    }
    return hard;
}

INLINE unsigned convert_words(const char *text, const uint32_t *ends, integers size, words sign,
                              char mark, double *values, int word_count)
{
    struct cells cells = {.size = size, .bad = (words)(size > 8 * MOST_WORDS)};
    UNROLLED
    for (int k = 0; k < word_count; k++) {
        const int bytes_back = 8 * (k + 1);
        const integers padding = (bytes_back - size) * 8;
        cells.word[k] = (gather(text - bytes_back, ends) ^ EACH_BYTE('0')) &
                        shift_up(~(words){0}, (words)(padding & (padding > 0)));
    }
    if (word_count > 1)
        strip_exponent(&cells, word_count);
    strip_mark(&cells, word_count, mark);

    words digits = {0}, strays = {0};
    UNROLLED
    for (int k = word_count - 1; k >= 0; k--) {
        strays |= non_digits(cells.word[k]);
        digits = digits * 100000000 + eight_digits(cells.word[k]);
    }
    /* Only 19 digits are sure to fit a word. */
    strays |= cells.word[2] << 24;
    cells.bad |= (words)(strays != 0);
    return lane_bits(cells.bad) | (values ? round_cells(&cells, digits, sign, values) : 0);
}

/* Returns the lanes that it could not convert. */
INLINE unsigned convert_vector(const char *text, const uint32_t *starts, const uint32_t *ends,
                               char mark, double *values)
{
    const words first = gather(text, starts) & 0xff;
    const words minus = (words)(first == '-'), sign = minus & SIGN_BIT;
    const integers size = (integers)(widen(ends) - widen(starts) + (minus | (words)(first == '+')));
    if (!lane_bits((words)(8 - size)))
        return convert_words(text, ends, size, sign, mark, values, 1);
    /* A label can have any length without slowing the numbers beside it. */
    const integers longest = size & ((integers)first <= '9') & (first != '"');
    const unsigned labels = lane_bits((words)(longest != size));
    if (!lane_bits((words)(8 - longest)))
        return labels | convert_words(text, ends, size, sign, mark, values, 1);
    if (!lane_bits((words)(16 - longest)))
        return labels | convert_words(text, ends, size, sign, mark, values, 2);
    return labels | convert_words(text, ends, size, sign, mark, values, 3);
}

static size_t convert(const char *text, const uint32_t *starts, const uint32_t *ends, size_t count,
                      char mark, double *values, uint32_t *misses)
{
    size_t missed = 0;
    for (size_t at = 0; at < count; at += LANES) {
        unsigned lanes = values ? convert_vector(text, starts + at, ends + at, mark, values + at)
                                : convert_vector(text, starts + at, ends + at, mark, NULL);
        for (; lanes; lanes &= lanes - 1)
            misses[missed++] = (uint32_t)at + (uint32_t)__builtin_ctz(lanes);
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
