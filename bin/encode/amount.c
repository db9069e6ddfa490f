#include "encode/amount.h"

#include <math.h>

enum { LONGEST_UNIT = 8 };

/* A currency sign may have letters beside it, as in R$. Other letters may be a code, as in ID7. */
static bool is_currency(struct pla_span unit)
{
    static const char *const signs[] = {"$", "\xc2\xa3", "\xc2\xa5", "\xe2\x82", "\xef\xbf\xa5"};
    bool found = unit.size == 1 && strchr("\x80\xa3\xa5", *unit.bytes); /* Windows-1252 */
    for (size_t i = 0; i < PLA_COUNT(signs) && !found; i++)
        found |= memmem(unit.bytes, unit.size, signs[i], strlen(signs[i])) != nullptr;
    return found || (unit.size > 1 && unit.size < 4 &&
                     pla_among(unit, "Rs Rs. Rp RM kr kr. USD EUR GBP INR JPY CNY CHF CAD AUD BRL "
                                     "MXN SEK NOK DKK PLN ZAR"));
}

static bool is_unit(struct pla_span unit)
{
    const unsigned char first = (unsigned char)*unit.bytes;
    return unit.size <= LONGEST_UNIT && !pla_holds(unit, ' ') && !pla_holds(unit, '\n') &&
           !pla_has_digit(unit) &&
           (first >= 0x80 || pla_has_letter((struct pla_span){unit.bytes, 1}));
}

/* Takes off a minus or accountants' brackets, which may stand before or after the currency. */
static struct pla_span take_sign(struct pla_span text, struct pla_amount *amount)
{
    text = pla_trim(text);
    const bool is_bracketed = pla_begins(text, "(") && text.bytes[text.size - 1] == ')';
    const bool is_minus = pla_begins(text, "-") || is_bracketed;
    if (amount->is_negative || (!is_minus && !pla_begins(text, "+")))
        return text;
    amount->is_negative = is_minus;
    return pla_trim((struct pla_span){text.bytes + 1, text.size - 1 - is_bracketed});
}

bool pla_read_amount(struct pla_span cell, struct pla_amount *amount)
{
    *amount = (struct pla_amount){};
    cell = take_sign(cell, amount);
    size_t start = 0;
    while (start < cell.size && !pla_is_digit(cell.bytes[start]) &&
           !strchr("+-(", cell.bytes[start]))
        start++;
    /* The point belongs to the number in "$.5", and to the currency in "Rs.5". */
    start -=
        start && cell.bytes[start - 1] == '.' && !pla_begins(cell, "Rs") && !pla_begins(cell, "kr");
    const struct pla_span before = pla_trim((struct pla_span){cell.bytes, start});
    if (before.size && (before.size > LONGEST_UNIT || !is_currency(before)))
        return false;
    cell = take_sign(pla_after(cell, start), amount);
    size_t end = 0;
    while (end < cell.size && (pla_is_digit(cell.bytes[end]) || strchr(".,' ", cell.bytes[end])))
        end++;
    const struct pla_span after = pla_after(cell, end);
    amount->digits = pla_trim((struct pla_span){cell.bytes, end});
    amount->unit = before.size ? before : after;
    amount->has_symbol =
        !after.size || pla_same(after, pla_span_of("%")) ||
        (after.size <= LONGEST_UNIT && is_currency(after) && !pla_has_digit(after));
    return !(before.size && after.size) && (amount->has_symbol || is_unit(after)) &&
           pla_read_number(amount->digits, &amount->number) && isfinite(amount->number.value);
}

/* "years" and "lbs" are plurals, but "ms" is not. */
static struct pla_span singular(struct pla_span unit)
{
    unit.size -= unit.size > 2 && (unit.bytes[unit.size - 1] | 32) == 's';
    return unit;
}

bool pla_same_unit(struct pla_span a, struct pla_span b)
{
    return pla_same_name(singular(a), singular(b));
}

double pla_amount_in(const struct pla_amount *amount, struct pla_span unit, char mark)
{
    if (!amount->digits.size || (amount->unit.size && !pla_same_unit(amount->unit, unit)))
        return NAN;
    const double size = amount->number.ambiguous && amount->number.mark != mark
                            ? pla_as_grouped(amount->digits)
                            : amount->number.value;
    return (amount->is_negative ? -size : size) + 0; /* -0 is 0 */
}
