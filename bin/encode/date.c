#include "encode/date.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

#include "kinds.h"
#include "number.h"

enum { LONGEST_DATE = 60, PART_BASE = 32 };

/* Each run of blanks and punctuation becomes a slash, so a few formats cover every spelling. */
static void respell(char *out, struct pla_span cell)
{
    const char *const start = out;
    for (size_t i = 0; i < cell.size; i++) {
        if (cell.bytes[i] != ' ' && (cell.bytes[i] < ',' || cell.bytes[i] > '/')) /* , - . / */
            *out++ = cell.bytes[i];
        else if (out == start || out[-1] != '/')
            *out++ = '/';
    }
    *out = '\0';
}

/* Reads a number of at most so many digits, and any `end` after it. null passes a failure on. */
static inline const char *read_number(const char *text, int *value, int digits, int most, char end)
{
    const char *const start = text;
    for (*value = 0; text && pla_is_digit(*text) && text < start + digits; text++)
        *value = 10 * *value + (*text - '0');
    return text == start || *value > most || (end && *text != end) ? nullptr : text + (end != '\0');
}

/* As strptime, which is several times slower on the commonest formats: those with no names. */
static const char *read_format(const char *text, const char *format, struct tm *day)
{
    if (strchr(format, 'b'))
        return strptime(text, format, day);
    for (const char *field = format + 1; field < format + 8; field += 3)
        text = *field == 'Y'   ? read_number(text, &day->tm_year, 4, 9999, field[1])
               : *field == 'm' ? read_number(text, &day->tm_mon, 2, 12, field[1])
                               : read_number(text, &day->tm_mday, 2, 31, field[1]);
    day->tm_year -= 1900;
    return day->tm_mon-- && day->tm_mday ? text : nullptr;
}

/* Returns what follows the date, or null. A year has four digits or, if it comes last, two. */
static const char *read_day(const char *text, struct pla_calendar calendar, struct tm *day)
{
    const char *const formats[] = {"%Y/%m/%d",    calendar.month_first ? "%m/%d/%Y" : "%d/%m/%Y",
                                   "%d/%b/%Y",    "%b/%d/%Y",
                                   "%Y/%b/%d",    "%d%b%Y",
                                   "%a/%d/%b/%Y", "%a/%b/%d/%Y"};
    const bool is_year_first = pla_count_digits(pla_span_of(text)) == 4;
    for (size_t i = 0; i < PLA_COUNT(formats); i++) {
        if (is_year_first != (formats[i][1] == 'Y'))
            continue;
        const char *const rest = read_format(text, formats[i], day);
        if (!rest || pla_is_digit(*rest))
            continue;
        day->tm_year += 1900;
        if (day->tm_year < 100 && !is_year_first && pla_is_digit(rest[-2]) &&
            !pla_is_digit(rest[-3]) && *rest != ':') {
            day->tm_year =
                calendar.first_year + (day->tm_year + 100 - calendar.first_year % 100) % 100;
            return rest;
        }
        if (day->tm_year >= 1000 && day->tm_year < 3000)
            return rest;
    }
    return nullptr;
}

/* Seconds and a zone may follow the minutes, and are of no use here. Returns the hour, or -1. */
static int read_hour(const char *text, const char *may_follow)
{
    int hour, minute;
    const char *rest = read_number(read_number(text, &hour, 2, 23, ':'), &minute, 2, 59, '\0');
    if (!rest || rest[-3] != ':' || pla_is_digit(*rest))
        return -1;
    while (pla_is_digit(*rest) || *rest == ':')
        rest++;
    if (!*rest || rest[strspn(rest, may_follow)])
        return *rest ? -1 : hour;
    if (strcasestr(rest, "PM"))
        return hour % 12 + 12;
    return strcasestr(rest, "AM") ? hour % 12 : hour;
}

/* In "17:27 28/07/19" and "Mon Apr 6 22:19:45 PDT 2009", some of the date follows the time. */
static bool put_time_last(char *out, const char *text)
{
    const char *start = strchr(text, ':');
    if (!start)
        return false;
    const char *end = start + strspn(start, "0123456789:AaPpMm");
    while (start > text && start[-1] != '/')
        start--;
    for (size_t size; *end == '/' && (size = strcspn(end + 1, "/")); end += size + 1)
        if (end[1] != '+' && !(size > 2 && end[size] == 'T' && end[1] != 'O') &&
            !pla_among((struct pla_span){end + 1, size}, "am pm utc"))
            break;
    return *end == '/' && sprintf(out, "%.*s%s/%.*s", (int)(start - text), text, end + 1,
                                  (int)(end - start), start) > 0;
}

/* Zeller's congruence, with Monday as 0. The year begins in March, so a leap day comes last. */
static int weekday_of(int year, int month, int day)
{
    year += 400 - (month < 3);
    month += month < 3 ? 12 : 0;
    return (day + 13 * (month + 1) / 5 + year + year / 4 - year / 100 + year / 400 + 5) % 7;
}

double pla_read_date(struct pla_span cell, struct pla_calendar calendar)
{
    char text[LONGEST_DATE + 1], moved[LONGEST_DATE + 1];
    struct tm day = {};
    cell = pla_trim(cell);
    if (cell.size > LONGEST_DATE)
        return NAN;
    respell(text, cell);
    const char *rest = read_day(text, calendar, &day);
    if (!rest && put_time_last(moved, text))
        rest = read_day(moved, calendar, &day);
    /* A time alone has at most a fraction and AM or PM after it. */
    if (!rest && pla_count_of(pla_span_of(text), '/') > 2)
        return NAN;
    const int hour = !rest    ? read_hour(text, "0123456789:/AaPpMm")
                     : !*rest ? 0
                              : read_hour(rest + 1, "0123456789:/+AaPpMmZUTCGESDBIJKNHW");
    if (hour < 0 || !rest)
        return hour < 0 ? NAN : (double)hour;
    const int month = day.tm_mon + 1, weekday = weekday_of(day.tm_year, month, day.tm_mday);
    return ((day.tm_year * PART_BASE + month) * PART_BASE + weekday) * PART_BASE + hour;
}

double pla_read_either_date(struct pla_span cell)
{
    const double date = pla_read_date(cell, (struct pla_calendar){false, 0});
    return isnan(date) ? pla_read_date(cell, (struct pla_calendar){true, 0}) : date;
}

int pla_part_of(double date, enum pla_date_part part)
{
    int parts = (int)date;
    for (int later = PLA_HOUR; later > (int)part; later--)
        parts /= PART_BASE;
    return part == PLA_YEAR ? parts : parts % PART_BASE;
}

struct pla_span pla_name_part(char name[PLA_PART_ROOM], enum pla_date_part part, int value)
{
    memset(name, 0, PLA_PART_ROOM);
    if (part == PLA_WEEKDAY)
        return (struct pla_span){memcpy(name, &"MonTueWedThuFriSatSun"[3 * value], 3), 3};
    return (struct pla_span){name, (size_t)(pla_print_index(name, (uint32_t)value) - name)};
}
