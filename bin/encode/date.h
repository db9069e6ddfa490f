/* Dates and times of day in their usual spellings, and the parts of them that become features. */
#ifndef PLA_DATE_H
#define PLA_DATE_H

#include "text.h"

enum pla_date_part { PLA_YEAR, PLA_MONTH, PLA_WEEKDAY, PLA_HOUR, PLA_DATE_PARTS };
#define PLA_PART_NAMES "year|month|weekday|hour"

/* What a date such as 1/5/19 does not say for itself. */
struct pla_calendar {
    bool month_first;
    int first_year; /* of the hundred that two digits stand for; with 0 they stay below 100 */
};

/* Returns all the parts as one number, or NaN if the cell is neither a date nor a time of day. */
double pla_read_date(struct pla_span cell, struct pla_calendar calendar);
/* The same with the day first or, if that fails, with the month first. */
double pla_read_either_date(struct pla_span cell);
int pla_part_of(double date, enum pla_date_part part);

/* The name of a level, such as "3" or "Mon". It is padded as a dictionary needs. */
enum { PLA_PART_ROOM = 16, PLA_MOST_PART_LEVELS = 24 };
struct pla_span pla_name_part(char name[PLA_PART_ROOM], enum pla_date_part part, int value);

#endif
