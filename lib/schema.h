/* What rows and a model must agree on. The tools learn it from rows, and a model file states it. */
#ifndef PLA_SCHEMA_H
#define PLA_SCHEMA_H

#include "indexes.h"
#include "names.h"

struct pla_schema {
    struct pla_names labels; /* by class; a number is in its shortest spelling */
    bool biased;             /* the first column always holds the bias */
    double bias;
    struct pla_names names; /* of the features; none if unknown */
    char *history;          /* the filters that changed the values, as "a | b"; null if unknown */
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

#define PLA_SHOW_HISTORY(history) (*(history) ? PLA_SHOW_STRING(history) : "no filter")

#endif
