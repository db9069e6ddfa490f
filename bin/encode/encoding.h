/*
 * An encoding: what becomes of each column of a table that may hold words, dates and gaps.
 *
 * survey.c fits it. There tally.c counts what the training rows hold, taking each column for
 * numbers at first, and decide.c settles which hold levels or dates instead. encode.c writes the
 * features.
 *
 * A new spelling of a number, such as 1h30m, needs only pla_read_amount in amount.c. A new kind of
 * column goes into pla_field_kind and PLA_FIELD_KINDS below, and then follows the dates:
 *
 *   decide.c     pla_kind_of_column tells it, and pla_decide_fields fits it (calendar.c for dates)
 *   encoding.c   pla_number_features counts its features, and pla_name_features names them
 *   encode.c     pla_convert_fields reads its cells, and put_dense and put_sparse write them
 *   file.c       stores and restores it
 *   recognise.c  is_familiar knows its cells from a header's
 *
 * tally.c keeps every distinct spelling, so a kind whose cells hardly recur needs count_word too.
 */
#ifndef PLA_ENCODING_H
#define PLA_ENCODING_H

#include "cells.h"
#include "data/dictionary.h"
#include "encode/date.h"
#include "kinds.h"
#include "table.h"

enum { PLA_ENCODING_FORMAT = 2 };

/* The kinds that make features come before the label. */
enum pla_field_kind {
    PLA_NUMBERS,
    PLA_CATEGORY,
    PLA_TEXT,
    PLA_DATES,
    PLA_THE_LABEL,
    PLA_THE_ID,
    PLA_THE_WEIGHT,
    PLA_UNUSED,
};
#define PLA_FIELD_KINDS "number|category|text|date|label|id|weight|unused"

/* A column of the table, or one part of a column of dates. */
struct pla_field {
    char *name; /* empty if the table had no header */
    enum pla_field_kind kind;
    size_t first; /* its first feature, from 0 */
    size_t place; /* its column in the file being read, or PLA_NONE */

    /* Numbers */
    double mean;
    bool flagged; /* a 0/1 column follows, for its gaps */
    double *cuts; /* and then one for each of these, which rise */
    size_t cut_count, cuts_room;
    char *_Atomic unit; /* of amounts, or null; training may set it while other threads read */
    char mark;          /* their decimal mark */

    /* A category or text */
    struct pla_dictionary levels; /* as they are named; for text, the words */
    struct pla_dictionary keys;   /* other spellings of the levels */
    uint32_t *level_of_key;
    size_t keys_room;
    double rows, rare;       /* in training: those with a value, and with a rare one */
    _Atomic uint64_t unseen; /* later: those with a value that is no level */

    /* Dates */
    struct pla_calendar calendar;
    struct pla_field *parts;      /* PLA_DATE_PARTS of them, of which any may be unused */
    const struct pla_field *date; /* of a part: the field that it belongs to */
};

struct pla_encoding {
    struct pla_field *fields; /* one for each column */
    size_t count, room;
    struct pla_dictionary names; /* of the fields */
    struct pla_field **sources;  /* the fields and parts that make features, in order */
    size_t source_count, width;  /* the latter counts the features */
    struct pla_field **field_at; /* by column of the file being read; null for any other */
    unsigned format;
    uint32_t digest;
    bool sparse;
    char separator;
    bool has_decimal_comma;
    bool is_training;   /* so rows with no label are left out */
    bool na_is_a_class; /* in training */
};

static inline bool pla_makes_features(const struct pla_field *field)
{
    return field->kind < PLA_THE_LABEL;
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

/* Among numbers, a cell such as "-" is a gap too, and so are Python's words for one. */
static inline bool pla_is_gap_among_numbers(struct pla_span cell)
{
    return pla_is_gap(cell) || (!pla_has_digit(cell) && !pla_has_letter(cell)) ||
           pla_same(cell, pla_span_of("None")) || pla_among(cell, "<NA> NaT");
}

/* Databases write zeros for no date. */
static inline bool pla_is_gap_among_dates(struct pla_span cell)
{
    return pla_is_gap_among_numbers(cell) || pla_begins(cell, "0000-00-00");
}

/* encoding.c */

struct pla_field *pla_add_field(struct pla_encoding *encoding, struct pla_span name,
                                enum pla_field_kind kind);
/* Returns one part of a field of dates, which is from now on in use. */
struct pla_field *pla_add_part(struct pla_field *field, enum pla_date_part part);
void pla_add_level(struct pla_field *field, struct pla_span level);
void pla_add_cut(struct pla_field *field, double cut);
/* Call once the fields are whole. It lists the sources, and numbers their features. */
void pla_number_features(struct pla_encoding *encoding);
void pla_name_features(struct pla_names *names, const struct pla_encoding *encoding);
/* The number of the level that a cell's content stands for, or PLA_NONE. */
size_t pla_level_of(const struct pla_encoding *encoding, const struct pla_field *field,
                    struct pla_span content, struct pla_text *scratch);
/* "column 3, age", for messages. */
const char *pla_show_field(char shown[PLA_MESSAGE_ROOM], const struct pla_field *field,
                           size_t column);
#define PLA_SHOW_FIELD(field, column) pla_show_field((char[PLA_MESSAGE_ROOM]){}, field, column)

/* file.c. Both set the digest. */

void pla_put_encoding(struct pla_text *text, struct pla_encoding *encoding);
void pla_restore_encoding(struct pla_encoding *encoding, const char *path);

/* recognise.c: lets the reader tell the header and the rows of a table like the encoded one. */
void pla_expect_table(struct pla_reader *reader, const struct pla_encoding *encoding);

/* place.c: finding the fields in a file. */

/* With no names to go by, the fields keep their order, and only the label may be absent. */
size_t pla_place_by_order(const struct pla_encoding *encoding, size_t f, size_t width,
                          bool *past_label);
/*
 * Returns each field's place among the names, or PLA_NONE, for the caller to free. No name serves
 * two fields, and case is ignored only where there is no exact match.
 */
size_t *pla_find_fields(const struct pla_encoding *encoding, size_t fields,
                        const struct pla_names *names);
/* Takes a first line such as "# of rooms,price" for the header, if it seems to be one. */
void pla_look_for_header(const struct pla_encoding *encoding, struct pla_reader *reader);
/* For `claim`. */
bool pla_claim_row(const struct pla_reader *reader, struct pla_span line, bool may_be_row);
/* For `begin`: sets each field's place, and gives the reader's columns the roles that follow. */
void pla_place_fields(struct pla_encoding *encoding, struct pla_reader *reader);

/* encode.c. The reader's context is the encoding. */

/* For `convert`: numbers, amounts and dates get their values, and any other cell of theirs NaN. */
void pla_convert_fields(struct pla_reader *reader, struct pla_block *block);
/* The value of a cell in a field that has a unit, or NaN. */
double pla_amount_of(const struct pla_field *field, struct pla_span cell);
bool pla_lacks_label(const struct pla_reader *reader, const struct pla_block *block, size_t i);
/* For `shortcut` and for `work`. */
size_t pla_encode_plain_lines(const struct pla_reader *reader, struct pla_block *block,
                              struct pla_span text);
void pla_encode_rows(struct pla_reader *reader, struct pla_block *block);
/* Says how many values training never saw, and exits if a column cannot be what it was. */
void pla_report_unseen(const struct pla_encoding *encoding, uint64_t rows, bool allows_any);

#endif
