#include "plot/axis.h"

#include <math.h>
#include <stdio.h>

void pla_axis_open(struct pla_axis *axis, const char *name)
{
    axis->name = axis->name ? axis->name : name;
    if (!axis->is_fixed) {
        axis->low = INFINITY;
        axis->high = -INFINITY;
    }
}

bool pla_axis_shows(const struct pla_axis *axis, double place)
{
    return isfinite(place) && (!axis->is_fixed || (place >= axis->low && place <= axis->high));
}

bool pla_figure_shows(const struct pla_figure *figure, struct pla_point at)
{
    return pla_axis_shows(&figure->x, at.x) && pla_axis_shows(&figure->y, at.y);
}

double pla_axis_place(const struct pla_axis *axis, double value)
{
    return axis->log ? log10(value) : value;
}

void pla_axis_include(struct pla_axis *axis, double value)
{
    if (axis->is_fixed)
        return;
    axis->low = PLA_MIN(axis->low, value);
    axis->high = PLA_MAX(axis->high, value);
}

bool pla_axis_pad(struct pla_axis *axis, double share)
{
    const double size = fmax(fabs(axis->low), fabs(axis->high)), span = axis->high - axis->low;
    const double padding = axis->is_fixed ? 0
                           : span > 0     ? fmax(share * span, fmax(size * 1e-13, 1e-290))
                                          : fmax(size / 10, 1);
    axis->low -= padding;
    axis->high += padding;
    return axis->high - axis->low < 1e300;
}

double pla_axis_share(const struct pla_axis *axis, double value)
{
    return (value - axis->low) / (axis->high - axis->low);
}

double pla_axis_value(const struct pla_axis *axis, double share)
{
    return axis->low + share * (axis->high - axis->low);
}

double pla_round_step(double least)
{
    double unit = 1;
    while (unit > least && unit > 1e-300)
        unit /= 10;
    while (unit * 10 <= least)
        unit *= 10;
    const double ratio = least / unit;
    return unit * (ratio < 1.001 ? 1 : ratio < 2.001 ? 2 : ratio < 5.001 ? 5 : 10);
}

static struct pla_ticks even_ticks(const struct pla_axis *axis, double wanted)
{
    struct pla_ticks ticks = {};
    const double size = fmax(fabs(axis->low), fabs(axis->high));
    double step = pla_round_step((axis->high - axis->low) / wanted);
    /* Ticks of many digits need more room each. */
    if (size / step > 1e5)
        step = pla_round_step(2 * step);
    if (axis->whole)
        step = fmax(step, 1);
    int decimals = 0, digits = 1;
    while (step * pow(10, decimals) < 0.999)
        decimals++;
    while (size / step >= pow(10, digits - 1) && digits < 17)
        digits++;
    const double first = ceil(axis->low / step - 1e-9);
    for (; axis->name && ticks.count < PLA_MOST_TICKS; ticks.count++) {
        const double value = (first + (double)ticks.count) * step + 0;
        if (value > axis->high + step * 1e-9)
            break;
        const bool plain = size < 1e7 && (decimals < 6 || size > 1e-3);
        ticks.values[ticks.count] = value;
        snprintf(ticks.texts[ticks.count], sizeof ticks.texts[0], plain ? "%.*f" : "%.*g",
                 plain ? decimals : digits, value);
    }
    return ticks;
}

/* At powers of ten, with 2 and 5 between them if there is room. */
static struct pla_ticks log_ticks(const struct pla_axis *axis, double wanted)
{
    static const double leads[] = {1, 2, 5};
    struct pla_ticks ticks = {};
    const double decades = axis->high - axis->low;
    const int every = (int)ceil(decades / wanted), last = (int)fmin(axis->high + 1, 308);
    for (int power = (int)floor(axis->low / every) * every; power <= last; power += every) {
        for (size_t k = 0; k < (3 * decades <= wanted + 1 ? PLA_COUNT(leads) : 1); k++) {
            const double place = power + log10(leads[k]);
            if (place < axis->low || place > axis->high || ticks.count == PLA_MOST_TICKS)
                continue;
            if (abs(power) > 4)
                snprintf(ticks.texts[ticks.count], sizeof ticks.texts[0], "%ge%d", leads[k], power);
            else
                snprintf(ticks.texts[ticks.count], sizeof ticks.texts[0], "%g", pow(10, place));
            ticks.values[ticks.count++] = place;
        }
    }
    return ticks;
}

struct pla_ticks pla_ticks_of(const struct pla_axis *axis, double wanted)
{
    if (!axis->log)
        return even_ticks(axis, wanted);
    if (axis->high - axis->low > 0.8)
        return log_ticks(axis, wanted);
    /* Less than a decade has too few of those. */
    struct pla_axis values = {.low = pow(10, axis->low),
                              .high = pow(10, axis->high),
                              .name = axis->name,
                              .whole = axis->whole};
    struct pla_ticks ticks =
        pla_axis_pad(&values, 0) ? even_ticks(&values, 0.6 * wanted) : (struct pla_ticks){};
    for (size_t k = 0; k < ticks.count; k++)
        ticks.values[k] = fmin(fmax(log10(ticks.values[k]), axis->low), axis->high);
    return ticks;
}
