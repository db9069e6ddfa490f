/* What a column of dates shows of its calendar, and which of its parts vary. */
#include "encode/survey.h"

/* In rows, gaps aside. */
struct readings {
    uint64_t all, dates, failures[2]; /* the last: with the day first, and with the month first */
    size_t stray;                     /* a spelling that is no date either way, or PLA_NONE */
    size_t ambiguous;                 /* one that is another date each way, or PLA_NONE */
    bool short_years[100];
    uint32_t first_numbers; /* a bit for each day or month that begins a date */
};

static struct readings try_both_orders(const struct pla_tally *tally)
{
    struct readings found = {.stray = PLA_NONE, .ambiguous = PLA_NONE};
    /* A column of other words is not read to its end. */
    for (size_t s = 0; s < tally->spellings.count && (found.dates || s < 100); s++) {
        const struct pla_span cell = pla_word(&tally->spellings, s);
        if (pla_is_gap_among_dates(cell))
            continue;
        const double by_day = pla_read_date(cell, (struct pla_calendar){false, 0});
        const double by_month = pla_count_digits(cell) == 4
                                    ? by_day
                                    : pla_read_date(cell, (struct pla_calendar){true, 0});
        const double either = isnan(by_day) ? by_month : by_day;
        found.first_numbers |=
            isnan(either) ? 0 : UINT32_C(1) << strtoul(cell.bytes, nullptr, 10) % 32;
        found.all += tally->usages[s].rows;
        found.dates += isnan(either) ? 0 : tally->usages[s].rows;
        found.failures[0] += isnan(by_day) != 0;
        found.failures[1] += isnan(by_month) != 0;
        if (isnan(either))
            found.stray = PLA_MIN(found.stray, s);
        else if (pla_part_of(either, PLA_YEAR) < 100 && pla_part_of(either, PLA_MONTH))
            found.short_years[pla_part_of(either, PLA_YEAR)] = true;
        if (islessgreater(by_day, by_month))
            found.ambiguous = PLA_MIN(found.ambiguous, s);
    }
    return found;
}

/*
 * Two-digit years go round a circle, which is cut in the middle of the longest stretch that has
 * none. So births from 39 to 85 stay in order. The latest that is seen falls from 1950 to 2049.
 */
static int find_first_year(const bool *seen)
{
    int latest = 18, longest = 0;
    for (int year = 0; year < 100; year++) {
        int unseen = 0;
        while (seen[year] && !seen[(year + unseen + 1) % 100])
            unseen++;
        if (unseen > longest) {
            longest = unseen;
            latest = year;
        }
    }
    return latest + (latest < 50 ? 2000 : 1900) + (longest ? longest : 100) / 2 - 99;
}

/* In 20-09-13, the "years" may be days: none is over 31, and they vary more than the "days". */
static bool may_have_year_first(const struct readings *found)
{
    int years = 0;
    for (int year = 0; year < 100; year++) {
        if (found->short_years[year] && (year < 1 || year > 31))
            return false;
        years += found->short_years[year];
    }
    return !found->failures[0] && years > 20 && years > __builtin_popcount(found->first_numbers);
}

static void keep_parts_that_vary(struct pla_field *field, const struct pla_tally *tally,
                                 uint64_t bins)
{
    struct pla_column_moments years = {};
    struct pla_reservoir reservoir = {};
    uint32_t seen[PLA_DATE_PARTS] = {}; /* a bit for each level */
    bool has_gaps = false;
    for (size_t s = 0; s < tally->spellings.count; s++) {
        if (!tally->usages[s].rows)
            continue;
        const double date = pla_read_date(pla_word(&tally->spellings, s), field->calendar);
        has_gaps |= isnan(date) != 0;
        if (isnan(date))
            continue;
        pla_add_to_sums(&years, pla_part_of(date, PLA_YEAR), tally->usages[s].weight);
        if (bins)
            pla_sample_value(&reservoir, pla_part_of(date, PLA_YEAR), tally->usages[s].weight);
        const uint32_t hours = tally->usages[s].hours;
        for (enum pla_date_part part = PLA_MONTH; part < PLA_DATE_PARTS; part++)
            seen[part] |=
                part == PLA_HOUR && hours ? hours : UINT32_C(1) << pla_part_of(date, part);
    }
    if (years.least < years.greatest) {
        struct pla_field *const year = pla_add_part(field, PLA_YEAR);
        year->mean = pla_mean_of_sums(&years);
        year->flagged = has_gaps;
        pla_find_cuts(year, &reservoir, bins);
    }
    free(reservoir.draws);
    char name[PLA_PART_ROOM];
    for (enum pla_date_part part = PLA_MONTH; part < PLA_DATE_PARTS; part++)
        for (int value = 0; __builtin_popcount(seen[part]) > 1 && value < PLA_MOST_PART_LEVELS;
             value++)
            if (seen[part] >> value & 1)
                pla_add_level(pla_add_part(field, part), pla_name_part(name, part, value));
}

bool pla_holds_dates(const struct pla_tally *tally)
{
    const struct readings found = try_both_orders(tally);
    return 10 * found.dates > 9 * (found.all + tally->numbers);
}

void pla_fit_dates(struct pla_field *field, const struct pla_tally *tally, uint64_t bins,
                   struct pla_text *why_not)
{
    const struct readings found = try_both_orders(tally);
    field->calendar =
        (struct pla_calendar){found.failures[0] > 0, find_first_year(found.short_years)};
    if (found.stray != PLA_NONE)
        pla_put_format(why_not,
                       "; \"%s\" is not a date as the others are, so correct it or write NA",
                       PLA_SHOW(pla_word(&tally->spellings, found.stray)));
    else if (found.failures[0] && found.failures[1])
        pla_put_string(why_not, "; some of its dates have the day first, and some the month");
    else if (may_have_year_first(&found))
        pla_put_string(why_not, "; its year may come first, so write the dates as 2027-01-31");
    else if (!found.failures[0] && !found.failures[1] && found.ambiguous != PLA_NONE)
        pla_put_format(why_not,
                       "; nothing shows whether the day or the month comes first in \"%s\", so "
                       "write the dates as 2027-01-31",
                       PLA_SHOW(pla_word(&tally->spellings, found.ambiguous)));
    else
        keep_parts_that_vary(field, tally, bins);
    if (!field->parts && !why_not->size)
        pla_put_string(why_not, "; its year, month, weekday and hour never change");
    field->kind = field->parts ? PLA_DATES : PLA_UNUSED;
}
