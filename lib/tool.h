/* What every tool does: read its options, write its results, and exit with the right status. */
#ifndef PLA_TOOL_H
#define PLA_TOOL_H

#include "base.h"

/* options.c. Parsing, range checks and --help all come from a tool's tables of options. */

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
    enum { PLA_WRITES_REPORT, PLA_WRITES_MODEL, PLA_WRITES_ROWS } writes;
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

/* output.c */

enum { PLA_EXIT_FAULT = 1, PLA_EXIT_USAGE = 2, PLA_EXIT_NO = 3 };

struct pla_output {
    const char *name;     /* NULL if its option was not given; "-" is standard output */
    const char *kind;     /* what it holds, such as "a trace" */
    const char *marks;    /* its first lines hold one of "a|b"; or if NULL, it is one line */
    struct pla_text text; /* not yet written */
    int fd;
    char *path, *draft; /* a regular file is written as a draft, which success renames */
    bool is_open, is_whole, is_new;
    struct pla_output *next; /* of those that have been created */
    size_t written;
    char last;
};

extern struct pla_output pla_stdout;

/* Call first. If the tool writes rows or models, a failure ends them with a "!" line. */
void pla_begin(const struct pla_tool *tool);
/* Notes an output for pla_create. It is refused if it would replace a file of another kind. */
void pla_declare_output(struct pla_output *output, const char *option);
/* Notes a file that will be read; "-" is standard input. No output may be the same file. */
void pla_declare_input(const char *path);

/* Opens a declared output. Returns it, or standard output, or NULL if it has no name. */
struct pla_output *pla_create(struct pla_output *output);
/* From now on the tool's exit closes this output, and keeps or removes its draft. */
void pla_watch_output(struct pla_output *output);
_Noreturn void pla_die_of_writing(const struct pla_output *output, int error);
void pla_write(struct pla_output *output, struct pla_span bytes);
void pla_flush(struct pla_output *output);
/* Flushes once there is enough to be worth a system call. */
void pla_flush_if_full(struct pla_output *output);
/* Flushes an output that is now whole, so that a new file is kept even if a later stage stops
 * early. */
void pla_finish(struct pla_output *output);
/* Returns false, with errno set, unless all the bytes were written. */
bool pla_write_fd(int fd, struct pla_span bytes);
/* Lets a pipe hold more, which halves the cost of crossing it. Harmless on anything else. */
void pla_grow_pipe(int fd);

/* "tool: message" on standard error. */
void pla_say(const char *format, ...) PLA_PRINTF(1, 2);
/* Rewrites a line on standard error, if that is a terminal and a second has passed. */
void pla_progress(const char *format, ...) PLA_PRINTF(1, 2);
_Noreturn void pla_quit(int status, const char *format, ...) PLA_PRINTF(2, 3);
#define pla_die(...) pla_quit(PLA_EXIT_FAULT, __VA_ARGS__)
#define pla_usage_error(...) pla_quit(PLA_EXIT_USAGE, __VA_ARGS__)
/* "tool: file:line: cause" */
_Noreturn void pla_die_at(const char *file, uint64_t line, const char *format, ...)
    PLA_PRINTF(3, 4);
/* Fails without repeating the cause, and hands the earlier stage's "!" line to the next. */
_Noreturn void pla_pass_on_failure(const char *line);
/* Writes and closes every output, and exits. Success means that all of them were written. */
_Noreturn void pla_exit(int status);

/* Formats a variadic function's arguments into an array. */
#define PLA_FORMAT_INTO(array, format)                                                             \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        vsnprintf(array, sizeof(array), format, arguments);                                        \
        va_end(arguments);                                                                         \
    } while (0)

#endif
