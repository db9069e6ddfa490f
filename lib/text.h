/* Strings of bytes. A span borrows its bytes; a text owns them, and grows. */
#ifndef PLA_TEXT_H
#define PLA_TEXT_H

#include "allocate.h"

struct pla_span {
    const char *bytes;
    size_t size;
};

struct pla_text {
    char *bytes;
    size_t size, room;
};

static inline struct pla_span pla_span_of(const char *string)
{
    return (struct pla_span){string, strlen(string)};
}

static inline struct pla_span pla_text_span(const struct pla_text *text)
{
    return (struct pla_span){text->bytes ? text->bytes : "", text->size};
}

static inline struct pla_span pla_after(struct pla_span span, size_t skipped)
{
    return (struct pla_span){span.bytes + skipped, span.size - skipped};
}

static inline bool pla_same(struct pla_span a, struct pla_span b)
{
    return a.size == b.size && memcmp(a.bytes, b.bytes, a.size) == 0;
}

static inline bool pla_is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static inline bool pla_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Returns the end of the text, with room for `more` bytes after it. */
static inline char *pla_text_room(struct pla_text *text, size_t more)
{
    PLA_RESERVE(text->bytes, text->room, text->size + more + 1);
    return text->bytes + text->size;
}

static inline void pla_put(struct pla_text *text, struct pla_span span)
{
    memcpy(pla_text_room(text, span.size), span.bytes, span.size);
    text->size += span.size;
}

static inline void pla_put_char(struct pla_text *text, char c)
{
    *pla_text_room(text, 1) = c;
    text->size++;
}

static inline bool pla_begins(struct pla_span span, const char *prefix)
{
    const size_t size = strlen(prefix);
    return span.size >= size && memcmp(span.bytes, prefix, size) == 0;
}

bool pla_holds(struct pla_span span, char c);
size_t pla_count_of(struct pla_span span, char c);
/* Names are the same whatever their case or outer blanks. */
bool pla_same_name(struct pla_span a, struct pla_span b);
/* True if the span is one of these blank-separated words, in any case. */
bool pla_among(struct pla_span span, const char *words);
struct pla_span pla_trim(struct pla_span span);
/* The choice at this place in "a|b|c", which is empty past the last. */
struct pla_span pla_choice_at(const char *choices, size_t place);
/* The place of a choice, or PLA_NONE. */
size_t pla_find_choice(const char *choices, const char *text);
/* Returns a copy for the caller to free. */
char *pla_string_of(struct pla_span span);
void pla_put_string(struct pla_text *text, const char *string);
void pla_put_format(struct pla_text *text, const char *format, ...) PLA_PRINTF(2, 3);
/* Returns the text as a C string, valid until it next changes. */
const char *pla_text_string(struct pla_text *text);

/* Users' text made fit for a message: control bytes escaped, and cut short if long. */
enum { PLA_SHOWN_ROOM = 200, PLA_MESSAGE_ROOM = 1024 };
const char *pla_show(char shown[PLA_SHOWN_ROOM], struct pla_span span);
#define PLA_SHOW(span) pla_show((char[PLA_SHOWN_ROOM]){}, span)
#define PLA_SHOW_STRING(string) PLA_SHOW(pla_span_of(string))

/* Replaces each control character that is not among those `kept` with question marks. */
void pla_hide_controls(char *bytes, size_t size, const char *kept);

#endif
