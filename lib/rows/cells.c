#include "rows/cells.h"

#include <stdlib.h>

#include "base/number.h"
#include "kernel/kernel.h"

static const struct {
    const char *typed;
    char meant;
} lookalikes[] = {
    {"\xef\xbb\xbf", '\0'}, {"\xc2\xa0", ' '}, {"\xe2\x80\xaf", ' '}, {"\xe2\x88\x92", '-'}};

static size_t lookalike_at(struct pla_span rest)
{
    size_t i = 0;
    while (i < PLA_COUNT(lookalikes) && !pla_begins(rest, lookalikes[i].typed))
        i++;
    return i;
}

static bool has_high_bytes(struct pla_span span)
{
    uint64_t all = 0;
    size_t i = 0;
    for (; i + sizeof all <= span.size; i += sizeof all)
        all |= pla_load_word(span.bytes + i);
    for (; i < span.size; i++)
        all |= (unsigned char)span.bytes[i];
    return all & UINT64_C(0x8080808080808080);
}

/* The line keeps its length, padded with blanks, so that it can be read again. */
struct pla_span pla_tidy(struct pla_line line)
{
    const struct pla_span whole = {line.bytes, line.size};
    if (!has_high_bytes(whole))
        return whole;
    size_t size = 0;
    for (size_t from = 0; from < line.size;) {
        const size_t i = lookalike_at(pla_after(whole, from));
        if (i == PLA_COUNT(lookalikes)) {
            line.bytes[size++] = line.bytes[from++];
            continue;
        }
        from += strlen(lookalikes[i].typed);
        if (lookalikes[i].meant)
            line.bytes[size++] = lookalikes[i].meant;
    }
    memset(line.bytes + size, ' ', line.size - size);
    return whole;
}

static bool is_separator(char c)
{
    return pla_is_blank(c) || c == ',' || c == ';';
}

static bool begins_with_sheet_error(struct pla_span text)
{
    size_t size = 0;
    while (size < text.size && !is_separator(text.bytes[size]))
        size++;
    /* A lone "#" begins most comments, and is not worth looking up. */
    return size > 1 &&
           pla_among((struct pla_span){text.bytes, size},
                     "#N/A #DIV/0! #VALUE! #REF! #NAME? #NUM! #NULL! #SPILL! #CALC! #ERROR! #NV "
                     "#WERT! #BEZUG! #ZAHL! #VALEUR! #N/D #N/B");
}

bool pla_is_skipped(struct pla_span line)
{
    line = pla_trim(line);
    if (pla_begins(line, "#"))
        return !begins_with_sheet_error(line);
    if (pla_begins(line, "%") || pla_begins(line, "@"))
        return true;
    for (size_t i = 0; i < line.size; i++) {
        if (pla_begins(pla_after(line, i), "\"\"") && (i == 0 || line.bytes[i - 1] != '"'))
            i++;
        else if (!is_separator(line.bytes[i]))
            return false;
    }
    return true;
}

bool pla_comment_value(struct pla_span line, const char *key, struct pla_span *value)
{
    line = pla_trim(line);
    if (!pla_begins(line, "#"))
        return false;
    line = pla_trim(pla_after(line, 1));
    if (!pla_begins(line, key) || !pla_begins(pla_after(line, strlen(key)), ":"))
        return false;
    *value = pla_trim(pla_after(line, strlen(key) + 1));
    return true;
}

struct splitter {
    struct pla_span line;
    char separator;
};

static bool separates(struct splitter by, size_t at)
{
    const char c = by.line.bytes[at];
    return c == by.separator || (by.separator == PLA_BLANKS && c == '\t');
}

static size_t skip_padding(struct splitter by, size_t at)
{
    while (at < by.line.size && pla_is_blank(by.line.bytes[at]) &&
           (by.separator == PLA_BLANKS || !separates(by, at)))
        at++;
    return at;
}

/* Where cells may hold blanks, as "Item #1" does, a comment needs a blank after its "#" too. */
static inline bool comment_at(struct splitter by, size_t at)
{
    if (by.line.bytes[at] != '#' || at == 0 || !pla_is_blank(by.line.bytes[at - 1]))
        return false;
    if (by.separator == PLA_BLANKS)
        return !begins_with_sheet_error(pla_after(by.line, at));
    return at + 1 == by.line.size || pla_is_blank(by.line.bytes[at + 1]);
}

size_t pla_size_before_comment(struct pla_line line, char separator)
{
    char *const hash = memchr(line.bytes, '#', line.size);
    if (!hash)
        return 0;
    size_t size = (size_t)(hash - line.bytes);
    const struct pla_span comment = pla_tidy((struct pla_line){hash, line.size - size});
    const struct splitter by = {{line.bytes, line.size}, separator};
    if (!comment_at(by, size) || pla_holds(comment, '\0'))
        return 0;
    while (size && pla_is_blank(line.bytes[size - 1]))
        size--;
    return size;
}

/* The end of the quoted text that begins here, or `at` itself if there is none. */
static size_t skip_quoted(struct splitter by, size_t at)
{
    const char quote = by.line.bytes[at];
    if (quote != '"' && quote != '\'')
        return at;
    for (size_t end = at + 1; end < by.line.size;) {
        if (by.line.bytes[end++] != quote)
            continue;
        if (end == by.line.size || by.line.bytes[end] != quote) {
            const bool closes =
                end == by.line.size || separates(by, end) || pla_is_blank(by.line.bytes[end]);
            return closes || quote == '"' ? end : at;
        }
        end++;
    }
    return at;
}

static void add_cell(struct pla_cells *cells, size_t start, size_t end)
{
    if (cells->count + PLA_SPARE_CELLS >= cells->room) {
        size_t room = cells->room;
        const size_t need = cells->count + PLA_SPARE_CELLS + 1;
        cells->starts = pla_grow(cells->starts, &room, need, sizeof *cells->starts);
        cells->ends = pla_grow(cells->ends, &cells->room, need, sizeof *cells->ends);
    }
    cells->starts[cells->count] = (uint32_t)start;
    cells->ends[cells->count++] = (uint32_t)end;
    if (pla_bare(pla_cell(cells, cells->count - 1)).size)
        cells->filled = cells->count;
}

/* A label may hold a colon, but not after a number. */
static bool begins_with_index(struct pla_span cell)
{
    const char *const colon = memchr(cell.bytes, ':', cell.size);
    double index;
    return colon &&
           (pla_is_pair(cell) ||
            pla_cell_number((struct pla_span){cell.bytes, (size_t)(colon - cell.bytes)}, &index));
}

static void split(struct pla_cells *cells, struct splitter by, bool pairs)
{
    cells->text = by.line.bytes;
    cells->count = cells->filled = 0;
    cells->open_quote = false;
    for (size_t at = skip_padding(by, 0); at < by.line.size && !comment_at(by, at);) {
        size_t start = at;
        at = skip_quoted(by, at);
        cells->open_quote |= at == start && by.line.bytes[at] == '"';
        while (at < by.line.size && !separates(by, at) && !comment_at(by, at))
            at++;
        const struct pla_span cell = pla_trim((struct pla_span){by.line.bytes + start, at - start});
        const size_t end = start + cell.size;
        if (pairs && (cells->count ? pla_holds(cell, ':') : begins_with_index(cell))) {
            const size_t colon = (size_t)((char *)memchr(cell.bytes, ':', cell.size) - cells->text);
            add_cell(cells, start, colon);
            start = colon + 1;
        }
        add_cell(cells, start, end);
        if (at == by.line.size || !separates(by, at))
            break;
        at = skip_padding(by, at + 1);
        if (by.separator != PLA_BLANKS && (at == by.line.size || comment_at(by, at)))
            add_cell(cells, at, at);
    }
    if (cells->count)
        pla_pad_cells(cells->starts, cells->ends, cells->count, (uint32_t)by.line.size);
}

void pla_split(struct pla_cells *cells, struct pla_span line, char separator)
{
    split(cells, (struct splitter){line, separator}, false);
}

void pla_split_pairs(struct pla_cells *cells, struct pla_span line)
{
    split(cells, (struct splitter){line, PLA_BLANKS}, true);
}

void pla_cells_free(struct pla_cells *cells)
{
    free(cells->starts);
    free(cells->ends);
    *cells = (struct pla_cells){0};
}

bool pla_is_quoted(struct pla_span cell)
{
    return cell.size >= 2 && (cell.bytes[0] == '"' || cell.bytes[0] == '\'') &&
           cell.bytes[cell.size - 1] == cell.bytes[0];
}

bool pla_is_plain(struct pla_span cell)
{
    cell = pla_trim(cell);
    const bool quoted = pla_is_quoted(cell);
    if (quoted ? skip_quoted((struct splitter){cell, PLA_BLANKS}, 0) != cell.size
               : cell.size && strchr("'%@!,;", cell.bytes[0]))
        return false;
    for (size_t i = 0; i < cell.size; i++) {
        const unsigned char c = (unsigned char)cell.bytes[i];
        if ((!quoted && (c == '#' || c == '"')) || c == '\0' ||
            (c >= 0xc0 && lookalike_at(pla_after(cell, i)) < PLA_COUNT(lookalikes)))
            return false;
    }
    return true;
}

bool pla_is_pair(struct pla_span cell)
{
    const size_t sign = pla_begins(cell, "-");
    size_t size = sign;
    while (size < cell.size && pla_is_digit(cell.bytes[size]))
        size++;
    return (size > sign && pla_begins(pla_after(cell, size), ":")) || pla_begins(cell, "qid:");
}

struct pla_span pla_bare(struct pla_span cell)
{
    cell = pla_trim(cell);
    return pla_is_quoted(cell) ? pla_trim((struct pla_span){cell.bytes + 1, cell.size - 2}) : cell;
}

void pla_put_unquoted(struct pla_text *text, struct pla_span cell)
{
    cell = pla_trim(cell);
    const bool quoted = pla_is_quoted(cell);
    const struct pla_span bare = pla_bare(cell);
    for (size_t i = 0; i < bare.size; i++) {
        pla_put_char(text, bare.bytes[i]);
        i += quoted && bare.bytes[i] == cell.bytes[0] && i + 1 < bare.size &&
             bare.bytes[i + 1] == cell.bytes[0];
    }
}

void pla_put_quoted(struct pla_text *text, struct pla_span content)
{
    bool needed = !content.size || strchr("'#%@!", content.bytes[0]);
    for (size_t i = 0; i < content.size; i++)
        needed |= is_separator(content.bytes[i]) || strchr("\":", content.bytes[i]);
    if (!needed) {
        pla_put(text, content);
        return;
    }
    pla_put_char(text, '"');
    for (size_t i = 0; i < content.size; i++) {
        if (content.bytes[i] == '"')
            pla_put_char(text, '"');
        pla_put_char(text, content.bytes[i]);
    }
    pla_put_char(text, '"');
}

bool pla_cell_number(struct pla_span cell, double *value)
{
    cell = pla_bare(cell);
    return pla_parse_number(cell, '.', value) || pla_parse_number(cell, ',', value);
}

enum pla_cell_kind pla_kind_of(struct pla_span cell)
{
    double value;
    if (pla_cell_number(cell, &value))
        return PLA_NUMBER;
    cell = pla_bare(cell);
    if (!cell.size)
        return PLA_EMPTY;
    if (pla_among(cell, "? nan -nan +nan inf -inf +inf infinity -infinity +infinity n/a") ||
        pla_same(cell, pla_span_of("NA")) || begins_with_sheet_error(cell))
        return PLA_MISSING;
    size_t at = 0;
    while (at + 1 < cell.size && at < 2 && strchr("+-.", cell.bytes[at]))
        at++;
    return pla_is_digit(cell.bytes[at]) ? PLA_NUMBERLIKE : PLA_WORD;
}

bool pla_fail_number(struct pla_fault *fault, const char *file, uint64_t line, size_t column,
                     struct pla_span cell, const char *advice)
{
    const char *const without = "fill it in, or leave out the row or (with -x) the column";
    const char *const shown = PLA_SHOW(pla_bare(cell));
    switch (pla_kind_of(cell)) {
    case PLA_EMPTY:
        return pla_fail_at(fault, file, line, "column %zu: the cell is empty; %s", column, without);
    case PLA_MISSING:
        return pla_fail_at(fault, file, line, "column %zu: \"%s\" is a missing or bad value; %s",
                           column, shown, without);
    case PLA_NUMBER:
        return pla_fail_at(fault, file, line,
                           "column %zu: \"%s\" overflows a double; rescale the column", column,
                           shown);
    default:
        return pla_fail_at(
            fault, file, line, "column %zu: \"%s\" is not a number; %s", column, shown,
            pla_holds(cell, '|') ? "\"|\" is not a separator, so change it with: tr '|' ,"
                                 : advice);
    }
}
