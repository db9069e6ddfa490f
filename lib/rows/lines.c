/*
 * Turns lines into rows. Each is first tried with the cells that the vector kernels cut, and then
 * without any comment. If anything is amiss it is split again carefully and goes through the same
 * code, and only that last try reports a fault. Where only spellings are wanted, lines are skimmed
 * instead, until one is not plain.
 */
#include "rows/reading.h"

/* The cut with each cell less one space before it and its double quotes. */
static struct pla_cut bared(struct pla_converted *into, struct pla_cut cut)
{
    const size_t size = cut.count + PLA_CELLS_AT_ONCE;
    PLA_RESERVE(into->bare, into->bare_room, 2 * size);
    uint32_t *const starts = into->bare, *const ends = starts + size;
    for (size_t k = 0; k < size; k++) {
        const uint32_t end = cut.ends[k];
        const uint32_t start =
            cut.starts[k] + (cut.starts[k] < end && cut.text[cut.starts[k]] == ' ');
        const bool quoted = start + 1 < end && cut.text[start] == '"' && cut.text[end - 1] == '"';
        starts[k] = start + quoted;
        ends[k] = end - quoted;
    }
    cut.starts = starts;
    cut.ends = ends;
    return cut;
}

/* Fills in the cut's values and misses. */
static void convert(struct pla_reader *reader, struct pla_converted *into, struct pla_cut *cut)
{
    const struct pla_reading *const state = reader->state;
    PLA_RESERVE(into->misses, into->misses_room, cut->count + PLA_SPARE_CELLS);
    if (!reader->request.spelled || reader->form.sparse) {
        PLA_RESERVE(into->values, into->values_room, cut->count + PLA_SPARE_CELLS);
        cut->values = into->values;
    }
    cut->bared = state->padded && cut->count;
    const struct pla_cut cells = cut->bared ? bared(into, *cut) : *cut;
    /* No cell holds a newline, so until the mark is known every fraction is a miss. */
    const size_t missed = state->kernels->convert(cut->text, cells.starts, cells.ends, cut->count,
                                                  (char)(state->mark ? state->mark : '\n'),
                                                  cut->values, into->misses);
    into->misses[missed] = UINT32_MAX;
    cut->misses = into->misses;
}

static bool take_row(struct pla_reader *reader, const struct pla_cut *cut)
{
    struct pla_reading *const state = reader->state;
    struct pla_note *const note = &reader->notes[reader->block.count];
    *note = (struct pla_note){.line = state->line};
    if (reader->form.sparse) {
        if (!pla_take_sparse(reader, cut, note))
            return false;
        state->row_starts[state->rows + 1] = state->size;
    } else if (!pla_take_dense(reader, cut, note)) {
        return false;
    }
    state->rows++;
    reader->block.count++;
    return true;
}

/* Where cat has joined files, a header comes again, and must say the same. */
static bool check_repeated_names(struct pla_reader *reader, const struct pla_names *names)
{
    const struct pla_names *const header = &reader->state->layout.header;
    const size_t k = names->count == header->count ? pla_names_differ(names, header) : SIZE_MAX;
    return k == SIZE_MAX ||
           PLA_REFUSE(reader,
                      "the columns change here: \"%s\" stands where \"%s\" did; put them in the "
                      "same order, with the same names",
                      PLA_SHOW_STRING(names->items[k]), PLA_SHOW_STRING(header->items[k]));
}

/* Cells that are left out may be empty, even at the end. */
static bool lacks_cells(const struct pla_layout *layout, const struct pla_cells *cells)
{
    for (size_t k = cells->filled; k < layout->cells; k++)
        if (k >= cells->count || layout->roles[k] != PLA_EXCLUDED)
            return true;
    return false;
}

static void split_carefully(struct pla_reader *reader, struct pla_span line)
{
    struct pla_cells *const cells = &reader->state->cells;
    const size_t width = reader->state->layout.cells;
    if (reader->form.sparse) {
        pla_split_pairs(cells, line);
        return;
    }
    pla_split(cells, line, reader->separator);
    /* Spaces typed among tabs; but an empty cell between two tabs is missing. */
    if (reader->separator == '\t' && lacks_cells(&reader->state->layout, cells)) {
        pla_split(cells, line, PLA_BLANKS);
        if (cells->count != width)
            pla_split(cells, line, '\t');
    }
}

static bool take_line_carefully(struct pla_reader *reader, struct pla_line raw)
{
    struct pla_reading *const state = reader->state;
    const struct pla_span line = pla_tidy(raw);
    struct pla_span list;
    state->misfit = false;
    if (!pla_check_line(line, reader->file, state->line, &reader->fault))
        return false;
    if (pla_comment_value(line, "columns", &list)) {
        struct pla_names names = {0};
        pla_names_parse(&names, list, PLA_BLANKS);
        const bool same = check_repeated_names(reader, &names);
        pla_names_free(&names);
        return same;
    }
    if (pla_is_skipped(line))
        return pla_check_comment(&state->layout, line, reader->file, state->line, &reader->fault);
    if (pla_repeats_title(&state->layout, line))
        return pla_check_repeat(&state->layout, line, reader->file, state->line, &reader->fault);
    split_carefully(reader, line);
    if (state->cells.open_quote)
        return PLA_REFUSE(reader, "a quote is not closed in \"%s\"; a cell cannot span lines",
                          PLA_SHOW(line));
    struct pla_cut cut = {.text = line.bytes,
                          .starts = state->cells.starts,
                          .ends = state->cells.ends,
                          .count = state->cells.count,
                          .careful = true};
    convert(reader, &state->careful, &cut);
    return take_row(reader, &cut);
}

static void make_room_for_rows(struct pla_reader *reader, size_t lines)
{
    struct pla_reading *const state = reader->state;
    PLA_RESERVE(reader->notes, state->notes_room, reader->block.count + lines);
    PLA_RESERVE(state->classes, state->classes_room, state->rows + lines);
    if (reader->form.sparse) {
        PLA_RESERVE(state->row_starts, state->row_starts_room, state->rows + lines + 1);
        state->row_starts[state->rows] = state->size;
    }
}

static struct pla_gaps gaps_for(const struct pla_reader *reader)
{
    if (reader->form.sparse)
        return (struct pla_gaps){.separator = ':', .blanks = true};
    if (reader->separator == PLA_BLANKS)
        return (struct pla_gaps){.blanks = true, .quoting = true};
    return (struct pla_gaps){.separator = reader->separator, .quoting = true};
}

/* Tries the cells that come before a comment, if the line ends in one. */
static bool take_commented_row(struct pla_reader *reader, struct pla_cut cut, struct pla_line line)
{
    const size_t size = pla_size_before_comment(line, reader->separator);
    const uint32_t end = (uint32_t)(line.bytes + size - cut.text);
    while (cut.count && cut.starts[cut.count - 1] >= end)
        cut.count--;
    if (!cut.count)
        return false;
    /* A cell that ran into the comment is among the misses, so it is read anew once shortened. */
    uint32_t *const last_end = &reader->state->ends[cut.first + cut.count - 1];
    *last_end = PLA_MIN(*last_end, end);
    return take_row(reader, &cut);
}

static bool take_line_quickly(struct pla_reader *reader, const struct pla_cut *cut,
                              struct pla_line line)
{
    const struct pla_layout *const layout = &reader->state->layout;
    if (layout->row_like_title)
        return !pla_repeats_title(layout, (struct pla_span){line.bytes, line.size}) &&
               take_row(reader, cut);
    return take_row(reader, cut) || take_commented_row(reader, *cut, line);
}

static bool cut_lines(struct pla_reader *reader, char *text, size_t size)
{
    struct pla_reading *const state = reader->state;
    PLA_RESERVE(state->starts, state->starts_room, size + PLA_SPARE_CELLS);
    PLA_RESERVE(state->ends, state->ends_room, size + PLA_SPARE_CELLS);
    PLA_RESERVE(state->lines, state->lines_room, size + 1);
    const size_t lines = state->kernels->cut((struct pla_span){text, size}, gaps_for(reader),
                                             state->starts, state->ends, state->lines);
    struct pla_cut all = {.text = text,
                          .starts = state->starts,
                          .ends = state->ends,
                          .count = state->lines[lines - 1].cells};
    convert(reader, &state->quick, &all);
    make_room_for_rows(reader, lines);

    struct pla_cut cut = all;
    char *begun = text;
    for (const struct pla_line_end *end = state->lines; end < state->lines + lines; end++) {
        state->line = ++state->input.lines_used;
        cut.starts = all.starts + cut.first;
        cut.ends = all.ends + cut.first;
        cut.values = all.values ? all.values + cut.first : NULL;
        cut.count = end->cells - cut.first;
        while (*cut.misses < cut.first)
            cut.misses++;
        const struct pla_line line = {begun, (size_t)(text + end->offset - begun)};
        if (cut.count && !take_line_quickly(reader, &cut, line) &&
            !take_line_carefully(reader, line))
            return false;
        cut.first = end->cells;
        begun += line.size + 1;
    }
    return true;
}

/* Takes lines for as long as they can be skimmed, and returns their size. */
static size_t skim_lines(struct pla_reader *reader, const char *text, size_t size)
{
    struct pla_reading *const state = reader->state;
    size_t at = 0;
    while (state->skimmable && at < size) {
        make_room_for_rows(reader, 1);
        struct pla_note *const note = &reader->notes[reader->block.count];
        note->line = state->line = state->input.lines_used + 1;
        const char *const end = memchr(text + at, '\n', size - at);
        if (!pla_skim_dense(reader, (struct pla_span){text + at, (size_t)(end - text) - at}, note))
            break;
        at = (size_t)(end + 1 - text);
        state->input.lines_used++;
        state->rows++;
        reader->block.count++;
    }
    return at;
}

bool pla_take_lines(struct pla_reader *reader, char *text, size_t size)
{
    const size_t skimmed = skim_lines(reader, text, size);
    return skimmed == size || cut_lines(reader, text + skimmed, size - skimmed);
}
