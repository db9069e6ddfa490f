/* An encoding: what becomes of each column of a table that may hold words and gaps. */
#ifndef PLA_ENCODING_H
#define PLA_ENCODING_H

#include "filter/filter.h"

/* The first three kinds make features. */
enum pla_field_kind {
    PLA_NUMBERS,
    PLA_CATEGORY,
    PLA_TEXT,
    PLA_THE_LABEL,
    PLA_THE_ID,
    PLA_THE_WEIGHT,
    PLA_UNUSED,
};
#define PLA_FIELD_KINDS "number|category|text|label|id|weight|unused"

/* A column of the table. */
struct pla_field {
    char *name; /* empty if the table had no header */
    enum pla_field_kind kind;
    double mean;
    bool flagged;                 /* a 0/1 column follows, for its gaps */
    struct pla_dictionary levels; /* as they are named; for text, the words */
    struct pla_dictionary keys;   /* a category's levels, as pla_level_key spells them */
    size_t first;                 /* its first feature, from 0 */
    size_t place;                 /* its column in the file being read, or PLA_NONE */
};

struct pla_encoding {
    struct pla_field *fields;
    size_t count, room;
    struct pla_dictionary names; /* of the fields */
    size_t width;                /* in features */
    bool sparse;
    char separator;
    struct pla_names categories, texts; /* the columns that options gave those kinds */
};

static inline bool pla_makes_features(const struct pla_field *field)
{
    return field->kind <= PLA_TEXT;
}

/* What a cell says. Only a quoted one needs the text as room. */
static inline struct pla_span pla_content_of(struct pla_text *text, struct pla_span cell)
{
    if (!pla_quote_of(cell))
        return cell;
    text->size = 0;
    pla_put_unquoted(text, cell);
    return pla_padded_span(text);
}

/* encoding.c */

struct pla_field *pla_add_field(struct pla_encoding *encoding, struct pla_span name,
                                enum pla_field_kind kind);
void pla_add_level(struct pla_field *field, struct pla_span level);
/* Sets the width and each field's first feature. */
void pla_number_features(struct pla_encoding *encoding);
void pla_name_features(struct pla_names *names, const struct pla_encoding *encoding);
void pla_put_encoding(struct pla_text *text, const struct pla_encoding *encoding);
void pla_restore_encoding(struct pla_encoding *encoding, const char *path);

/* words.c. Neither function depends on the locale, so a stored encoding means the same anywhere. */

bool pla_is_gap(struct pla_span cell);
/* The same, but "NA" may be a class, which a learner has to settle. */
bool pla_is_missing_label(struct pla_span cell);
/* The form in which two spellings of one level are equal. It is valid until the text changes. */
struct pla_span pla_level_key(struct pla_text *text, struct pla_span content);

/* The lower-cased words of a text, with repeats. */
struct pla_words {
    struct pla_text bytes;
    struct pla_span *items;
    size_t count, room;
};

void pla_split_words(struct pla_words *words, struct pla_span text);

/* header.c: finding the header and the fields in a file. The reader's context is the encoding. */

extern const struct pla_detector pla_table_detector, pla_text_detector, pla_encoded_detector;
/* For `begin`: sets each field's place, and gives the reader's columns the roles that follow. */
void pla_place_fields(struct pla_encoding *encoding, struct pla_reader *reader);

/* survey.c */

struct pla_survey_options {
    bool sparse, verbose;
};

/* Reads the rows, once or twice, and decides what becomes of each column. */
void pla_fit_encoding(struct pla_encoding *encoding, const struct pla_reader *reader,
                      const struct pla_survey_options *options);

/* encode.c: for `work`. */
void pla_encode_rows(struct pla_reader *reader, struct pla_block *block);

#endif
