/* A tool's results, from its start to its exit. */
#ifndef PLA_OUTPUT_H
#define PLA_OUTPUT_H

#include "text.h"

struct pla_output {
    const char *name;       /* null if its option was not given; "-" is standard output */
    const char *kind;       /* what it holds, such as "a trace" */
    const char *signatures; /* its first lines hold one of "a|b"; or if null, it is one line */
    struct pla_text text;   /* not yet written */
    int fd;
    char *path, *draft; /* a regular file is written as a draft, which success renames */
    bool is_open, is_whole, is_new;
    struct pla_output *next; /* of those that have been created */
    size_t written;
    char last;
};

extern struct pla_output pla_stdout;

enum pla_product { PLA_WRITES_REPORT, PLA_WRITES_MODEL, PLA_WRITES_ROWS };

/* Call first. If the tool writes rows or models, a failure ends them with a "!" line. */
void pla_begin(const char *tool, const enum pla_product *writes);
/* From now on the tool's exit closes this output, and keeps or removes its draft. */
void pla_watch_output(struct pla_output *output);
[[noreturn]] void pla_die_of_writing(const struct pla_output *output, int error);
void pla_write(struct pla_output *output, struct pla_span bytes);
void pla_flush(struct pla_output *output);
/* Flushes once there is enough to be worth a system call. */
void pla_flush_if_full(struct pla_output *output);
/* Flushes an output that is whole, so that a new file is kept if a later stage stops early. */
void pla_finish(struct pla_output *output);
/* Returns false, with errno set, unless all the bytes were written. */
bool pla_write_fd(int fd, struct pla_span bytes);
/* Lets a pipe hold more, which halves the cost of crossing it. Harmless on anything else. */
void pla_grow_pipe(int fd);

/* Writes and closes every output, and exits. Success means that all of them were written. */
[[noreturn]] void pla_exit(int status);

#endif
