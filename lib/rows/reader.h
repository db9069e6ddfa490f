/* The one reader: files in any supported spelling become blocks of rows. */
#ifndef PLA_READER_H
#define PLA_READER_H

#include "base/matrix.h"
#include "rows/form.h"
#include "rows/layout.h"

enum pla_labelling {
    PLA_CLASSES,       /* each row has a label, which becomes a class number */
    PLA_MAYBE_CLASSES, /* the model's width tells whether it has; "?" will do */
    PLA_LABEL_TEXT,    /* the last cell is passed on, and need not really be a label */
    PLA_UNLABELLED,    /* every cell is a feature, or only the one that is named as the label */
};

struct pla_request {
    const char *const *files; /* none means standard input */
    size_t file_count;
    struct pla_selection selection;
    enum pla_header_choice header;
    enum pla_labelling labelling;
    const struct pla_form *model;    /* that the rows must fit */
    const struct pla_labels *labels; /* the only ones allowed, in place of the model's */
    bool multiclass, one_label;      /* allow more than two labels, or fewer */
    bool keep;                       /* gather all rows, not only the latest block */
    bool spelled;                    /* give features as text, not as values */
    bool raw_indexes;                /* give sparse indexes, not column numbers */
    bool learning;    /* give columns to indexes that the model lacks, instead of dropping them */
    bool zero_based;  /* add one to each sparse index */
    bool add_bias;    /* put in the model's bias where the rows lack it */
    bool featureless; /* allow rows that are only a label */
    const char *zero_refusal; /* if set, why sparse rows must not have index 0 */
    size_t chunk;             /* bytes to read at once; 0 for the usual */
};

/* The spans last until the next block is read. */
struct pla_note {
    uint64_t line;
    struct pla_span row;      /* as it was written, less any comment */
    struct pla_span label;    /* PLA_LABEL_TEXT: fit to write among blanks; empty if none */
    struct pla_span features; /* if spelled: apart by one space, with decimal points */
};

/* The fields after `state` are the reader's own. */
struct pla_reader {
    struct pla_request request;
    struct pla_form form;
    struct pla_matrix block, kept;
    struct pla_note *notes; /* one for each row of the block */
    bool label_is_told;     /* by -l, here or at an earlier stage */
    char *label_name;       /* where the rows have names */
    uint64_t total;
    const char *file;
    char separator;
    struct pla_fault fault;
    struct pla_reading *state;
};

enum pla_got { PLA_GOT_ROWS, PLA_GOT_END, PLA_GOT_FAULT };

void pla_reader_open(struct pla_reader *reader, const struct pla_request *request);
/* Returns the rows that have arrived. Those before a bad line come first, and then the fault. */
enum pla_got pla_read(struct pla_reader *reader);
/* Puts the labels in order, and renumbers the kept rows. One label, -1 or 1, implies the other. */
bool pla_settle_labels(struct pla_reader *reader);
void pla_reader_close(struct pla_reader *reader);

#endif
