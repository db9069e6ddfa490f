/* The reader's insides. lines.c explains the tries that a line gets. */
#ifndef PLA_READING_H
#define PLA_READING_H

#include "kernel/kernel.h"
#include "rows/reader.h"

/* One line's cells. */
struct pla_cut {
    const char *text;
    const uint32_t *starts, *ends;
    double *values; /* NULL if only the spelling is wanted */
    size_t count;
    const uint32_t *misses; /* cells not yet converted, counted from `first`; ends in UINT32_MAX */
    size_t first;
    bool careful;
    bool bared; /* cells were converted without any quotes and blanks round them */
};

/* Arrays for the cells of a block, or of one line. */
struct pla_converted {
    double *values;
    uint32_t *misses, *bare;
    size_t values_room, misses_room, bare_room;
};

/* Labels repeat, so what a spelling turned out to mean is remembered. */
enum { PLA_SPELLINGS = 512, PLA_LONGEST_SPELLING = 29 };
struct pla_spelling {
    char bytes[PLA_LONGEST_SPELLING];
    uint8_t size;
    uint16_t meaning; /* a class; for passing on, the offset * 256 + the size of its text */
};

struct pla_place {
    const char *file;
    uint64_t line;
};

struct pla_reading {
    const struct pla_text_kernels *kernels;
    pla_skim_kernel *skim;
    struct pla_input input;
    struct pla_layout layout;
    size_t files_opened;
    bool failed, misfit; /* the latter: the rows do not suit the model, so none are given out */
    bool formed, closed_labels;
    uint64_t line;

    /* This file's rows. */
    size_t label;           /* which cell, or SIZE_MAX */
    struct pla_range *runs; /* of neighbouring features, counted from 0; or of dropped indexes */
    size_t run_count, runs_room;
    bool adds_bias;
    bool skimmable;       /* only spellings are wanted, of all the cells, and the label is last */
    bool padded;          /* some feature had quotes or blanks round it */
    char mark;            /* the decimal mark, once one is seen */
    char *doubtful;       /* the cell that showed it, if that may have been grouping thousands */
    uint64_t marked_line; /* and its line */

    uint32_t *starts, *ends;
    struct pla_line_end *lines;
    size_t starts_room, ends_room, lines_room, notes_room;
    struct pla_converted quick, careful;
    struct pla_cells cells;

    /* The rows gathered. */
    double *values;
    uint32_t *columns;
    size_t *row_starts;
    uint16_t *classes;
    size_t rows, size, values_room, columns_room, row_starts_room, classes_room;

    struct pla_text spelled; /* what notes point into; never grows within a block */
    struct pla_text content, label_text;
    struct pla_spelling spellings[PLA_SPELLINGS];
    struct pla_place first_seen[2];
};

static inline struct pla_span pla_cut_cell(const struct pla_cut *cut, size_t k)
{
    return (struct pla_span){cut->text + cut->starts[k], cut->ends[k] - cut->starts[k]};
}

static inline struct pla_span pla_cut_cells(const struct pla_cut *cut, size_t first, size_t last)
{
    return (struct pla_span){cut->text + cut->starts[first], cut->ends[last] - cut->starts[first]};
}

/* These return false with the fault set, or on a quick try perhaps without. */
#define PLA_REFUSE(reader, ...)                                                                    \
    pla_fail_at(&(reader)->fault, (reader)->file, (reader)->state->line, __VA_ARGS__)

/* lines.c: takes the rows of some whole lines. */
bool pla_take_lines(struct pla_reader *reader, char *text, size_t size);

/* dense.c and sparse.c: set up for a file's layout, and take one row. */
bool pla_begin_dense(struct pla_reader *reader);
bool pla_begin_sparse(struct pla_reader *reader);
bool pla_take_dense(struct pla_reader *reader, const struct pla_cut *cut, struct pla_note *note);
bool pla_take_sparse(struct pla_reader *reader, const struct pla_cut *cut, struct pla_note *note);

/* Takes a skimmable row without cutting it, if its features are plainly spelled. */
bool pla_skim_dense(struct pla_reader *reader, struct pla_span line, struct pla_note *note);

/* values.c: what single cells mean. `column` is for messages. */
bool pla_take_feature(struct pla_reader *reader, const struct pla_cut *cut, size_t k, size_t column,
                      const char *advice);
bool pla_take_label(struct pla_reader *reader, struct pla_span cell, size_t column, bool is_number,
                    bool careful, struct pla_note *note);
/* Appends a number's cell to the spelled text. */
void pla_spell_number(struct pla_reading *state, struct pla_span cell);
bool pla_refuse_bias(struct pla_reader *reader, const char *found);

#endif
