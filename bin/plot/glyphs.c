#include "plot/glyphs.h"

#include <stdint.h>

struct pla_span pla_take_glyph(struct pla_span *span)
{
    static const uint32_t least[] = {0, 0x20, 0xa0, 0x800, 0x10000};
    const unsigned char first = (unsigned char)span->bytes[0];
    const size_t size = first < 0x80 ? 1 : first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
    uint32_t code = size == 1 ? first : first & (0x7fU >> size);
    bool good = size <= span->size && first != 0x7f && (first & 0xc0) != 0x80 && first < 0xf8;
    for (size_t i = 1; good && i < size; i++) {
        good = (span->bytes[i] & 0xc0) == 0x80;
        code = code << 6 | (span->bytes[i] & 0x3f);
    }
    good = good && code >= least[size] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) &&
           code != 0xfffe && code != 0xffff;
    const struct pla_span glyph = {span->bytes, good ? size : 1};
    *span = pla_after(*span, glyph.size);
    return good ? glyph : pla_span_of("\xef\xbf\xbd");
}
