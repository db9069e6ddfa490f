/* Labels become class numbers. */
#ifndef PLA_CLASSES_H
#define PLA_CLASSES_H

#include "data/dictionary.h"
#include "table.h"

struct pla_classifier {
    const char *owner;   /* such as "the model's", if the labels are given and no other will do */
    bool multiclass;     /* allow more than two */
    bool is_lenient;     /* allow any labels, however few or suspect, as a picture does */
    bool may_be_unknown; /* allow "?" and "NA", which get class 0 */

    const char *first_files[2];
    uint64_t first_lines[2];
    /* Labels repeat, so each thread remembers what a spelling means. */
    struct pla_memo {
        alignas(128) struct pla_dictionary spellings;
        uint16_t *meanings, *classes;
        size_t meanings_room, classes_room;
    } memos[PLA_MOST_THREADS];
};

/* Sets the block's classes. With no owner it adds labels to the schema, and must run in turn. */
void pla_classify(struct pla_classifier *classifier, struct pla_reader *reader,
                  struct pla_block *block);
/* Puts labels in rising order, as numbers if all are, and says where each class went. */
void pla_sort_labels(struct pla_names *labels, uint16_t *new_class);
/* The same for those of the rows, once all are read. A lone -1 or 1 implies the other. */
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
/* Exits if the labels seem to be measurements, as when -l has been forgotten. */
void pla_check_fractions(const struct pla_names *labels, uint64_t rows);
/* Reads the value of --labels. */
void pla_labels_option(struct pla_names *labels, const char *list);

#endif
