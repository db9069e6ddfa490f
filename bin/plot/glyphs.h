/* Walking users' text a character at a time, so that a picture holds nothing but text. */
#ifndef PLA_GLYPHS_H
#define PLA_GLYPHS_H

#include "text.h"

/*
 * Takes the first character off the span, and returns it. Control characters and bytes that are
 * not UTF-8 come back as U+FFFD, since neither XML nor a terminal may be given them.
 */
struct pla_span pla_take_glyph(struct pla_span *span);

#endif
