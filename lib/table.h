/* The state of a table that is being read, which all the stages in reader.h share. */
#ifndef PLA_TABLE_H
#define PLA_TABLE_H

#include "columns.h"
#include "input.h"
#include "matrix.h"
#include "parallel.h"
#include "schema.h"
#include "split.h"

/* What a file's numbers have shown about the point. The same bits shifted are about the comma. */
enum { PLA_IS_DECIMAL = 1, PLA_GROUPS = 2, PLA_TAKEN_AS_DECIMAL = 4, PLA_TAKEN_TO_GROUP = 8 };
enum { PLA_COMMA_SHIFT = 4 };

struct pla_dialect {
    struct pla_syntax syntax;
    struct pla_names header; /* a name for each column, or none */
    char *history;           /* that came with those names, or null */
    struct pla_names titles; /* the lines above the first row, header included */
    uint8_t *declared;       /* by ARFF, for each column: a number, a word, or numberlike dates */
    size_t declared_room;
    uint64_t first_line;       /* of the table */
    bool labelled, unlabelled; /* an earlier stage said that the rows have labels, or none */
    bool header_is_like_row;   /* so if it comes again, it cannot safely be skipped */
    bool first_may_be_header;  /* the second row will tell */
    bool is_numeric;           /* the first row is numbers and a label */
    bool begins_with_number;   /* the first column holds numbers, so "#1,2" is a comment */

    /* What the numbers so far have shown; rows.c keeps these. */
    _Atomic char mark; /* the decimal mark, once that is sure */
    _Atomic unsigned shown;
    char *ambiguous; /* the first number like 1,234 */
};

/* Some neighbouring rows of a file. */
struct pla_block {
    size_t number; /* in its file; block 0 is the first row alone */
    size_t worker;
    struct pla_cells cells;
    struct pla_record *rows;
    struct pla_matrix matrix; /* their features; the columns of sparse rows are their indexes */
    double *numbers;          /* the value of each cell that is a feature */
    struct pla_text output;   /* for standard output, which gets it in the block's turn */

    const struct pla_record *faulty; /* the record that ended the rows early, and why */
    char fault[PLA_MESSAGE_ROOM];

    size_t next_record;
    const uint32_t *next_miss;
    char mark;
    bool has_turn;
    struct pla_text text;
    double *values;
    uint32_t *misses, *indexes;
    size_t *starts;
    size_t numbers_room, values_room, misses_room, indexes_room, starts_room;
};

struct pla_reader;
typedef void pla_reader_hook(struct pla_reader *reader);
typedef void pla_block_hook(struct pla_reader *reader, struct pla_block *block);

/* A tool sets the fields down to `context`. Any hook may be null. */
struct pla_reader {
    struct pla_operands files; /* none means standard input */
    struct pla_selection selection;
    bool needs_labels; /* so a line with one cell is not a dense row */
    size_t block_size; /* in bytes */

    void (*open)(struct pla_input *input, const char *path, size_t file);
    pla_reader_hook *begin;  /* for each file, once its columns have roles, which this may change */
    pla_reader_hook *named;  /* when the names of the columns first become known */
    pla_block_hook *convert; /* instead of pla_convert_rows */
    pla_block_hook *work;    /* for several blocks at once */
    pla_block_hook *deliver; /* for one block at a time, in order */
    /* True if a line of the rows' width that looks empty or like a comment is to be a row. */
    bool (*claim)(const struct pla_reader *reader, struct pla_span line, bool may_be_row);
    /* May write the output for a block's text unsplit, if every line is a row. Returns how many. */
    size_t (*shortcut)(const struct pla_reader *reader, struct pla_block *block, struct pla_span);
    void *context;

    struct pla_schema schema;
    char *label_name;
    uint64_t total; /* rows delivered */
    uint64_t lines; /* of this file, before the block being delivered */
    uint64_t line;  /* that `begin` or `named` is called for */
    struct pla_input input;
    struct pla_dialect dialect;
    struct pla_columns columns;
    struct pla_turn turn;
    pthread_mutex_t reading;
    size_t blocks;
};

#endif
