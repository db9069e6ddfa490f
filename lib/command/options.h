/* A tool describes its options in tables, from which come parsing, range checks and --help. */
#ifndef PLA_OPTIONS_H
#define PLA_OPTIONS_H

#include <stdint.h>

#include "command/output.h"

enum pla_option_kind {
    PLA_FLAG,         /* bool */
    PLA_WHOLE,        /* uint64_t, from 0 */
    PLA_COUNTING,     /* uint64_t, from 1 */
    PLA_NON_ZERO,     /* double */
    PLA_POSITIVE,     /* double */
    PLA_NON_NEGATIVE, /* double */
    PLA_SHARE,        /* double, from 0 to 1 */
    PLA_CHOICE,       /* an enum: the place of the value in "a|b|c" */
    PLA_STRING,       /* const char * */
    PLA_STRINGS,      /* struct pla_names: the option may be repeated */
    PLA_OUTPUT_FILE,  /* const char *: refused if it is also an input */
};

/* A table ends with an option that has no name. */
struct pla_option {
    char letter;
    const char *name, *argument;
    enum pla_option_kind kind;
    void *value;
    const char *help;
};

enum { PLA_OPTION_TABLES = 3 };

struct pla_tool {
    const char *name, *operands, *purpose, *example;
    bool writes_rows;
    const struct pla_option *options[PLA_OPTION_TABLES];
};

struct pla_operands {
    const char *const *items;
    size_t count;
};

/* Starts the tool, and obeys its options and environment. */
struct pla_operands pla_parse_options(const struct pla_tool *tool, int argc, char **argv);

bool pla_given(const char *name);
/* Usage errors, if both of the options were given, or only the first. */
void pla_conflict(const char *one, const char *other);
void pla_requires(const char *one, const char *other);

/* Declares a file that will be read; "-" is standard input. No output may be the same file. */
void pla_protect_input(const char *path);

#endif
