/* A file or pipe as whole lines, each ended by one LF. It never seeks. */
#ifndef PLA_INPUT_H
#define PLA_INPUT_H

#include "text.h"

enum {
    PLA_LONGEST_LINE = 256 << 20,
    PLA_LONGEST_QUOTED = 16 << 20, /* of a record that spans lines */
    PLA_PADDING = 128,             /* bytes that kernels may read before and after their text */
};

struct pla_input {
    const char *name;
    int fd, copy;           /* all that is read is also written to `copy`, unless that is 0 */
    size_t chunk;           /* the most to read at once */
    struct pla_text buffer; /* padding, whole lines up to `whole`, and the start of the next */
    size_t whole, total;
    size_t passed; /* the size of the lines that pla_next_line has given and that are still held */
    uint64_t line; /* how many it has given */
    bool ended, after_cr;
    bool unterminated; /* the last line had no newline */
    const char *fault; /* why the lines ended early */
};

/* "-" is standard input. */
void pla_input_open(struct pla_input *input, const char *path);
/* Waits for at least one more whole line. Returns false at the end. */
bool pla_input_more(struct pla_input *input);
/* The whole lines that have not been taken. They may move when more are read. */
struct pla_span pla_input_lines(const struct pla_input *input);
/* Takes the first `size` bytes of those. They stay where they are, in a buffer that `to` gets. */
void pla_input_take(struct pla_input *input, size_t size, struct pla_text *to);
/* Drops the first `size` bytes of those. */
void pla_input_skip(struct pla_input *input, size_t size);
/* Gives each line in turn, without its newline, and keeps them. Returns false at the end. */
bool pla_next_line(struct pla_input *input, struct pla_span *line);
/* Exits if the input ended early, after these many lines. */
void pla_input_close(struct pla_input *input, uint64_t lines);

#endif
