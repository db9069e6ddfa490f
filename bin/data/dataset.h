/* Labelled rows read into memory. */
#ifndef PLA_DATASET_H
#define PLA_DATASET_H

#include "data/classes.h"
#include "data/fields.h"
#include "data/store.h"

#define PLA_TRACE_FILE {.kind = "a trace", .signatures = "# epoch 0 row 0"}
/* Any tool's table of statistics may replace another's. */
#define PLA_STATS_FILE                                                                             \
    {.kind = "a table of statistics", .signatures = "\tupdates\tepochs\t|margin\tradius\t"}

struct pla_dataset {
    struct pla_reader reader; /* whose schema describes the rows */
    struct pla_classifier classifier;
    const struct pla_schema *model; /* that the rows must fit, or null */
    bool is_stream;                 /* keep only the latest block */
    bool may_drop_zeros; /* a large dense table that is mostly zeros is then held as sparse rows */
    bool may_pack;       /* any other is then packed, if it can be, until pla_unpack_dataset */
    struct pla_names *ids; /* if not null, gets each row's id and a tab; it may end early */
    void (*each_block)(struct pla_dataset *data, struct pla_block *block); /* may be null */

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
/* Gives the rows their values, if they were packed. */
void pla_unpack_dataset(struct pla_dataset *data);
[[noreturn]] void pla_die_of_no_rows(const struct pla_reader *reader);

#endif
