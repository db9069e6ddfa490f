#include "text.h"

#include <stdarg.h>
#include <stdio.h>
#include <strings.h>

bool pla_holds(struct pla_span span, char c)
{
    return memchr(span.bytes, c, span.size) != nullptr;
}

size_t pla_count_of(struct pla_span span, char c)
{
    size_t count = 0;
    for (size_t i = 0; i < span.size; i++)
        count += span.bytes[i] == c;
    return count;
}

bool pla_same_name(struct pla_span a, struct pla_span b)
{
    a = pla_trim(a);
    b = pla_trim(b);
    return a.size == b.size && strncasecmp(a.bytes, b.bytes, a.size) == 0;
}

bool pla_among(struct pla_span span, const char *words)
{
    /* Most words are passed over by their first byte, in which bit 5 may be the case. */
    const int first = span.size ? *span.bytes | 32 : 0;
    for (const char *word = words; *word; word++)
        if ((*word | 32) == first && (word == words || word[-1] == ' ') &&
            strcspn(word, " ") == span.size && strncasecmp(word, span.bytes, span.size) == 0)
            return true;
    return false;
}

struct pla_span pla_trim(struct pla_span span)
{
    while (span.size && pla_is_blank(span.bytes[0]))
        span = pla_after(span, 1);
    while (span.size && pla_is_blank(span.bytes[span.size - 1]))
        span.size--;
    return span;
}

char *pla_string_of(struct pla_span span)
{
    return memcpy(pla_allocate(span.size + 1, 1), span.bytes, span.size);
}

void pla_put_string(struct pla_text *text, const char *string)
{
    pla_put(text, pla_span_of(string));
}

void pla_put_format(struct pla_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(nullptr, 0, format, arguments);
    va_end(arguments);
    va_start(arguments, format);
    vsnprintf(pla_text_room(text, size), size + 1, format, arguments);
    va_end(arguments);
    text->size += size;
}

const char *pla_text_string(struct pla_text *text)
{
    *pla_text_room(text, 0) = '\0';
    return text->bytes;
}

const char *pla_show(char shown[PLA_SHOWN_ROOM], struct pla_span span)
{
    size_t size = 0;
    for (size_t i = 0; i < span.size; i++) {
        const unsigned char c = (unsigned char)span.bytes[i];
        const bool inside_character = (c & 0xc0) == 0x80;
        if (size > PLA_SHOWN_ROOM - (inside_character ? 10 : 16)) {
            memcpy(shown + size, "...", 3);
            size += 3;
            break;
        }
        if (c < ' ' || c == 0x7f)
            size += (size_t)snprintf(shown + size, 5, "\\x%02x", c);
        else
            shown[size++] = (char)c;
    }
    pla_hide_controls(shown, size, "");
    shown[size] = '\0';
    return shown;
}

/* UTF-8 spells the controls from U+0080 to U+009F in two bytes, and some terminals obey those. */
void pla_hide_controls(char *bytes, size_t size, const char *kept)
{
    for (size_t i = 0; i < size; i++) {
        const unsigned char c = (unsigned char)bytes[i];
        if (c == 0xc2 && i + 1 < size && ((unsigned char)bytes[i + 1] & 0xe0) == 0x80)
            bytes[i] = bytes[i + 1] = '?';
        else if ((c < ' ' || c == 0x7f) && !strchr(kept, c))
            bytes[i] = '?';
    }
}

struct pla_span pla_choice_at(const char *choices, size_t place)
{
    for (; place && *choices; choices++)
        place -= *choices == '|';
    /* NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): an option of choices has some. */
    return (struct pla_span){choices, strcspn(choices, "|")};
}

size_t pla_find_choice(const char *choices, const char *text)
{
    for (size_t place = 0; pla_choice_at(choices, place).size; place++)
        if (pla_same(pla_choice_at(choices, place), pla_span_of(text)))
            return place;
    return PLA_NONE;
}
