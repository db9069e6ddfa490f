/* A file or pipe as blocks of whole lines, each ended by one LF. It never seeks. */
#ifndef PLA_INPUT_H
#define PLA_INPUT_H

#include <stdint.h>

#include "base/text.h"

enum { PLA_LONGEST_LINE = 256 << 20 };

struct pla_input {
    const char *name;
    int fd;
    size_t chunk; /* the most to read at once */
    char *buffer, *text;
    size_t room;
    size_t at, whole, filled; /* text is unused from `at`, and in whole lines up to `whole` */
    uint64_t lines_used;
    bool ended, unterminated; /* the latter: the last LF is ours */
    bool after_cr, pipe_grown;
};

/* A line that pla_tidy may rewrite. */
struct pla_line {
    char *bytes;
    size_t size;
};

/* "-" is standard input. Close the input whether or not this succeeds. */
bool pla_input_open(struct pla_input *input, const char *path, size_t chunk,
                    struct pla_fault *fault);
void pla_input_close(struct pla_input *input);

/* Waits for at least one more whole line, or the end. The unused text may move. */
bool pla_input_more(struct pla_input *input, struct pla_fault *fault);

/* Finds the line that begins `ahead` bytes into the unused text. Its bytes are NULL at the end. */
bool pla_input_peek(struct pla_input *input, size_t ahead, struct pla_line *line,
                    struct pla_fault *fault);
/* Can that line be had without a noticeable wait? */
bool pla_input_is_prompt(const struct pla_input *input, size_t ahead);
/* Passes the first unused line. */
void pla_input_pass(struct pla_input *input, struct pla_line line);

/* Sets a message that begins "file:line: ", and returns false. */
bool pla_fail_at(struct pla_fault *fault, const char *file, uint64_t line, const char *format, ...)
    PLA_PRINTF(4, 5);

/* Refuses a line that holds a NUL, or that reports the failure of an earlier stage. */
bool pla_check_line(struct pla_span line, const char *file, uint64_t number,
                    struct pla_fault *fault);

/* Lets a pipe hold more, which halves the cost of crossing it. Harmless on anything else. */
void pla_grow_pipe(int fd);

#endif
