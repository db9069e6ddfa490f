/* The grammar of a number. The vector converter takes only the commonest spellings of it. */
#include <stdlib.h>

#include "number.h"

/* Beyond the digits that the longest line can hold, so that clamping never changes a value. */
enum { EXPONENT_CLAMP = 1'000'000'000 };

struct scan {
    const char *at, *end;
    uint64_t digits;
    int64_t dropped; /* digits after the first 19 */
};

/* Returns how many digits there were. */
static inline int64_t scan_digits(struct scan *scan)
{
    const char *const first = scan->at;
    for (; scan->at < scan->end && pla_is_digit(*scan->at); scan->at++) {
        if (scan->digits < UINT64_C(1'000'000'000'000'000'000))
            scan->digits = scan->digits * 10 + (uint64_t)(*scan->at - '0');
        else
            scan->dropped++;
    }
    return scan->at - first;
}

/* Returns true for a minus. */
static bool scan_sign(struct scan *scan)
{
    if (scan->at == scan->end)
        return false;
    const char c = *scan->at;
    scan->at += (c == '-') | (c == '+');
    return c == '-';
}

static bool scan_exponent(struct scan *scan, int64_t *exponent)
{
    if (scan->at == scan->end)
        return true;
    if (*scan->at != 'e' && *scan->at != 'E')
        return false;
    struct scan power = {.at = scan->at + 1, .end = scan->end};
    const bool negative = scan_sign(&power);
    if (!scan_digits(&power) || power.at != power.end)
        return false;
    const int64_t size = power.digits > EXPONENT_CLAMP ? EXPONENT_CLAMP : (int64_t)power.digits;
    *exponent += negative ? -size : size;
    return true;
}

static double parse_hard_case(struct pla_span span, char mark)
{
    char *copy = pla_string_of(span);
    char *point = strchr(copy, mark);
    if (point)
        *point = '.';
    const double value = strtod(copy, nullptr);
    free(copy);
    return value;
}

bool pla_parse_number(struct pla_span span, char mark, double *value)
{
    struct scan scan = {.at = span.bytes, .end = span.bytes + span.size};
    const bool negative = scan_sign(&scan);
    const int64_t whole = scan_digits(&scan);
    int64_t fraction = 0;
    if (scan.at < scan.end && *scan.at == mark) {
        scan.at++;
        fraction = scan_digits(&scan);
        /* A comma at either end of the digits is punctuation. */
        if (mark == ',' && (!whole || !fraction))
            return false;
    }
    int64_t exponent = -fraction;
    if (whole + fraction == 0 || !scan_exponent(&scan, &exponent))
        return false;
    /* With digits dropped the number lies between two decimals, which usually round alike. */
    const struct pla_power *const powers = pla_powers_of_ten();
    const struct pla_decimal low = {scan.digits, (int)(exponent + scan.dropped)},
                             high = {low.digits + 1, low.exponent};
    double other;
    if (pla_round_decimal(powers, low, value) &&
        (!scan.dropped || (pla_round_decimal(powers, high, &other) && other == *value)))
        *value *= 1 - 2 * (int)negative;
    else
        *value = parse_hard_case(span, mark);
    return true;
}
