#include "base/text.h"

#include <stdio.h>
#include <strings.h>

#include "base/number.h"

bool pla_same(struct pla_span a, struct pla_span b)
{
    return a.size == b.size && memcmp(a.bytes, b.bytes, a.size) == 0;
}

bool pla_begins(struct pla_span span, const char *prefix)
{
    const size_t size = strlen(prefix);
    return span.size >= size && memcmp(span.bytes, prefix, size) == 0;
}

bool pla_holds(struct pla_span span, char c)
{
    return memchr(span.bytes, c, span.size) != NULL;
}

bool pla_among(struct pla_span span, const char *words)
{
    while (*words) {
        const size_t size = strcspn(words, " ");
        if (size == span.size && strncasecmp(words, span.bytes, size) == 0)
            return true;
        words += size + (words[size] == ' ');
    }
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

void pla_put_number(struct pla_text *text, double value)
{
    const char *end = pla_print_number(pla_text_room(text, PLA_NUMBER_ROOM), value);
    text->size = (size_t)(end - text->bytes);
}

void pla_put_format(struct pla_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments);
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
    shown[size] = '\0';
    return shown;
}

bool pla_fail(struct pla_fault *fault, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault->message, sizeof fault->message, format, arguments);
    va_end(arguments);
    return false;
}
