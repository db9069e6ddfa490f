/* What a tool says on standard error, and how it fails. output.c does both. */
#ifndef PLA_MESSAGES_H
#define PLA_MESSAGES_H

#include "macros.h"

enum { PLA_EXIT_FAULT = 1, PLA_EXIT_USAGE = 2, PLA_EXIT_NO = 3 };

/* "tool: message" on standard error. */
void pla_say(const char *format, ...) PLA_PRINTF(1, 2);
/* Rewrites a line on standard error, if that is a terminal and a second has passed. */
void pla_progress(const char *format, ...) PLA_PRINTF(1, 2);
[[noreturn]] void pla_quit(int status, const char *format, ...) PLA_PRINTF(2, 3);
#define pla_die(...) pla_quit(PLA_EXIT_FAULT, __VA_ARGS__)
#define pla_usage_error(...) pla_quit(PLA_EXIT_USAGE, __VA_ARGS__)
/* "tool: file:line: cause" */
[[noreturn]] void pla_die_at(const char *file, uint64_t line, const char *format, ...)
    PLA_PRINTF(3, 4);
/* Fails without repeating the cause, and hands the earlier stage's "!" line to the next. */
[[noreturn]] void pla_pass_on_failure(const char *line);

/* Formats a variadic function's arguments into an array. */
#define PLA_FORMAT_INTO(array, format)                                                             \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        vsnprintf(array, sizeof(array), format, arguments);                                        \
        va_end(arguments);                                                                         \
    } while (0)

#endif
