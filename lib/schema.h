/* What rows and a model must agree on. The tools learn it from rows, and a model file states it. */
#ifndef PLA_SCHEMA_H
#define PLA_SCHEMA_H

#include "matrix.h"

enum { PLA_GREATEST_INDEX = 1 << 26 };
#define PLA_NO_COLUMN UINT32_MAX

struct pla_slot {
    uint32_t index, column_after; /* the column plus one; 0 in a free slot */
};

/*
 * A hash table that numbers sparse indexes as columns in the order of their first use, so that a
 * row with index 60,000,000 costs no more than one with index 6.
 */
struct pla_indexes {
    uint32_t *of_column;
    size_t count, room;
    struct pla_slot *slots;
    unsigned bits;
};

/* An index below the table's size has a slot of its own; the high bits of others scatter them. */
static inline struct pla_slot *pla_slot_for(const struct pla_indexes *indexes, uint32_t index)
{
    const uint32_t mask = (UINT32_C(1) << indexes->bits) - 1, scatter = UINT32_C(0x9e3779b1);
    uint32_t at = index + ((index >> indexes->bits) * scatter >> (32 - indexes->bits));
    while (indexes->slots[at & mask].index != index && indexes->slots[at & mask].column_after)
        at += (index * scatter >> (32 - indexes->bits)) | 1;
    return &indexes->slots[at & mask];
}

static inline uint32_t pla_column_of(const struct pla_indexes *indexes, uint32_t index)
{
    return indexes->count ? pla_slot_for(indexes, index)->column_after - 1 : PLA_NO_COLUMN;
}

/* Returns the index's column, which is the next one if it is new. */
uint32_t pla_indexes_add(struct pla_indexes *indexes, uint32_t index);
/* The columns by rising index. The caller frees them. */
uint32_t *pla_indexes_in_order(const struct pla_indexes *indexes);

struct pla_schema {
    struct pla_names labels; /* by class; a number is in its shortest spelling */
    bool biased;             /* the first column always holds the bias */
    double bias;
    struct pla_names names; /* of the features; none if unknown */
    char *history;          /* the filters that changed the values, as "a | b"; NULL if unknown */
    bool last_wins;         /* a score of 0 is positive, and a tie goes to the last class */
    bool states_zero;       /* a trace says how a score of 0 counted, if not as a mistake */
    bool log_odds;          /* the scores are those, so they give probabilities */
    bool sparse;
    size_t width; /* in columns, whether dense or sparse */
    struct pla_indexes indexes;
};

/* The sparse index of a column. Dense features count from 1, after any bias at 0. */
static inline uint32_t pla_index_at(const struct pla_schema *schema, size_t column)
{
    return schema->sparse ? schema->indexes.of_column[column] : (uint32_t)column + !schema->biased;
}

/* The index that the first name, or the first column of a dense row, stands for. */
uint32_t pla_first_index(const struct pla_schema *schema);
/* How many features the dense rows for this schema have. */
size_t pla_dense_width(const struct pla_schema *schema);
/* Gives sparse rows the same columns as the schema has. */
void pla_copy_indexes(struct pla_indexes *to, const struct pla_schema *schema);

/* Replaces the text with the label that this content stands for, so "+1" and "1.0" give "1". */
const char *pla_label_of(struct pla_text *text, struct pla_span content);
/* Reads a list of labels. Returns NULL, or why they will not do. */
const char *pla_parse_labels(struct pla_names *labels, struct pla_span list, char separator);

/*
 * Replaces the names and the history with those of a "# columns:" line. Returns true if it says
 * that the rows have no label.
 */
bool pla_parse_columns(struct pla_span list, struct pla_names *names, char **history);
/* A "# columns:" line. The label's name and the history may be NULL. */
void pla_put_columns(struct pla_text *text, const struct pla_names *names, const char *label,
                     const char *history, bool unlabelled);
/* Appends each name after a space. */
void pla_put_names(struct pla_text *text, const struct pla_names *names);
/* These are for messages. */
const char *pla_show_names(char shown[PLA_SHOWN_ROOM], const struct pla_names *names);
#define PLA_SHOW_NAMES(names) pla_show_names((char[PLA_SHOWN_ROOM]){0}, names)
#define PLA_SHOW_HISTORY(history) (*(history) ? PLA_SHOW_STRING(history) : "no filter")

#endif
