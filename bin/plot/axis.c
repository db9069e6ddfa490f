#include "plot/axis.h"

#include <math.h>
#include <stdio.h>

void pla_axis_include(struct pla_axis *axis, double value)
{
    axis->low = PLA_MIN(axis->low, value);
    axis->high = PLA_MAX(axis->high, value);
}

bool pla_axis_pad(struct pla_axis *axis, double share)
{
    const double size = fmax(fabs(axis->low), fabs(axis->high)), span = axis->high - axis->low;
    const double padding =
        span > 0 ? fmax(share * span, fmax(size * 1e-13, 1e-290)) : fmax(size / 10, 1);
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

struct pla_ticks pla_ticks_of(const struct pla_axis *axis, double wanted)
{
    struct pla_ticks ticks = {0};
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
