/* Checks the skimming kernels against a regular expression, and that against strtod. */
#include <math.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>

#include "kernel/kernel.h"

enum { LONGEST_CELL = 6, STRIDE = 64, ROOM = 1024 };

static regex_t plain_spelling;
static size_t checked, failures;

static void expect(bool good, const char *what, const char *text)
{
    if (!good && failures++ < 10)
        printf("%s: %s\n", what, text);
}

static bool is_plain(const char *cell)
{
    char *end;
    const bool plain = regexec(&plain_spelling, cell, 0, NULL, 0) == 0;
    expect(!plain || (isfinite(strtod(cell, &end)) && !*end), "not a number", cell);
    return plain;
}

static void check_line(const char *line, size_t size, bool fractions, struct pla_skimmed wanted)
{
    static const char *const paths[] = {"portable", "avx2", "avx512"};
    for (size_t p = 0; p < PLA_COUNT(paths) && pla_choose_cpu(paths[p]); p++) {
        const struct pla_skimmed got =
            pla_cpu()->skim((struct pla_span){line, size}, ',', fractions);
        expect(got.numbers == wanted.numbers &&
                   (!got.numbers ||
                    (got.last == wanted.last && got.last_is_number == wanted.last_is_number)),
               paths[p], line);
    }
    checked++;
}

/* Puts the cell at `at`, after one long number: as the last cell, and then as the last but one. */
static void check_cell(const char *cell, bool plain, size_t at, bool fractions)
{
    char line[ROOM] = {0};
    memset(line, '7', at);
    line[at / 2] = line[at - 1] = ',';
    const size_t end = at + (size_t)sprintf(line + at, "%s,5", cell) - 2;
    plain &= fractions || !strchr(cell, '.');
    check_line(line, end, fractions, (struct pla_skimmed){2, at, plain});
    check_line(line, end + 2, fractions, (struct pla_skimmed){plain ? 3 : 0, end + 1, true});
}

/* Every string of these bytes, with each of its bytes in turn the first of a stride. */
static void check_short_cells(void)
{
    static const char alphabet[] = "1.-+e/";
    const size_t base = strlen(alphabet);
    for (size_t size = 0, count = 1; size <= LONGEST_CELL; size++, count *= base) {
        for (size_t n = 0; n < count; n++) {
            char cell[LONGEST_CELL + 1] = {0};
            for (size_t i = 0, rest = n; i < size; i++, rest /= base)
                cell[i] = alphabet[rest % base];
            const bool plain = is_plain(cell);
            check_cell(cell, plain, 9, false);
            for (size_t before = 0; before <= size + 1; before++)
                check_cell(cell, plain, STRIDE - before, true);
        }
    }
}

/* A full spelling with any one byte changed to any other. */
static void check_long_cells(void)
{
    static const char full[] = "-90.125e+07";
    for (size_t i = 0; i < strlen(full); i++) {
        for (int byte = 1; byte < 256; byte++) {
            char cell[sizeof full];
            memcpy(cell, full, sizeof full);
            cell[i] = (char)byte;
            const bool plain = is_plain(cell);
            for (size_t at = STRIDE - sizeof full; byte != ',' && at <= STRIDE; at++)
                check_cell(cell, plain, at, true);
        }
    }
}

/* The fewest digits that an exponent of two digits can make overflow. */
static void check_overflow(void)
{
    char cell[ROOM / 2] = {0};
    memset(cell, '9', 210);
    memcpy(cell + 210, "e+99", sizeof "e+99");
    expect(isinf(strtod(cell, NULL)), "finite", cell);
    for (size_t at = 9; at < 9 + STRIDE; at++) {
        char line[ROOM] = {0};
        memset(line, '7', at - 1);
        const size_t size = at - 1 + (size_t)sprintf(line + at - 1, ",%s,1", cell);
        check_line(line, size, true, (struct pla_skimmed){0});
    }
}

int main(void)
{
    if (regcomp(&plain_spelling, "^[+-]?[0-9]+(\\.[0-9]+)?(e[+-][0-9][0-9])?$",
                REG_EXTENDED | REG_NOSUB))
        return 2;
    check_short_cells();
    check_long_cells();
    check_overflow();
    regfree(&plain_spelling);
    printf("%zu checked, %zu wrong\n", checked, failures);
    return failures != 0;
}
