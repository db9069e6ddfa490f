/* Parsing, range checks and --help all come from a tool's tables of options. */
#ifndef PLA_OPTIONS_H
#define PLA_OPTIONS_H

#include "output.h"

enum pla_option_kind {
    PLA_FLAG,         /* bool */
    PLA_WHOLE,        /* uint64_t, from 0 */
    PLA_COUNTING,     /* uint64_t, from 1 */
    PLA_REAL,         /* double */
    PLA_NON_ZERO,     /* double */
    PLA_POSITIVE,     /* double */
    PLA_NON_NEGATIVE, /* double */
    PLA_SHARE,        /* double, from 0 to 1 */
    PLA_CHOICE,       /* an enum: the place of the value in "a|b|c" */
    PLA_STRING,       /* const char * */
    PLA_STRINGS,      /* struct pla_names: the option may be repeated */
    PLA_OUTPUT_FILE,  /* struct pla_output */
};

/* A table ends with an option that has no name. Its `help`, if any, is a heading for the table. */
struct pla_option {
    char letter;
    const char *name, *argument;
    enum pla_option_kind kind;
    void *value;
    const char *help;
};

struct pla_tool {
    const char *name, *operands, *purpose, *example;
    enum pla_product writes;
    const struct pla_option *options[4];
    const struct pla_option *unlisted; /* like an option with no help, these are not in --help */
};

struct pla_operands {
    const char *const *items;
    size_t count;
};

/* Starts the tool, and obeys its options and environment. */
struct pla_operands pla_parse_options(const struct pla_tool *tool, int argc, char **argv);
bool pla_given(const char *name);
/* These are usage errors if both of the options were given, or only the first. */
void pla_conflict(const char *one, const char *other);
void pla_requires(const char *one, const char *other);

#endif
