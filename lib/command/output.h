/* Messages, results and the ways out of a tool. Success means that all output was written. */
#ifndef PLA_OUTPUT_H
#define PLA_OUTPUT_H

#include "base/text.h"

enum { PLA_EXIT_FAULT = 1, PLA_EXIT_USAGE = 2, PLA_EXIT_NO = 3 };

struct pla_output {
    struct pla_text text; /* not yet written */
    const char *name;
    int fd;
    bool is_stream; /* a later stage must learn of a failure even if nothing was written */
    size_t written;
    char last;
};

extern struct pla_output *const pla_stdout;

/* Call first. A tool that writes rows ends them with a "!" line when it fails. */
void pla_begin(const char *tool, bool writes_rows);

/* Creates or empties a file; "-" is standard output. */
struct pla_output *pla_create(const char *path);
void pla_write(struct pla_output *output, struct pla_span bytes);
void pla_flush(struct pla_output *output);
/* Flushes once there is enough to be worth a system call. */
void pla_flush_if_full(struct pla_output *output);

/* "tool: message" on standard error. */
void pla_say(const char *format, ...) PLA_PRINTF(1, 2);
_Noreturn void pla_die(const char *format, ...) PLA_PRINTF(1, 2);
_Noreturn void pla_misuse(const char *format, ...) PLA_PRINTF(1, 2);
/* Flushes and closes every output, and exits. */
_Noreturn void pla_exit(int status);

/* Rewrites a line on standard error, if that is a terminal and a second has passed. */
void pla_progress(const char *format, ...) PLA_PRINTF(1, 2);

#endif
