/*
 * The reader of tables. Text goes one way, through three stages:
 *
 *   1. dialect.c     settles once for each file how it is written: separator, titles and header
 *   2. split_simd.c  splits a block of lines into cells, and lines.c picks out the rows
 *   3. rows.c        converts the cells by their columns' roles
 *
 * input.c supplies the lines, and reader.c runs the stages on all cores.
 */
#ifndef PLA_TABLE_H
#define PLA_TABLE_H

#include "number.h"
#include "schema.h"
#include "tool.h"

/* input.c: a file or pipe as whole lines, each ended by one LF. It never seeks. */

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

/* split_simd.c */

/* As separators: any run of spaces and tabs, and those together with the colons of sparse rows. */
#define PLA_BLANKS ' '
#define PLA_PAIRS ':'

struct pla_syntax {
    char separator;
    bool spans;       /* a cell in double quotes may span lines */
    char comment;     /* '#', or '%' if that too begins a comment after a row; '\0' for neither */
    size_t tab_cells; /* a line that has fewer cells by its tabs is split at blanks instead */
    bool plain_apostrophes; /* single quotes cannot hold a separator */
    bool more_to_come;      /* a quote that is still open at the end of the text may close later */
};

/* A line, or several that a quoted cell joins. Offsets count from the start of the text. */
struct pla_record {
    uint32_t start, comment, end; /* with no comment, the last two are both at the newline */
    uint32_t first, count;        /* its cells */
    uint32_t line;                /* counted from 0 */
    bool plain;                   /* its cells lie one byte apart, and need no respelling */
    bool open_quote;
    bool numeric_label, has_odd_number; /* the latter: a feature needed the fallback */
};

/* A cell leaves out the blanks and quotes round it. Doubled quotes stay doubled. */
struct pla_cells {
    const char *text;
    uint32_t *starts, *ends;
    struct pla_record *records;
    size_t count, record_count, lines;
    size_t room, records_room;
    struct pla_text copy;
};

/* Returns the size of the records that were split, which is all unless more is to come. */
typedef size_t pla_split_kernel(struct pla_cells *cells, struct pla_span lines, struct pla_syntax);
PLA_DECLARE_KERNEL(pla_split_kernel, pla_split);

/* Returns how many bytes come before the first that input.c may have to rewrite. */
typedef size_t pla_skip_kernel(struct pla_span text);
PLA_DECLARE_KERNEL(pla_skip_kernel, pla_skip_plain);

/* cells.c: what single cells and comments say. */

enum pla_cell_kind {
    PLA_EMPTY,
    PLA_NUMBER,
    PLA_MISSING,    /* a gap that is spelled out, or an infinity */
    PLA_NUMBERLIKE, /* begins as a number does: a typo, a date */
    PLA_WORD,
};

struct pla_number {
    double value;   /* may be infinite */
    char mark;      /* the decimal mark that it shows or implies, or '\0' */
    bool ambiguous; /* that mark may be grouping thousands instead, as in 1,234 */
    bool grouped;   /* the other mark surely groups them, as in 1,234.5 */
};

static inline struct pla_span pla_cell(const struct pla_cells *cells, size_t k)
{
    return (struct pla_span){cells->text + cells->starts[k], cells->ends[k] - cells->starts[k]};
}

/* Splits a copy of one line. */
void pla_split_line(struct pla_cells *cells, struct pla_span line, char separator);
void pla_cells_free(struct pla_cells *cells);
/* The whole record with any comment, less the blanks round it. */
struct pla_span pla_record_text(const struct pla_cells *cells, const struct pla_record *record);
/* How many cells the record has, less empty ones at its end. */
size_t pla_filled(const struct pla_cells *cells, const struct pla_record *record);

/* The quote round a cell that has been split, or '\0'. */
static inline char pla_quote_of(struct pla_span cell)
{
    return (char)(cell.bytes[-1] == '"' || cell.bytes[-1] == '\'' ? cell.bytes[-1] : '\0');
}

static inline struct pla_span pla_with_quotes(struct pla_span cell)
{
    const bool quoted = pla_quote_of(cell);
    return (struct pla_span){cell.bytes - quoted, cell.size + 2 * (size_t)quoted};
}

/* Appends what such a cell says. */
void pla_put_unquoted(struct pla_text *text, struct pla_span cell);
/* Appends a cell that says this, among any separators. */
void pla_put_quoted(struct pla_text *text, struct pla_span content);
/* Adds what a cell says, or each of a list, with any line break as a space. */
void pla_names_add_cell(struct pla_names *names, struct pla_span cell);
void pla_names_parse(struct pla_names *names, struct pla_span list, char separator);

size_t pla_count_digits(struct pla_span text); /* at its start */
/* Reads a plain number with either decimal mark. */
bool pla_cell_number(struct pla_span cell, double *value);
/* The exact fallback for features. It also reads grouped thousands, and true and false. */
bool pla_read_number(struct pla_span cell, struct pla_number *number);
enum pla_cell_kind pla_kind_of(struct pla_span cell);
/* True if the text begins with digits and a colon, or "qid:". */
bool pla_is_pair(struct pla_span text);
/* True if a cell that is not in quotes seems to have run on into another cell or a comment. */
bool pla_runs_on(struct pla_span label, char separator);

/* The one definition of a gap: an empty cell, ?, NA, N/A, NaN, null, \N or an error like #REF!. */
bool pla_is_gap(struct pla_span cell);
bool pla_has_digit(struct pla_span text);
/* Any byte beyond ASCII counts as a letter, but for UTF-8's punctuation and signs. */
bool pla_has_letter(struct pla_span text);
/* True if it holds a tab, a comma, a semicolon or a bar. */
bool pla_holds_separator(struct pla_span text);
/* What an ambiguous number is worth if its mark groups thousands. */
double pla_as_grouped(struct pla_span cell);

/* True if the text begins with a spreadsheet's error, such as #N/A, which is not a comment. */
bool pla_is_sheet_error(struct pla_span text);
/* True if the line begins with "#", "%" or "@", which mark comments. */
bool pla_is_marked(struct pla_span line);
/* The same, or it is empty, or only separators, or a ruling of dashes. */
bool pla_is_comment(struct pla_span line);
/* True if the line says that an earlier stage failed. */
bool pla_is_failure(struct pla_span line);
_Noreturn void pla_die_of_failure(const struct pla_input *input, uint64_t number,
                                  struct pla_span line);
/* If the line is "# key: value", gives the value. */
bool pla_comment_value(struct pla_span line, const char *key, struct pla_span *value);

/* columns.c: which cells of a row are features, and which is the label. */

enum pla_role { PLA_FEATURE, PLA_LABEL, PLA_EXCLUDED };
enum pla_header_choice { PLA_HEADER_YES, PLA_HEADER_NO, PLA_HEADER_DETECT };
enum pla_line_kind { PLA_UNCLEAR, PLA_NAMES, PLA_VALUES };

/* What the user's options say about the columns. */
struct pla_selection {
    const char *label, *id, *weight;
    struct pla_names excluded;
    const char *name; /* one column that an option gives by name, or NULL */
    enum pla_header_choice header;
    char separator; /* '\0' if it is to be detected */
    bool zero_based;
    /* A tool that knows what table to expect tells its header and its rows by their cells. */
    enum pla_line_kind (*recognise)(const struct pla_names *cells, char separator);
};

#define PLA_SEPARATORS ",;\t |"
/* Returns the separator with this name or spelling, or '\0'. */
char pla_separator_named(const char *name);
const char *pla_separator_name(char separator);
/* Adds the columns that an option's values list, and notes in the selection if one is a name. */
void pla_list_columns(struct pla_names *items, const struct pla_names *lists, const char *option,
                      struct pla_selection *selection);

/* Inclusive. An open range ends at SIZE_MAX. */
struct pla_range {
    size_t first, last;
};

struct pla_columns {
    size_t count;
    uint8_t *roles;
    size_t label, id, weight; /* each is a column from 0, or PLA_NONE */
    size_t features;
    struct pla_range *runs; /* of neighbouring features; for sparse rows, of indexes left out */
    size_t run_count;
};

/* Returns false if the item is a name, and not a number from 1 or a range of them. */
bool pla_parse_range(const char *item, struct pla_range *range);
/* These return NULL, or else why the columns cannot be found. The header may be empty. */
const char *pla_find_columns(const char *item, size_t count, const struct pla_name_index *header,
                             struct pla_range *found);
const char *pla_assign_roles(struct pla_columns *columns, size_t count,
                             const struct pla_selection *selection, const struct pla_names *header);
/* Counts the features and lists their runs, from the roles. */
void pla_list_features(struct pla_columns *columns);

/* dialect.c */

struct pla_dialect {
    struct pla_syntax syntax;
    struct pla_names header; /* a name for each column, or none */
    char *history;           /* that came with those names, or NULL */
    struct pla_names titles; /* the lines above the first row, header included */
    uint8_t *declared;       /* by ARFF, for each column: a number, a word, or numberlike dates */
    size_t declared_room;
    uint64_t first_line;       /* of the table */
    bool labelled, unlabelled; /* an earlier stage said that the rows have labels, or none */
    bool header_is_like_row;   /* so if it comes again, it cannot safely be skipped */
    bool first_may_be_header;  /* the second row will tell */
    bool is_numeric;           /* the first row is numbers and a label */
    bool begins_with_number;   /* the first column holds numbers, so "#1,2" is a comment */
    bool begins_with_text;     /* it holds free text, so even "# 1 fan" is a row */

    /* What the numbers so far have shown; rows.c keeps these. */
    _Atomic char mark; /* the decimal mark, once that is sure */
    _Atomic unsigned shown;
    char *ambiguous; /* the first number like 1,234 */
};

/* The first lines of a file, split by one separator, without those that are surely comments. */
struct pla_sample {
    struct pla_syntax syntax;
    struct pla_cells cells;
    size_t window;    /* where the last record begins in the input */
    size_t row_width; /* of that record, if it is plainly a row; otherwise 0 */
    size_t width;     /* of the table */
    size_t votes, numbers;
    bool has_stray; /* a cell holds another separator */
};

struct pla_reader;

/*
 * Takes the titles and the header off the input. Returns the size of the text through the first
 * row, or 0 if there is none.
 */
size_t pla_settle_dialect(struct pla_reader *reader);

/* heading.c. Each `r` is one of the sample's records. */

bool pla_is_usual_name(struct pla_span cell);
/* True if it has the table's width, but for empty cells at its end. */
bool pla_fits(const struct pla_sample *sample, size_t r);
size_t pla_count_kind(const struct pla_sample *sample, size_t r, enum pla_cell_kind kind);
bool pla_has_stray_separator(const struct pla_sample *sample, size_t r);
bool pla_is_sparse_row(const struct pla_sample *blanks, size_t r);
bool pla_has_numeric_features(const struct pla_columns *columns, const struct pla_cells *cells,
                              const struct pla_record *record);
/* The width of the last record if that is plainly a row, and otherwise 0. */
size_t pla_width_if_row(struct pla_reader *reader, const struct pla_sample *sample);
/* The end of pla_settle_dialect, once the separator is known. */
size_t pla_take_heading(struct pla_reader *reader, struct pla_sample *sample);

/* arff.c */

/* For each line down to the first row. It takes the names and kinds of the attributes. */
void pla_read_arff_line(struct pla_dialect *dialect, const struct pla_input *input,
                        struct pla_span line);
/* `first_row` is where that begins in the input. */
char pla_arff_separator(const struct pla_reader *reader, size_t first_row);
/* Respells backslash escapes in place, as doubled quotes or spaces. Returns the new size. */
size_t pla_unescape_arff(char *text, size_t size);

/* lines.c and rows.c */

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

/* Gathers the next rows, up to a faulty line or one that names the columns, which it returns. */
const struct pla_record *pla_gather_rows(const struct pla_reader *reader, struct pla_block *block);
/* Ends the block before a record, with the cause, which is reported in turn. Returns false. */
bool pla_refuse(struct pla_block *block, const struct pla_record *record, const char *format, ...)
    PLA_PRINTF(3, 4);
/* Refuses cell k, which is in this column from 1, as not a usable number. A label has no advice. */
bool pla_refuse_cell(struct pla_block *block, const struct pla_record *record, size_t k,
                     size_t column, const char *advice);

/*
 * Converts the cells that are plain numbers, with `mark` before any fraction, or with no `values`
 * only checks them. Lists the other cells, and returns how many they are.
 */
typedef size_t pla_convert_kernel(const struct pla_cells *, char mark, double *values,
                                  uint32_t *misses);
PLA_DECLARE_KERNEL(pla_convert_kernel, pla_convert);
enum { PLA_SPARE_CELLS = 96 }; /* that kernels may use past the end of each array */

/* Runs the vector converter on all the block's cells, and then fills in the rows gathered. */
void pla_convert_cells(const struct pla_reader *reader, struct pla_block *block);
void pla_convert_rows(struct pla_reader *reader, struct pla_block *block);
/* The exact fallback, for a cell that it missed. One that is not a finite number gets NaN. */
bool pla_convert_miss(struct pla_reader *reader, struct pla_block *block, struct pla_record *row,
                      size_t k);
/* Exits at the end of a file whose numbers never showed what the comma in 1,234 means. */
void pla_check_marks(const struct pla_reader *reader);
/* The cell of a sparse row's first index. */
size_t pla_first_pair(const struct pla_cells *cells, const struct pla_record *record);
/* Copies a record's pairs from cell k on, once its cells are numbers. False if one is bad. */
bool pla_take_pairs(struct pla_block *block, const struct pla_record *record, size_t k,
                    uint32_t *indexes, double *values);
#define PLA_GROUPING_FAULT                                                                         \
    "cannot tell whether \"%s\" is a fraction or has its thousands grouped; save the numbers "     \
    "without grouping, and with a decimal point"
bool pla_is_left_out(const struct pla_columns *columns, uint32_t index);

/* reader.c */

typedef void pla_reader_hook(struct pla_reader *reader);
typedef void pla_block_hook(struct pla_reader *reader, struct pla_block *block);

/* A tool sets the fields down to `context`. Any hook may be NULL. */
struct pla_reader {
    struct pla_operands files; /* none means standard input */
    struct pla_selection selection;
    bool only_checks;  /* dense features must be numbers, but their values are not needed */
    bool needs_labels; /* so a line with one cell is not a dense row */
    size_t block_size; /* in bytes */

    void (*open)(struct pla_input *input, const char *path, size_t file);
    pla_reader_hook *begin;  /* for each file, once its columns have roles, which this may change */
    pla_reader_hook *named;  /* when the names of the columns first become known */
    pla_block_hook *convert; /* instead of pla_convert_rows, where cells need not be numbers */
    pla_block_hook *work;    /* for several blocks at once */
    pla_block_hook *deliver; /* for one block at a time, in order */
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

/* -l, -x, --id, --weight, --header and --separator */
extern const struct pla_option pla_row_options[];
/* A reader for these files, as those options describe them. */
struct pla_reader pla_reader_for(struct pla_operands files);

/* Reads all the files through the hooks. The rows before a bad line are delivered first. */
void pla_read(struct pla_reader *reader);
void pla_block_free(struct pla_block *block);
/* For `begin`: the rows have no label, so that column is a feature. */
void pla_make_label_a_feature(struct pla_reader *reader);
#define PLA_DIE_HERE(reader, ...) pla_die_at((reader)->input.name, (reader)->line, __VA_ARGS__)

/* For `work`: once a block's output is large, waits for its turn and writes it, to bound memory. */
static inline void pla_limit_output(struct pla_reader *reader, struct pla_block *block)
{
    if (block->output.size > 1 << 22) {
        pla_await_turn(&reader->turn, block->number);
        pla_write(&pla_stdout, pla_text_span(&block->output));
        block->output.size = 0;
    }
}

/* The cell of a row's label. Its bytes are NULL if there is none. */
static inline struct pla_span pla_label_cell(const struct pla_reader *reader,
                                             const struct pla_block *block, size_t i)
{
    const size_t first = block->rows[i].first, column = reader->columns.label;
    const bool is_absent = reader->schema.sparse
                               ? block->cells.text[block->cells.ends[first]] == ':'
                               : column == PLA_NONE;
    return is_absent ? (struct pla_span){0} : pla_cell(&block->cells, first + column);
}

#endif
