/* Levels and words in UTF-8 text. Neither depends on the locale, so encodings are portable. */
#ifndef PLA_WORDS_H
#define PLA_WORDS_H

#include "text.h"

/* The form in which two spellings of one level are equal. It is valid until the text changes. */
struct pla_span pla_level_key(struct pla_text *text, struct pla_span content);

/* The lower-cased words of a text, with repeats. */
struct pla_words {
    struct pla_text bytes;
    struct pla_span *items;
    size_t count, room;
};

void pla_split_words(struct pla_words *words, struct pla_span text);

#endif
