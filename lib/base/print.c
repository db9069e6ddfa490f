/* The shortest digits by Giulietti's Schubfach method, laid out as Python's repr does. */
#include <math.h>

#include "base/number.h"

#define ZERO_DIGITS UINT64_C(0x3030303030303030)
#define TEN_TO_THE_8 UINT64_C(100000000)
#define TEN_TO_THE_16 (TEN_TO_THE_8 * TEN_TO_THE_8)

enum { LAST_EXACT_POWER = 55 };

/* The whole part of power * factor / 2^128, made odd if a fraction was lost. */
static uint64_t scale_to_odd(pla_wide power, uint64_t factor)
{
    const pla_wide product =
        (pla_wide)(uint64_t)(power >> 64) * factor + ((pla_wide)(uint64_t)power * factor >> 64);
    return (uint64_t)(product >> 64) | ((uint64_t)product > 1);
}

/*
 * The reals that round to c * 2^q form an interval. Scaled by 10^-k it is between 1 and 10 wide,
 * so it holds at most one multiple of ten, which is then the answer, and at least one integer.
 * The scaled quantities are in quarters.
 */
struct pla_decimal pla_shortest(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    const uint64_t fraction = bits & ((UINT64_C(1) << 52) - 1);
    const int biased = (int)(bits >> 52 & 0x7ff);
    const uint64_t c = fraction | (uint64_t)(biased != 0) << 52;
    const int q = (biased ? biased : 1) - 1075;
    const bool narrow_below = fraction == 0 && biased > 1;

    /* floor(log10) of the interval's width, which is 2^q or three quarters of that. */
    const int k = (q * 1262611 - (narrow_below ? 524031 : 0)) >> 22;
    const int shift = q + pla_binary_exponent(-k) + 1;
    const struct pla_power below = pla_powers_of_ten()[-k];
    const pla_wide power =
        ((pla_wide)below.high << 64 | below.low) + (k > 0 || -k > LAST_EXACT_POWER);

    const uint64_t open_ends = c & 1;
    const uint64_t low = scale_to_odd(power, (4 * c - 2 + narrow_below) << shift) + open_ends;
    const uint64_t middle = scale_to_odd(power, 4 * c << shift);
    const uint64_t high = scale_to_odd(power, (4 * c + 2) << shift) - open_ends;

    const uint64_t units = middle / 4, tens = high / 40 * 10;
    const bool nearer_above = (middle & 3) + (units & 1) > 2;
    const bool above = (low > 4 * units) | (nearer_above & (4 * units + 4 <= high));
    const uint64_t take_tens = -(uint64_t)(4 * tens >= low);
    return (struct pla_decimal){(tens & take_tens) | ((units + above) & ~take_tens), k};
}

/* Eight digit values, one a byte, first digit lowest: halves, then quarters, then eighths. */
static uint64_t spread_digits(uint64_t number)
{
    const uint64_t fours = number / 10000 | (number % 10000) << 32;
    const uint64_t hundreds = (fours * 10486 >> 20) & UINT64_C(0x0000007f0000007f);
    const uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    const uint64_t tens = (twos * 103 >> 10) & UINT64_C(0x000f000f000f000f);
    return tens | (twos - 10 * tens) << 8;
}

char *pla_print_index(char *out, uint32_t index)
{
    const uint64_t digits = spread_digits(index);
    const int zeros = __builtin_ctzll(digits | UINT64_C(1) << 56) / 8;
    const uint64_t text = (digits | ZERO_DIGITS) >> 8 * zeros;
    memcpy(out, &text, sizeof text);
    return out + 8 - zeros;
}

/* Seventeen digits as text, of which `count` matter. The value is first.rest * 10^exponent. */
struct figures {
    char first;
    pla_wide rest;
    int count, exponent;
};

static struct figures figures_of(struct pla_decimal decimal)
{
    while (decimal.digits < TEN_TO_THE_16 / 10) {
        decimal.digits *= 10;
        decimal.exponent--;
    }
    const bool sixteen = decimal.digits < TEN_TO_THE_16;
    const uint64_t digits = decimal.digits * (1 + 9 * (uint64_t)sixteen);
    const uint64_t upper = spread_digits(digits / TEN_TO_THE_8 % TEN_TO_THE_8);
    const uint64_t lower = spread_digits(digits % TEN_TO_THE_8);
    const int zeros = lower   ? __builtin_clzll(lower) / 8
                      : upper ? 8 + __builtin_clzll(upper) / 8
                              : 16;
    return (struct figures){(char)('0' + digits / TEN_TO_THE_16),
                            (pla_wide)(lower | ZERO_DIGITS) << 64 | upper | ZERO_DIGITS, 17 - zeros,
                            decimal.exponent + 16 - sixteen};
}

static void put_sixteen(char *out, pla_wide text)
{
    const uint64_t first = (uint64_t)text, second = (uint64_t)(text >> 64);
    memcpy(out, &first, 8);
    memcpy(out + 8, &second, 8);
}

static char *put_exponent(char *out, int exponent)
{
    const uint32_t size = (uint32_t)(exponent < 0 ? -exponent : exponent);
    out[0] = 'e';
    out[1] = exponent < 0 ? '-' : '+';
    out[2] = '0';
    return pla_print_index(out + 2 + (size < 10), size);
}

char *pla_print_number(char *out, double value)
{
    *out = '-';
    out += signbit(value) != 0;
    const double size = fabs(value);
    if (size < 1e8 && size == (uint32_t)size)
        return pla_print_index(out, (uint32_t)size);

    const struct figures figures = figures_of(pla_shortest(size));
    const bool scientific = figures.exponent < -4 || figures.exponent > 15;
    const int exponent = scientific ? 0 : figures.exponent;
    if (exponent > 0) {
        out[0] = figures.first;
        put_sixteen(out + 1, figures.rest);
        out[exponent + 1] = '.';
        put_sixteen(out + exponent + 2, figures.rest >> 8 * exponent);
        return out + (figures.count > exponent + 1 ? figures.count : exponent) + 1;
    }
    /* "d.ddd" and "0.00dddd" differ only in where the first digit goes, so neither branches. */
    const uint64_t zeros_and_point = ZERO_DIGITS ^ (uint64_t)('0' ^ '.') << 8;
    memcpy(out, &zeros_and_point, 8);
    out[(exponent < 0) - exponent] = figures.first;
    put_sixteen(out + 2 - exponent, figures.rest);
    out += figures.count + 1 - exponent;
    return scientific ? put_exponent(out - (figures.count == 1), figures.exponent) : out;
}
