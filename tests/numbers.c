/* numbers parse|print COUNT: checks hard cases and COUNT seeded ones against strtod and printf. */
#include <float.h>
#include <stdio.h>
#include <stdlib.h>

#include "cells.h"
#include "convert.h"
#include "input.h"
#include "random.h"

enum { BATCH = 200, LONGEST = 1200 };

static struct pla_random source = {1};
static size_t checked, failures;

static uint64_t below(uint64_t bound)
{
    return pla_random_below(&source, bound);
}

static void expect(bool good, const char *what, const char *text)
{
    if (!good && failures++ < 10)
        printf("%s: %s\n", what, text);
}

static bool same_bits(double a, double b)
{
    return pla_load_word((const char *)&a) == pla_load_word((const char *)&b);
}

/* Any finite double, a subnormal one, or one of everyday size. */
static double random_double(void)
{
    const uint64_t bits = pla_random_bits(&source) >> (below(8) ? 0 : 12 + below(52));
    double value;
    memcpy(&value, &bits, sizeof value);
    if (isfinite(value) && below(2))
        return value;
    return ldexp(pla_random_signed(&source), (int)below(80) - 40);
}

static char batch[2 * PLA_PADDING + BATCH * LONGEST];
static size_t batch_size, batch_count;

static void check_cell(struct pla_span cell, const double *converted)
{
    char *text = pla_string_of(cell), *end;
    const double wanted = strtod(text, &end);
    double value;
    const bool read = pla_parse_number(cell, '.', &value);
    expect(read == !*end && (!read || same_bits(value, wanted)), "parser", text);
    expect(!converted || (!*end && same_bits(*converted, wanted)), "converter", text);
    free(text);
}

static void check_batch(void)
{
    static struct pla_cells cells;
    uint32_t misses[BATCH + PLA_SPARE_CELLS];
    double values[BATCH + PLA_SPARE_CELLS];
    const enum pla_cpu best = pla_cpu;
    for (unsigned cpu = 0; cpu <= best; cpu++) {
        pla_cpu = cpu;
        PLA_KERNEL(pla_split)
        (&cells, (struct pla_span){batch + PLA_PADDING, batch_size},
         (struct pla_syntax){.separator = PLA_BLANKS});
        expect(cells.count == batch_count, "cells lost", "");
        misses[PLA_KERNEL(pla_convert)(&cells, '.', values, misses)] = UINT32_MAX;
        const uint32_t *miss = misses;
        for (size_t k = 0; k < cells.count; miss += *miss == k++)
            check_cell(pla_cell(&cells, k), *miss == k ? nullptr : &values[k]);
    }
    checked += batch_count;
    batch_size = batch_count = 0;
}

static void add_cell(const char *text)
{
    batch_size += (size_t)snprintf(batch + PLA_PADDING + batch_size, LONGEST, "%s\n", text);
    if (++batch_count == BATCH)
        check_batch();
}

/* Every digit of the point midway to the next double, then perhaps only the first few. */
static void spell_halfway(char *text, size_t room)
{
    const double value = below(2) ? random_double() : (double)(pla_random_bits(&source) >> 2);
    const long double middle = ((long double)value + nextafter(value, 0)) / 2;
    snprintf(text, room, "%.*Le", below(20) ? 16 + (int)below(6) : 780, middle);
}

static void spell_random(char *text, size_t room, uint64_t style)
{
    const double everyday = pla_random_signed(&source) * pow(10, (double)below(9) - 3);
    if (style == 0) {
        spell_halfway(text, room);
    } else if (style == 1) {
        const size_t size = 1 + below(12);
        for (size_t i = 0; i < size; i++)
            text[i] = "0123456789012345..-+eE/:"[below(24)];
        text[size] = '\0';
    } else {
        static const char *const formats[] = {"%.*f", "%.*g", "%+.*e", "%.*E"};
        snprintf(text, room, formats[style % 4], style < 8 ? (int)below(22) : (int)style - 8,
                 style % 4 && below(2) ? random_double() : everyday);
    }
}

static void check_parser(size_t count)
{
    char hard[] = "0 -0 -0.0 0e999 .5 5. . - 1e 1e+ 1e400 -1e400 1e-400 4.9e-324 1e23 8.5e22 "
                  "2.4703282292062327e-324 2.4703282292062328e-324 2.2250738585072011e-308 "
                  "2.2250738585072014e-308 1.7976931348623157e308 1.7976931348623159e308 "
                  "9007199254740993 9007199254740995 9007199254740993.0000000001 "
                  "4503599627370497.5 9999999999999999999 18446744073709551615 "
                  "18446744073709551616 00000000000000000000000001 1e99999999999999999999";
    for (char *rest = hard; rest;)
        add_cell(strsep(&rest, " "));
    /* Runs of one style fill whole vectors, as real files do. */
    for (uint64_t style = 0; checked < count; style = below(30) ? style : below(28)) {
        char text[LONGEST - 1];
        spell_random(text, sizeof text, style);
        add_cell(text);
    }
}

static int significant_digits(const char *text)
{
    int count = 0, zeros = 0;
    for (; *text && *text != 'e'; text++) {
        if (*text == '0') {
            zeros += count > 0;
        } else if (pla_is_digit(*text)) {
            count += zeros + 1;
            zeros = 0;
        }
    }
    return count;
}

static void check_printed(double value)
{
    char text[PLA_NUMBER_ROOM], other[LONGEST];
    pla_print_numbers(text, &value, nullptr, 1)[-1] = '\0';
    expect(same_bits(strtod(text, nullptr), value), "does not read back", text);
    expect(strlen(text) <= PLA_NUMBER_LONGEST, "too wide", text);
    const int digits = significant_digits(text);
    snprintf(other, sizeof other, "%.*g", digits - 1, value);
    expect(digits < 2 || strtod(other, nullptr) != value, "not the shortest", text);
    snprintf(other, sizeof other, "%.*g", digits, value);
    expect(strtod(other, nullptr) != value || strtold(other, nullptr) == strtold(text, nullptr),
           "not the nearest", text);
    checked++;
}

static void check_printer(size_t count)
{
    check_printed(-0.0);
    check_printed(DBL_MAX);
    for (int k = -1074; k < 1024; k++) {
        const double powers[] = {ldexp(1, k), pow(10, k % 309)};
        for (size_t p = 0; p < PLA_COUNT(powers); p++) {
            check_printed(powers[p]);
            check_printed(nextafter(powers[p], 0));
            check_printed(nextafter(powers[p], INFINITY));
        }
    }
    while (checked < count) {
        char text[64];
        snprintf(text, sizeof text, "%.*g", 1 + (int)below(17), random_double() / 2);
        check_printed(below(2) ? strtod(text, nullptr) : random_double());
    }
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    (strcmp(argv[1], "parse") == 0 ? check_parser : check_printer)(strtoul(argv[2], nullptr, 10));
    printf("%zu checked, %zu wrong\n", checked, failures);
    return failures != 0;
}
