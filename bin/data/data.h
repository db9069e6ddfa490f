/*
 * What the tools make of the reader's rows: labels, classes, a fit to a model, and a whole data
 * set.
 */
#ifndef PLA_DATA_H
#define PLA_DATA_H

#include "data/dictionary.h"
#include "model.h"
#include "perceptron.h"
#include "table.h"

#define PLA_TRACE_FILE                                                                             \
    {                                                                                              \
        .kind = "a trace", .marks = "# epoch 0 row 0"                                              \
    }
/* Any tool's table of statistics may replace another's. */
#define PLA_STATS_FILE                                                                             \
    {                                                                                              \
        .kind = "a table of statistics", .marks = "\tupdates\tepochs\t|margin\tradius\t"           \
    }

/* fields.c: the parts of row i of a block that are not features. A bad one ends the block. */

/* The row as it was written, less any comment. */
struct pla_span pla_row_text(const struct pla_reader *reader, const struct pla_block *block,
                             size_t i);
/* Refuses a label that is missing, or that has swallowed something else. "?", "NA" and "null" pass.
 */
bool pla_check_label(const struct pla_reader *reader, struct pla_block *block, size_t i);

/* An id and a weight come from their columns, or from an earlier stage as "# @weight=2 @id=7". */
static inline bool pla_may_have_tags(const struct pla_reader *reader, const struct pla_record *row)
{
    return row->comment < row->end || reader->columns.id != PLA_NONE ||
           reader->columns.weight != PLA_NONE;
}

/* Appends the id as one line's worth of text, and returns false if there is none. */
bool pla_put_id(struct pla_text *text, const struct pla_reader *reader,
                const struct pla_block *block, size_t i);

/* The array is made only once a row has a weight other than 1. */
struct pla_row_weights {
    double *values;
    size_t room;
};

/* Puts the weights of a block's rows after the first `before`. */
void pla_take_weights(struct pla_row_weights *weights, size_t before,
                      const struct pla_reader *reader, struct pla_block *block);
/* Appends that comment and a space, if the row has an id or a weight. */
bool pla_put_tags(struct pla_text *text, const struct pla_reader *reader, struct pla_block *block,
                  size_t i);

/* classes.c: labels become class numbers. */

struct pla_classifier {
    const char *owner;   /* such as "the model's", if the labels are given and no other will do */
    bool multiclass;     /* allow more than two */
    bool is_lenient;     /* allow any labels, however few or suspect, as a picture does */
    bool may_be_unknown; /* allow "?" and "NA", which get class 0 */

    const char *first_files[2];
    uint64_t first_lines[2];
    /* Labels repeat, so each thread remembers what a spelling means. */
    struct pla_memo {
        _Alignas(128) struct pla_dictionary spellings;
        uint16_t *meanings, *classes;
        size_t meanings_room, classes_room;
    } memos[PLA_MOST_THREADS];
};

/*
 * Sets the block's classes. Without an owner it adds labels to the schema, so it must run in turn.
 */
void pla_classify(struct pla_classifier *classifier, struct pla_reader *reader,
                  struct pla_block *block);
/* Puts labels in rising order, as numbers if all are, and says where each class went. */
void pla_sort_labels(struct pla_names *labels, uint16_t *new_class);
/*
 * The same for those found in the rows, once all are read. One label, -1 or 1, implies the other.
 */
void pla_settle_labels(const struct pla_classifier *classifier, struct pla_reader *reader,
                       uint16_t *new_class);
struct pla_label_at {
    size_t class;
    const char *file;
    uint64_t line;
};

/* Exits if the first or the last row is a class of its own, as a second header or a total is. */
void pla_check_lone_classes(const struct pla_names *labels, const uint64_t *sizes,
                            const struct pla_label_at ends[2], const char *way_out);
/* Reads the value of --labels. */
void pla_labels_option(struct pla_names *labels, const char *list);

/* fit.c: rows must be like those that the model learned from. Each check names the likely slip. */

/* For `begin`. Rows as wide as the model have no label, where that is allowed. */
void pla_fit_columns(struct pla_reader *reader, const struct pla_schema *model,
                     bool may_lack_labels);
/* For `named`. */
void pla_check_names(const struct pla_reader *reader, const struct pla_schema *model);
void pla_check_bias(struct pla_block *block, const struct pla_schema *model);

/*
 * plaphi puts this in the history of sparse rows, whose monomials are not in a dense row's order.
 */
#define PLA_SPARSE_ORDER "(in sparse order)"

/* Turns a block's sparse indexes into columns. Those that are new are added, or else dropped. */
void pla_number_columns(struct pla_block *block, struct pla_indexes *indexes, bool adds);

/* store.c: rows that grow in memory. */

struct pla_store {
    struct pla_matrix rows;
    double *values;
    uint32_t *columns;
    size_t *starts;
    uint16_t *classes;
    size_t values_room, columns_room, starts_room, classes_room;
};

/* Appends a copy of these rows. */
void pla_store_rows(struct pla_store *store, const struct pla_matrix *rows);
void pla_store_free(struct pla_store *store);
/* The rows from `from` up to `to`, in place. */
struct pla_matrix pla_slice(const struct pla_matrix *rows, size_t from, size_t to);

/* dataset.c: labelled rows read into memory. */

struct pla_dataset {
    struct pla_reader reader; /* whose schema describes the rows */
    struct pla_classifier classifier;
    const struct pla_schema *model; /* that the rows must fit, or NULL */
    bool is_stream;                 /* keep only the latest block */
    struct pla_names *ids; /* if not NULL, gets each row's id and a tab; it may end early */
    void (*each_block)(struct pla_dataset *data, struct pla_block *block); /* may be NULL */

    struct pla_matrix rows;
    struct pla_row_weights weights;
    struct pla_store store;
    uint64_t last_line; /* of the last row */
};

/* Makes these the only labels allowed. */
void pla_give_labels(struct pla_dataset *data, const struct pla_names *labels, const char *owner);
/* Notes in the schema whether the first column is a bias. `before` rows came before these. */
void pla_watch_bias(struct pla_schema *schema, const struct pla_matrix *rows, uint64_t before);
/* Reads the rows. Unless they are a stream, it then puts their labels in order. */
void pla_load(struct pla_dataset *data);
_Noreturn void pla_die_of_no_rows(const struct pla_reader *reader);

#endif
