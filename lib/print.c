/* The shortest digits by Giulietti's Schubfach method, laid out as Python's repr does. */
#include <math.h>

#include "number.h"

static constexpr uint64_t ZERO_DIGITS = 0x3030303030303030;
static constexpr uint64_t TEN_TO_THE_8 = 100'000'000;
static constexpr uint64_t TEN_TO_THE_16 = TEN_TO_THE_8 * TEN_TO_THE_8;

#define INLINE [[gnu::always_inline]] static inline

enum { LAST_EXACT_POWER = 55, BATCH = 32 };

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
INLINE struct pla_decimal shortest(const struct pla_power *powers, double value)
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
    const struct pla_power below = powers[-k];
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

struct pla_decimal pla_shortest(double value)
{
    return shortest(pla_powers_of_ten(), value);
}

/* Eight digit values, one a byte, first digit lowest: halves, then quarters, then eighths. */
INLINE uint64_t spread_digits(uint64_t number)
{
    const uint64_t fours = number / 10000 | (number % 10000) << 32;
    const uint64_t hundreds = (fours * 10486 >> 20) & UINT64_C(0x0000007f0000007f);
    const uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    const uint64_t tens = (twos * 103 >> 10) & UINT64_C(0x000f000f000f000f);
    return tens | (twos - 10 * tens) << 8;
}

char *pla_print_index(char *out, uint32_t index)
{
    /* Most values of words and categories are 1. */
    if (index < 10) {
        *out = (char)('0' + index);
        return out + 1;
    }
    const uint64_t digits = spread_digits(index);
    const int zeros = __builtin_ctzll(digits) / 8;
    const uint64_t text = (digits | ZERO_DIGITS) >> 8 * zeros;
    memcpy(out, &text, sizeof text);
    return out + 8 - zeros;
}

/* A number on its way to text: first.upper lower * 10^exponent, in seventeen digits. */
struct figures {
    uint64_t first, upper, lower;
    int exponent;
};

INLINE struct figures split_digits(struct pla_decimal decimal)
{
    while (decimal.digits < TEN_TO_THE_16 / 10) {
        decimal.digits *= 10;
        decimal.exponent--;
    }
    const bool sixteen = decimal.digits < TEN_TO_THE_16;
    const uint64_t digits = decimal.digits * (1 + 9 * (uint64_t)sixteen);
    const uint64_t first = digits / TEN_TO_THE_16, nine = digits / TEN_TO_THE_8;
    return (struct figures){first, nine - first * TEN_TO_THE_8, digits - nine * TEN_TO_THE_8,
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

/* The upper and lower digits have been spread. */
INLINE char *lay_out(char *out, struct figures figures)
{
    const char first = (char)('0' + figures.first);
    const pla_wide rest =
        (pla_wide)(figures.lower | ZERO_DIGITS) << 64 | figures.upper | ZERO_DIGITS;
    const int count = figures.lower   ? 17 - __builtin_clzll(figures.lower) / 8
                      : figures.upper ? 9 - __builtin_clzll(figures.upper) / 8
                                      : 1;
    const bool scientific = figures.exponent < -4 || figures.exponent > 15;
    const int exponent = scientific ? 0 : figures.exponent;
    if (exponent > 0) {
        out[0] = first;
        put_sixteen(out + 1, rest);
        out[exponent + 1] = '.';
        put_sixteen(out + exponent + 2, rest >> 8 * exponent);
        return out + (count > exponent + 1 ? count : exponent) + 1;
    }
    /* "d.ddd" and "0.00dddd" differ only in where the first digit goes, so neither branches. */
    const uint64_t zeros_and_point = ZERO_DIGITS ^ (uint64_t)('0' ^ '.') << 8;
    memcpy(out, &zeros_and_point, 8);
    out[(exponent < 0) - exponent] = first;
    put_sixteen(out + 2 - exponent, rest);
    out += count + 1 - exponent;
    return scientific ? put_exponent(out - (count == 1), figures.exponent) : out;
}

/* Everyday numbers need no search: whole ones, and those like 0.25 that fit "d.ddddddd". */
enum shape { WHOLE, SHORT, LONG };

INLINE uint32_t short_digits(double size)
{
    return (uint32_t)(size * 1e7 + 0.5); /* NOLINT(bugprone-incorrect-roundings): it is checked */
}

INLINE enum shape shape_of(double size)
{
    if (size < 1e8 && size == (uint32_t)size)
        return WHOLE;
    return size >= 1e-4 && size < 10 && short_digits(size) / 1e7 == size ? SHORT : LONG;
}

INLINE char *lay_out_short(char *out, double size)
{
    const uint64_t digits = spread_digits(short_digits(size)), text = digits | ZERO_DIGITS;
    memcpy(out + 1, &text, sizeof text);
    out[0] = (char)text;
    out[1] = '.';
    return out + 9 - __builtin_clzll(digits) / 8;
}

/* Each step is one long chain, so it is done for the whole batch before the next step is. */
static char *print_batch(char *out, const double *values, const uint32_t *indexes, size_t count)
{
    const struct pla_power *const powers = pla_powers_of_ten();
    struct pla_decimal decimals[BATCH];
    struct figures figures[BATCH];
    enum shape shapes[BATCH];
    size_t longs = 0;
    for (size_t k = 0; k < count; k++) {
        shapes[k] = shape_of(fabs(values[k]));
        if (shapes[k] == LONG)
            decimals[longs++] = shortest(powers, values[k]);
    }
    for (size_t k = 0; k < longs; k++)
        figures[k] = split_digits(decimals[k]);
    for (size_t k = 0; k < longs; k++) {
        figures[k].upper = spread_digits(figures[k].upper);
        figures[k].lower = spread_digits(figures[k].lower);
    }
    const struct figures *next = figures;
    for (size_t k = 0; k < count; k++) {
        if (indexes) {
            out = pla_print_index(out, indexes[k]);
            *out++ = ':';
        }
        *out = '-';
        out += signbit(values[k]) != 0;
        out = shapes[k] == LONG    ? lay_out(out, *next++)
              : shapes[k] == SHORT ? lay_out_short(out, fabs(values[k]))
                                   : pla_print_index(out, (uint32_t)fabs(values[k]));
        *out++ = ' ';
    }
    return out;
}

char *pla_print_numbers(char *out, const double *values, const uint32_t *indexes, size_t count)
{
    for (size_t k = 0; k < count; k += BATCH)
        out = print_batch(out, values + k, indexes ? indexes + k : nullptr,
                          PLA_MIN(count - k, BATCH));
    return out;
}

void pla_put_number(struct pla_text *text, double value)
{
    const char *const end =
        print_batch(pla_text_room(text, PLA_NUMBER_ROOM), &value, nullptr, 1) - 1;
    text->size = (size_t)(end - text->bytes);
}
