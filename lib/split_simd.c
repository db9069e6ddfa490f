/*
 * Stage 2: lines become cells. Each kind of byte gets a bit for 64 bytes at once, and the
 * cells' ends follow from those bits. Only a quote or a comment is looked at byte by byte.
 */
#include "kinds.h"
#include "split.h"
#include "vector.h"

size_t NAMED(pla_skip_plain)(struct pla_span text)
{
    for (size_t at = 0; at < text.size; at += 64) {
        /* One test passes most text: with three bits flipped, CR sorts below LF and tab. */
        FIND_BYTES(unusual, text.bytes + at, (signed_bytes)(some ^ 7) < ('\r' ^ 7) + 1);
        if (__builtin_expect(!unusual, 1))
            continue;
        FIND_BYTES(found, text.bytes + at,
                   (some == '\r') | (some == 0) | ((some | 0x20) == 0xe2) | (some == 0xef));
        if (found)
            return PLA_MIN(at + (size_t)__builtin_ctzll(found), text.size);
    }
    return text.size;
}

enum { STRETCH = 2048 };

/* What has been met in the record that is being split. */
enum { PADDING_OR_QUOTES = 1, COMMENT = 2, OPEN_QUOTE = 4, LINE_BREAK = 8 };

struct splitter {
    struct pla_span text;
    struct pla_syntax syntax;
    uint32_t at, ended, records, met;
};

INLINE bool is_by_blanks(char separator)
{
    return separator == PLA_BLANKS || separator == PLA_PAIRS;
}

/* Makes room for the cells and records of a stretch of text. */
static void make_room(struct pla_cells *cells, const struct splitter *s)
{
    const size_t most = s->at < s->text.size ? PLA_MIN(s->text.size - s->at, STRETCH) : 0;
    size_t room = cells->room;
    PLA_RESERVE(cells->starts, room, s->ended + most + PLA_SPARE_CELLS);
    PLA_RESERVE(cells->ends, cells->room, s->ended + most + PLA_SPARE_CELLS);
    PLA_RESERVE(cells->records, cells->records_room, s->records + most + 1);
}

/*
 * Lists where cells and records end, through a stretch of text or up to a byte that may open a
 * quote or a comment. Returns true in that case. Each gap ends a cell, even an empty one; but of a
 * run of blanks only the first is a gap, and the rest pad the next cell.
 */
INLINE bool list_ends(struct pla_cells *cells, struct splitter *s, char kind, bool by_blanks)
{
    const char *const text = s->text.bytes;
    const uint8_t separator = (uint8_t)kind, other_blank = separator == '\t' ? ' ' : '\t';
    const uint32_t last = (uint32_t)PLA_MIN(s->text.size, s->at + STRETCH) - 1;
    uint32_t *const ends = cells->ends, at = s->at, ended = s->ended, met = s->met;
    struct pla_record *record = cells->records + s->records;
    uint64_t space_before = !at || pla_is_blank(text[at - 1]) || text[at - 1] == '\n', stops = 0,
             openers = 0;
    for (;; at += 64) {
        FIND_BYTES(newlines, text + at, some == '\n');
        FIND_BYTES(blanks, text + at, (some == ' ') | (some == other_blank));
        FIND_BYTES(separators, text + at, some == separator);
        FIND_BYTES(signs, text + at, some - '"' <= '\'' - '"'); /* " # $ % & ' */
        const uint64_t after_space = (blanks | newlines) << 1 | space_before;
        const uint64_t padding = by_blanks ? blanks & after_space : blanks;
        uint64_t gaps = newlines | ((by_blanks ? separators | blanks : separators) & ~padding);
        space_before = (blanks | newlines) >> 63;
        if (__builtin_expect(signs || last - at < 64, 0)) {
            openers = signs & (after_space | separators << 1 | 1);
            stops = openers | (last - at < 64 ? UINT64_C(1) << (last - at) : 0);
            gaps &= stops ^ (stops - 1);
        }
        list_bits(ends + ended, at, gaps);
        /* The first record is written whether there is a newline or not, to save a branch. */
        newlines &= gaps;
        met |= padding != 0;
        do {
            record->end = at + lowest_bit(newlines);
            record->count =
                ended + (uint32_t)__builtin_popcountll(gaps & (newlines ^ (newlines - 1)));
            record->line = met;
            met = (met & -(uint32_t)(newlines == 0)) | (padding != 0);
            record += newlines != 0;
            newlines &= newlines - 1;
        } while (newlines);
        ended += (uint32_t)__builtin_popcountll(gaps);
        if (stops)
            break;
    }
    s->at = at + (uint32_t)__builtin_ctzll(stops);
    s->ended = ended;
    s->records = (uint32_t)(record - cells->records);
    s->met = met;
    return openers & stops & -stops;
}

/*
 * Passes quoted text. Double quotes may span lines, as RFC 4180 says,
 * but not from a line that may be a comment. Returns false if the closing quote is yet to come.
 */
static bool pass_quotes(struct splitter *s, struct pla_span line)
{
    const char *const text = s->text.bytes, quote = text[s->at], separator = s->syntax.separator;
    const bool spans = quote == '"' && s->syntax.spans && !strchr("#%@", *pla_trim(line).bytes);
    uint32_t at = s->at + 1, met = 0;
    s->met |= PADDING_OR_QUOTES;
    for (; at < s->text.size && (text[at] != '\n' || spans); at++) {
        met |= text[at] == '\n' ? LINE_BREAK : 0;
        /* An apostrophe may begin one cell and end another, as in '90s,rockin'. */
        if (quote == '\'' && text[at] == separator && s->syntax.plain_apostrophes)
            return true;
        if (text[at] != quote)
            continue;
        if (text[++at] == quote)
            continue;
        const bool closes = text[at] == separator || text[at] == '\n' || pla_is_blank(text[at]);
        s->met |= closes ? met : met ? OPEN_QUOTE : 0;
        s->at = closes ? at - 1 : s->at;
        return true;
    }
    /* Among tabs a stray quote is common, and is just text. So is an apostrophe anywhere. */
    s->met |= quote == '"' && (separator != '\t' || spans) ? OPEN_QUOTE : 0;
    return !spans || !s->syntax.more_to_come;
}

/* Where a cell can hold blanks, "#" may be its text, unless a number or a quote comes before. */
static bool begins_comment(const struct splitter *s, struct pla_span before)
{
    const struct pla_span rest = pla_after(s->text, s->at);
    double value;
    if (!s->at || !pla_is_blank(rest.bytes[-1]))
        return false;
    if (is_by_blanks(s->syntax.separator) || *rest.bytes == '%')
        return !pla_is_sheet_error(rest);
    return (pla_is_blank(rest.bytes[1]) || rest.bytes[1] == '\n') &&
           (!before.size || strchr("\"'", before.bytes[before.size - 1]) ||
            pla_cell_number(before, &value));
}

/* Takes the blanks and then the quotes off each cell. Returns true if there were none. */
static bool trim_cells(struct pla_cells *cells, uint32_t first, uint32_t end)
{
    const char *const text = cells->text;
    bool unchanged = true;
    for (uint32_t k = first; k < end; k++) {
        uint32_t from = cells->starts[k], to = cells->ends[k];
        while (from < to && pla_is_blank(text[from]))
            from++;
        while (from < to && pla_is_blank(text[to - 1]))
            to--;
        const bool quoted = to - from > 1 && (text[from] == '"' || text[from] == '\'') &&
                            text[to - 1] == text[from];
        unchanged &= to - from - quoted == cells->ends[k] - cells->starts[k];
        cells->starts[k] = from + quoted;
        cells->ends[k] = to - quoted;
    }
    return unchanged;
}

/* Deals with the byte that list_ends stopped on. Returns false if the record is unfinished. */
static bool pass_opener(struct pla_cells *cells, struct splitter *s)
{
    const char *const text = s->text.bytes, c = text[s->at];
    const uint32_t start = s->ended ? cells->ends[s->ended - 1] + 1 : 0;
    const struct pla_span before = pla_trim((struct pla_span){text + start, s->at - start});
    if ((c == '"' || c == '\'') && !before.size)
        return pass_quotes(
            s, pla_after(s->text, s->records ? cells->records[s->records - 1].end + 1 : 0));
    if (s->syntax.comment && (c == '#' || c == s->syntax.comment) && begins_comment(s, before)) {
        cells->records[s->records].comment = s->at;
        s->met |= COMMENT;
        s->at =
            (uint32_t)((const char *)memchr(text + s->at, '\n', s->text.size - s->at) - text) - 1;
    }
    return true;
}

static void list_records(struct pla_cells *cells, struct splitter *s)
{
    for (; s->at < s->text.size; s->at++) {
        make_room(cells, s);
        /* The loop is quicker where the compiler knows the separator. */
        const char separator = s->syntax.separator;
        const bool is_at_opener = separator == PLA_BLANKS  ? list_ends(cells, s, PLA_BLANKS, true)
                                  : separator == PLA_PAIRS ? list_ends(cells, s, PLA_PAIRS, true)
                                                           : list_ends(cells, s, separator, false);
        if (is_at_opener && !pass_opener(cells, s))
            return;
    }
}

/* Where spaces were typed among tabs, goes line by line, and splits a short one at its blanks. */
static void relist_short_lines(struct pla_cells *cells, struct splitter *s)
{
    const struct splitter all = *s;
    uint32_t r = 0;
    while (r < all.records &&
           cells->records[r].count - (r ? cells->records[r - 1].count : 0) >= all.syntax.tab_cells)
        r++;
    for (; r < all.records; r++) {
        const uint32_t start = r ? cells->records[r - 1].end + 1 : 0,
                       first = r ? cells->records[r - 1].count : 0;
        const char *const end = memchr(all.text.bytes + start, '\n', all.text.size - start);
        struct splitter line = {
            {all.text.bytes, (size_t)(end + 1 - all.text.bytes)}, all.syntax, start, first, r, 0};
        *s = line;
        list_records(cells, s);
        line.syntax.separator = PLA_BLANKS;
        if (s->ended - first < all.syntax.tab_cells) {
            list_records(cells, &line);
            *s = line;
        }
    }
}

/* The record has only its end, the count of cells up to there, and in `line` what was met. */
INLINE void finish_record(struct pla_cells *cells, struct pla_record *record, uint32_t start,
                          uint32_t first, char separator)
{
    /* Fields are set one by one, since reading back a struct that was written in parts stalls. */
    const uint32_t met = record->line, last = record->count - 1;
    const uint32_t comment = met & COMMENT ? record->comment : record->end;
    record->start = start;
    record->comment = cells->ends[last] = comment;
    record->first = first;
    record->plain = !(met & PADDING_OR_QUOTES) || trim_cells(cells, first, last + 1);
    record->open_quote = met & OPEN_QUOTE;
    record->numeric_label = true;
    record->has_odd_number = false;
    /* Blanks at the end of a line begin no cell. */
    record->count = last + 1 - first - (is_by_blanks(separator) && cells->starts[last] == comment);
}

size_t NAMED(pla_split)(struct pla_cells *cells, struct pla_span lines, struct pla_syntax syntax)
{
    struct splitter s = {.text = lines, .syntax = syntax};
    cells->text = lines.bytes;
    list_records(cells, &s);
    if (syntax.separator == '\t')
        relist_short_lines(cells, &s);
    make_room(cells, &s);
    /* Each cell starts just after the one before it ends. */
    cells->starts[0] = 0;
    for (size_t k = 0; k < s.ended; k += 2 * LANES) {
        const counts some = (counts)load_bytes((const char *)(cells->ends + k)) + 1;
        memcpy(cells->starts + k + 1, &some, sizeof some);
    }
    uint32_t start = 0, first = 0, line = 0;
    for (size_t r = 0; r < s.records; r++, line++) {
        const struct pla_record listed = cells->records[r];
        finish_record(cells, &cells->records[r], start, first, syntax.separator);
        cells->records[r].line = line;
        for (; listed.line & LINE_BREAK && start < listed.end; start++)
            line += lines.bytes[start] == '\n';
        start = listed.end + 1;
        first = listed.count;
    }
    /* The converter reads past the last cell, and needs offsets that still rise. */
    for (size_t k = first; k < first + PLA_SPARE_CELLS; k++)
        cells->starts[k] = cells->ends[k] = start;
    cells->count = first;
    cells->record_count = s.records;
    cells->lines = line;
    return start;
}
