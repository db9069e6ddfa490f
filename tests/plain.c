/* Checks the test for plain numbers against a regular expression, on each instruction set. */
#include <regex.h>
#include <stdio.h>

#include "filter/filter.h"

enum { TRIALS = 30000, MOST_CELLS = 30 };

#define NUMBER "-?[0-9]+(\\.[0-9]+)?([eE][-+][0-9][0-9])?"

/* Writes a line of numbers, in which a byte or two may then be changed. Returns its size. */
static size_t make_line(char *line, struct pla_random *random)
{
    static const char *const spellings[] = {"7",     "-12",        "0.5",     "-3.1415926",
                                            "1e+05", "-2.50E-101", "6.1e-07", "123456789012"};
    static const char slips[] = "0-+.eE, x:/";
    size_t size = 0;
    for (size_t cells = 1 + pla_random_below(random, MOST_CELLS); cells; cells--) {
        const size_t k = pla_random_below(random, PLA_COUNT(spellings));
        size += (size_t)sprintf(line + size, "%s,", spellings[k - (k == 5 && cells % 8)]);
    }
    line[--size] = '\0';
    for (size_t changes = pla_random_below(random, 3); changes; changes--)
        line[pla_random_below(random, size)] = slips[pla_random_below(random, sizeof slips - 1)];
    return size;
}

int main(void)
{
    static char line[MOST_CELLS * 16 + PLA_PADDING];
    const enum pla_cpu best = pla_cpu;
    struct pla_random random = {1};
    struct pla_text copy = {};
    regex_t plain;
    size_t passed = 0;
    if (regcomp(&plain, "^" NUMBER "(," NUMBER ")*$", REG_EXTENDED | REG_NOSUB))
        return 1;
    for (int trial = 0; trial < TRIALS; trial++) {
        const struct pla_span text = {line, make_line(line, &random)};
        const size_t wanted =
            regexec(&plain, line, 0, nullptr, 0) ? 0 : 1 + pla_count_of(text, ',');
        passed += wanted > 0;
        line[text.size] = '\n';
        pla_cpu = (enum pla_cpu)pla_random_below(&random, best + 1);
        copy.size = 0;
        bool agrees = PLA_KERNEL(pla_copy_plain_numbers)(&copy, text, ',', true) == wanted;
        for (size_t i = 0; i <= text.size; i++)
            agrees &= copy.bytes[i] == (line[i] == ',' ? ' ' : line[i]);
        if (!agrees) {
            printf("%.*s\n", (int)text.size, line);
            return 1;
        }
    }
    printf("%g\n", (double)passed / (double)TRIALS);
    regfree(&plain);
    free(copy.bytes);
    return 0;
}
