/*
 * A filter that passes numbers on needs only to know that they are numbers. That is checked for 64
 * bytes at once, with a bit for each byte. The plain spelling is
 *
 *     [+-]? digits (. digits)? (e [+-] digit digit)?
 *
 * and anything else is left to the parser.
 */
#include "kernel/kernel.h"
#include "kernel/vector.h"

/* What the rules need of the 64 bytes before. */
struct context {
    uint64_t digits, openers, letters;
    bool in_fraction;
};

/* The bytes that come `distance` after those marked. */
INLINE uint64_t after(uint64_t marked, uint64_t marked_before, int distance)
{
    return marked << distance | marked_before >> (64 - distance);
}

/* Marks the `wanted` bytes that break the spelling. A cell that is cut short breaks at its gap. */
INLINE uint64_t find_breaks(const char *text, uint64_t gaps, uint64_t wanted, bool fractions,
                            struct context *before)
{
    const uint64_t digits = bytes_between(text, '0', '9'),
                   points = fractions ? bytes_equal(text, '.') : 0;
    uint64_t signs = bytes_equal(text, '-'), letters = 0,
             breaks = ~(digits | signs | points | gaps);
    if ((breaks & wanted) | before->letters) {
        letters = bytes_equal(text, 'e');
        signs |= bytes_equal(text, '+');
        breaks &= ~(letters | signs);
        breaks |= after(letters, before->letters, 1) & ~signs;
        breaks |= after(letters, before->letters, 3) & ~digits;
        breaks |= after(letters, before->letters, 4) & ~gaps;
    }
    breaks |= (gaps | points | letters) & ~after(digits, before->digits, 1);
    breaks |= signs & ~after(gaps | letters, before->openers, 1);
    /* The sum carries through a fraction's digits to the byte after, which is no second point. */
    const uint64_t past_fractions = digits + (points << 1 | before->in_fraction);
    breaks |= past_fractions & points;
    *before = (struct context){digits, gaps | letters, letters,
                               (past_fractions < digits) | (points >> 63)};
    return breaks & wanted;
}

/* Each 64 bytes must hold a gap, so a number has too few digits to overflow. */
struct pla_skimmed NAMED(skim)(struct pla_span line, char separator, bool fractions)
{
    struct context before = {.openers = SIGN_BIT};
    size_t numbers = 0, last = 0;
    uint64_t broken = 0;
    for (size_t at = 0; at <= line.size; at += 64) {
        const uint64_t end = line.size - at < 64 ? UINT64_C(1) << (line.size - at) : 0;
        const uint64_t gaps = bytes_equal(line.bytes + at, separator) & (end - 1);
        const uint64_t breaks =
            find_breaks(line.bytes + at, gaps | end, end | (end - 1), fractions, &before);
        /* No gap may come at or after a break. */
        if (gaps & (broken ? ~UINT64_C(0) : breaks | -breaks) || !(gaps | end))
            return (struct pla_skimmed){0};
        broken |= breaks;
        numbers += (size_t)__builtin_popcountll(gaps);
        last = gaps ? at + 64 - (size_t)__builtin_clzll(gaps) : last;
    }
    return (struct pla_skimmed){numbers, last, !broken};
}
