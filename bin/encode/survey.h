/* Fitting an encoding to the training rows. */
#ifndef PLA_SURVEY_H
#define PLA_SURVEY_H

#include "data/moments.h"
#include "encode/bins.h"

struct pla_survey_options {
    struct pla_names numbers, categories, texts; /* the columns that options gave those kinds */
    uint64_t bins;
    bool sparse, verbose;
};

/* How often a spelling came in the rows that count, and where it first came in any. */
struct pla_usage {
    uint64_t rows;
    double weight;
    const char *file;
    uint64_t line;
    uint32_t hours; /* if it stands for a day, a bit for the hour of each of its times */
};

/* What has been seen in one column. */
struct pla_tally {
    struct pla_dictionary spellings; /* of the cells that are not plain numbers; or of the words */
    struct pla_usage *usages;
    size_t usages_room;
    bool has_days; /* some of those stand for all the times of a day */

    uint64_t numbers; /* how many cells are */
    uint64_t in_unit; /* how many of those came once the first amounts had given a unit */
    struct pla_column_moments moments;
    struct pla_reservoir reservoir;
    bool has_fraction, has_leading_zero, has_fallen;
    struct pla_dictionary ids; /* the first distinct numbers, if the name suggests an id */

    bool was_named, was_declared; /* its kind was given by an option, or by an option or ARFF */
    bool is_named_id;
    struct pla_usage stray; /* a word that is an error, unless the numbers beside it are few */
    char *stray_word;
};

enum { PLA_IDS_COMPARED = 100'000 };

/* What a pass over the training rows has counted. */
struct pla_survey {
    struct pla_encoding *encoding;
    const struct pla_survey_options *options;
    struct pla_tally *tallies, *labels; /* the latter is that of the label's column */
    uint64_t counted, unlabelled;       /* rows */
    size_t last_label;                  /* its spelling */
};

/* tally.c. Each pass counts afresh. */
void pla_count_rows(struct pla_survey *counts, struct pla_reader *pass);
void pla_clear_tallies(struct pla_survey *counts);

/* survey.c: reads the rows, up to three times, and has each column decided. */
void pla_fit_encoding(struct pla_encoding *encoding, const struct pla_reader *reader,
                      const struct pla_survey_options *options);

/* decide.c */

/* Gives the field the unit and decimal mark of the amounts so far, if they all agree. */
void pla_settle_unit(struct pla_field *field, const struct pla_tally *tally, char separator);
/* What a column that was read as numbers holds: numbers, levels or dates. Notes any stray word. */
enum pla_field_kind pla_kind_of_column(struct pla_tally *tally, char separator);
/* Gives each field its mean, levels or parts, once `rows` rows have been counted. */
void pla_decide_fields(struct pla_encoding *encoding, struct pla_tally *tallies, uint64_t rows,
                       const struct pla_survey_options *options);

/* levels.c: keeps the levels or words that are worth a feature. Returns how many were found. */
size_t pla_keep_levels(struct pla_field *field, const struct pla_tally *tally, uint64_t rows);
enum { PLA_FEW_LEVELS = 20 }; /* so many are kept, however rare each is */

/* calendar.c */

bool pla_holds_dates(const struct pla_tally *tally);
/* Gives the field the parts that vary, or else says in `why_not` why there are none. */
void pla_fit_dates(struct pla_field *field, const struct pla_tally *tally, uint64_t bins,
                   struct pla_text *why_not);

#endif
