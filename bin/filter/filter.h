/* For the tools that write rows: fields apart by one space, then the label, then any tags. */
#ifndef PLA_FILTER_H
#define PLA_FILTER_H

#include "data/dictionary.h"
#include "table.h"

/* So many features, with their indexes, are sure to fit the longest line. */
enum { PLA_MOST_FEATURES = 7'000'000 };

/* -u and --zero-based, or the latter alone. */
extern const struct pla_option pla_filter_options[];
#define pla_zero_based_option (pla_filter_options + 1)

/* A reader for these files, as those options and the usual ones describe them. */
struct pla_reader pla_filter_reader(struct pla_operands files);
/* For `begin`: obeys -u. */
void pla_begin_filter(struct pla_reader *reader);
/* From now on a gap for a label is written as "?", which means unknown. */
void pla_allow_missing_labels(void);

/* For `named`: writes the new features' names, with this step, if any, added to their history. */
void pla_put_heading(const struct pla_reader *reader, const struct pla_names *names,
                     const char *step);

/* Where one thread builds a row. It is aligned so that threads do not share a cache line. */
struct pla_workspace {
    alignas(128) double *values;
    uint32_t *indexes;
    size_t values_room, indexes_room;
    struct pla_dictionary plain_labels; /* that can be copied as they are */
};

/* Returns the worker's, with room for this many values and indexes. */
struct pla_workspace *pla_workspace_for(size_t worker, size_t size);

/*
 * Appends each value and a space. A sparse row's columns are its indexes. False if one is not
 * finite.
 */
bool pla_put_values(struct pla_text *text, struct pla_row row);
/* Appends a whole line. An empty label is none. */
bool pla_put_row(struct pla_text *text, struct pla_row row, struct pla_span label);

/*
 * These write row i of a block to its output, before and after the row's new features. They return
 * false, having removed the row from `start` on, if it is refused.
 */
bool pla_begin_row(struct pla_reader *reader, struct pla_block *block, size_t i, bool sparse);
bool pla_end_row(struct pla_reader *reader, struct pla_block *block, size_t i, bool sparse,
                 size_t start);
/* Both, with these features between them. */
bool pla_put_mapped(struct pla_reader *reader, struct pla_block *block, size_t i,
                    struct pla_row row);

/* copy_simd.c: appends the numbers in a row's cells `first` to `last`, as they were spelled. */
typedef void pla_copy_kernel(struct pla_block *block, const struct pla_record *row, size_t first,
                             size_t last);
PLA_DECLARE_KERNEL(pla_copy_kernel, pla_copy_numbers);
#define pla_copy_numbers PLA_KERNEL(pla_copy_numbers)

/*
 * Appends text that has not been split, and the separator or newline after it, with spaces for the
 * separators. Returns how many numbers it holds, or 0 unless all are spelled in the plainest way.
 */
typedef size_t pla_plain_copy_kernel(struct pla_text *to, struct pla_span from, char separator,
                                     bool has_points);
PLA_DECLARE_KERNEL(pla_plain_copy_kernel, pla_copy_plain_numbers);

/* A number that goes before each row, with its space. */
struct pla_prefix {
    char bytes[PLA_NUMBER_ROOM + 16];
    size_t size;
};

static inline void pla_put_prefix(struct pla_text *text, const struct pla_prefix *prefix)
{
    memcpy(pla_text_room(text, sizeof prefix->bytes), prefix->bytes, sizeof prefix->bytes);
    text->size += prefix->size;
}

/*
 * plain.c, for `shortcut`: copies lines unsplit, if each is features in their plainest spelling and
 * then a label. Returns how many they are, or else 0.
 */
size_t pla_copy_plain_lines(const struct pla_reader *reader, struct pla_block *block,
                            struct pla_span text, const struct pla_prefix *prefix);

/*
 * A size for the reader's blocks that keeps their output in the cache, if it is so many times
 * larger.
 */
static inline size_t pla_block_size_for(size_t growth)
{
    return PLA_MAX((size_t)(1 << 18) / (growth + 2), 1024);
}

/* Refuses sparse rows that have index 0, which belongs to the bias. */
void pla_refuse_index_0(struct pla_block *block, const char *advice);

/* reread.c: an `open` hook that lets a reader go through its files again, even pipes. */
void pla_open_rereadable(struct pla_input *input, const char *path, size_t file);

/* A short digest of a stored scaling or encoding, by which a history tells one from another. */
uint32_t pla_digest(struct pla_span text);

#endif
