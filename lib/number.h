/* Decimal text to the nearest double, and back in the fewest digits. */
#ifndef PLA_NUMBER_H
#define PLA_NUMBER_H

#include "text.h"

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__ || __FLT_EVAL_METHOD__ > 0
#error "pla needs a little-endian machine whose doubles have no excess precision"
#endif

__extension__ typedef unsigned __int128 pla_wide;

/* The printer writes at most 24 bytes of text, but may scribble on this many. */
enum { PLA_NUMBER_ROOM = 48, PLA_NUMBER_LONGEST = 24, PLA_PAIR_LONGEST = 33 };
enum { PLA_LEAST_POWER = -343, PLA_GREATEST_POWER = 324 };

/* The leading 128 bits of 10^k, rounded down. */
struct pla_power {
    uint64_t high, low;
};

/* digits * 10^exponent */
struct pla_decimal {
    uint64_t digits;
    int exponent;
};

/* Returns a table to be indexed by k, from PLA_LEAST_POWER to PLA_GREATEST_POWER. */
const struct pla_power *pla_powers_of_ten(void);

/* floor(log2(10^k)) */
static inline int pla_binary_exponent(int k)
{
    return (k * 1741647) >> 19;
}

static inline uint64_t pla_load_word(const char *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/*
 * Rounds a decimal to a double with one multiplication, after Eisel and Lemire. The true product
 * lies in [top, top + 2), so the rounding is certain unless that range meets a halfway point.
 * Returns false then, and for results that are not normal numbers.
 */
static inline bool pla_round_decimal(const struct pla_power *powers, struct pla_decimal decimal,
                                     double *value)
{
    if (decimal.digits == 0) {
        *value = 0;
        return true;
    }
    if (decimal.exponent < PLA_LEAST_POWER || decimal.exponent > PLA_GREATEST_POWER)
        return false;
    const int zeros = __builtin_clzll(decimal.digits);
    const uint64_t top =
        (uint64_t)((pla_wide)(decimal.digits << zeros) * powers[decimal.exponent].high >> 64);
    const int dropped = 10 + (int)(top >> 63);
    const uint64_t half = UINT64_C(1) << (dropped - 1);
    const int biased = pla_binary_exponent(decimal.exponent) - zeros + dropped + 1076;
    if (half - (top & (2 * half - 1)) <= 1 || biased < 1 || biased > 2045)
        return false;
    /* The significand's leading bit, and any carry out of it, add to the exponent field. */
    const uint64_t bits = ((uint64_t)(biased - 1) << 52) + (((top >> (dropped - 1)) + 1) >> 1);
    memcpy(value, &bits, sizeof bits);
    return true;
}

/*
 * Reads a whole span as a decimal number whose fraction follows `mark`, a point or a comma.
 * A number too large for a double gives an infinity; the words "inf" and "nan" are not numbers.
 */
bool pla_parse_number(struct pla_span span, char mark, double *value);

/* The shortest decimal that reads back as the finite, non-zero |value|; it may end in zeros. */
struct pla_decimal pla_shortest(double value);

/* Each writes at `out` and returns the end. Values must be finite, and an index below 10^8. */
char *pla_print_index(char *out, uint32_t index);
/* A space follows each value, and if there are indexes, "index:" comes before it. */
char *pla_print_numbers(char *out, const double *values, const uint32_t *indexes, size_t count);
void pla_put_number(struct pla_text *text, double value);

#endif
