/* Drives files, blocks and lines. reading.h explains the two tries that a line gets. */
#include <stdlib.h>

#include "rows/reading.h"

enum {
    USUAL_CHUNK = 1 << 17,
    PIECE = 1 << 15,      /* of text cut at once, since its cells take many times its size */
    ENOUGH_ROWS = 1 << 14 /* for one block, however short they are */
};

void pla_reader_open(struct pla_reader *reader, const struct pla_request *request)
{
    static const char *const standard_input[] = {"-"};
    *reader = (struct pla_reader){.request = *request, .file = "stdin"};
    reader->state = pla_allocate(1, sizeof *reader->state);
    reader->state->kernels = pla_cpu()->text;
    reader->state->skim = pla_cpu()->skim;
    reader->state->input.ended = true;
    if (!request->file_count) {
        reader->request.files = standard_input;
        reader->request.file_count = 1;
    }
    if (!request->chunk)
        reader->request.chunk = USUAL_CHUNK;
    if (request->model) {
        reader->form.biased = request->model->biased;
        reader->form.bias = request->model->bias;
    }
    if (request->labels || request->model) {
        pla_labels_copy(&reader->form.labels,
                        request->labels ? request->labels : &request->model->labels);
        reader->state->closed_labels = true;
    }
}

static void close_file(struct pla_reading *state)
{
    pla_input_close(&state->input);
    pla_layout_free(&state->layout);
    free(state->doubtful);
    state->doubtful = NULL;
}

static bool open_next_file(struct pla_reader *reader)
{
    struct pla_reading *const state = reader->state;
    const struct pla_request *const request = &reader->request;
    close_file(state);
    const bool opened = pla_input_open(&state->input, request->files[state->files_opened++],
                                       request->chunk, &reader->fault);
    reader->file = state->input.name;
    if (!opened || !pla_find_layout(&state->layout, &state->input, &request->selection,
                                    request->header, &reader->fault))
        return false;
    if (!state->layout.has_rows)
        return true;
    state->line = state->layout.first_line;
    reader->separator = state->layout.separator;
    state->mark = reader->separator == ',' ? '.' : '\0';
    state->run_count = 0;
    state->padded = false;
    if (state->formed && reader->form.sparse != state->layout.sparse)
        return PLA_REFUSE(reader, "sparse and dense files cannot be mixed");
    reader->form.sparse = state->layout.sparse;
    if (!(reader->form.sparse ? pla_begin_sparse(reader) : pla_begin_dense(reader)))
        return false;
    state->formed = true;
    return true;
}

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

static bool repeats_title(const struct pla_layout *layout, struct pla_span line)
{
    for (size_t i = 0; i < layout->titles.count; i++)
        if (pla_same(pla_trim(line), pla_trim(pla_span_of(layout->titles.items[i]))))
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
    if (reader->separator == '\t' && cells->filled < width) {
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
    if (repeats_title(&state->layout, line))
        return true;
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

static bool take_lines(struct pla_reader *reader, char *text, size_t size)
{
    struct pla_reading *const state = reader->state;
    const bool blanks = reader->separator == PLA_BLANKS;
    PLA_RESERVE(state->starts, state->starts_room, size + PLA_SPARE_CELLS);
    PLA_RESERVE(state->ends, state->ends_room, size + PLA_SPARE_CELLS);
    PLA_RESERVE(state->lines, state->lines_room, size + 1);
    const char separator = (char)(reader->form.sparse ? ':' : blanks ? '\0' : reader->separator);
    const size_t lines = state->kernels->cut((struct pla_span){text, size}, separator, blanks,
                                             state->starts, state->ends, state->lines);
    struct pla_cut all = {.text = text,
                          .starts = state->starts,
                          .ends = state->ends,
                          .count = state->lines[lines - 1].cells};
    convert(reader, &state->quick, &all);
    make_room_for_rows(reader, lines);

    struct pla_cut cut = all;
    size_t offset = 0;
    for (const struct pla_line_end *end = state->lines; end < state->lines + lines; end++) {
        state->line = ++state->input.lines_used;
        cut.starts = all.starts + cut.first;
        cut.ends = all.ends + cut.first;
        cut.values = all.values ? all.values + cut.first : NULL;
        cut.count = end->cells - cut.first;
        while (*cut.misses < cut.first)
            cut.misses++;
        if (cut.count && !take_row(reader, &cut) &&
            !take_line_carefully(reader, (struct pla_line){text + offset, end->offset - offset}))
            return false;
        cut.first = end->cells;
        offset = end->offset + 1;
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

static bool take_block(struct pla_reader *reader)
{
    struct pla_reading *const state = reader->state;
    struct pla_input *const input = &state->input;
    if (input->at == input->whole) {
        if (input->ended)
            return open_next_file(reader);
        return pla_input_more(input, &reader->fault);
    }
    if (!reader->request.keep)
        state->rows = state->size = 0;
    /* At worst a line is one quote mark, which doubles and gains two more. */
    state->spelled.size = 0;
    if (reader->request.labelling == PLA_LABEL_TEXT)
        pla_text_room(&state->spelled,
                      3 * (input->whole - input->at) + 2 * (size_t)PLA_MARGIN_BYTES);
    while (input->at < input->whole && reader->block.count < ENOUGH_ROWS) {
        char *const text = input->text + input->at;
        const size_t left = input->whole - input->at, least = PLA_MIN(left, PIECE) - 1;
        const size_t size = (size_t)((char *)memchr(text + least, '\n', left - least) + 1 - text);
        input->at += size;
        const size_t skimmed = skim_lines(reader, text, size);
        if (skimmed < size && !take_lines(reader, text + skimmed, size - skimmed))
            return false;
    }
    return true;
}

static void watch_bias(struct pla_reader *reader)
{
    struct pla_form *const form = &reader->form;
    for (size_t i = 0; i < reader->block.count && (form->biased || reader->total + i == 0); i++) {
        const struct pla_row row = pla_row_at(&reader->block, i);
        const bool has_first =
            row.size && (!row.columns || pla_index_at(form, row.columns[0]) == 0);
        if (has_first && reader->total + i == 0)
            form->bias = row.values[0];
        form->biased = has_first && row.values[0] == form->bias && form->bias != 0;
    }
}

/* Any line that is tried may move the arrays, even one that turns out not to be a row. */
static void publish_kept(struct pla_reader *reader)
{
    const struct pla_reading *const state = reader->state;
    if (reader->form.sparse)
        reader->form.width = reader->form.indexes.count;
    reader->kept = (struct pla_matrix){.count = state->rows,
                                       .width = reader->form.width,
                                       .sparse = reader->form.sparse,
                                       .values = state->values,
                                       .columns = state->columns,
                                       .starts = state->row_starts,
                                       .classes = state->classes};
}

static void publish_block(struct pla_reader *reader)
{
    const struct pla_reading *const state = reader->state;
    const size_t count = reader->block.count, before = state->rows - count;
    reader->block = reader->kept;
    reader->block.count = count;
    reader->block.classes += before;
    if (reader->form.sparse)
        reader->block.starts += before;
    else if (before && state->values)
        reader->block.values += before * reader->form.width;
    if (reader->request.labelling == PLA_CLASSES && !reader->request.model)
        watch_bias(reader);
    reader->total += count;
}

enum pla_got pla_read(struct pla_reader *reader)
{
    struct pla_reading *const state = reader->state;
    reader->block.count = 0;
    while (!state->failed && !reader->block.count) {
        if (state->input.ended && state->input.at == state->input.whole &&
            state->files_opened == reader->request.file_count)
            return PLA_GOT_END;
        state->failed = !take_block(reader);
        publish_kept(reader);
        if (!state->failed && state->rows > UINT32_MAX)
            state->failed = !PLA_REFUSE(reader, "more than 4294967295 rows cannot be held at once");
    }
    if (!reader->block.count || (state->failed && state->misfit))
        return PLA_GOT_FAULT;
    publish_block(reader);
    return PLA_GOT_ROWS;
}

bool pla_settle_labels(struct pla_reader *reader)
{
    struct pla_reading *const state = reader->state;
    struct pla_labels *const labels = &reader->form.labels;
    if (state->closed_labels || !labels->names.count)
        return true;
    if (labels->names.count == 1 && !reader->request.one_label) {
        const char *const only = labels->names.items[0];
        /* Where -l finds only ones, it has probably been given the bias column. */
        if (strcmp(only, "-1") != 0 &&
            (strcmp(only, "1") != 0 || reader->request.selection.label.count))
            return pla_fail_at(&reader->fault, state->first_seen[0].file, state->first_seen[0].line,
                               "every row has the label \"%s\"; name both labels with --labels, or "
                               "choose the label's column with -l",
                               PLA_SHOW_STRING(only));
        pla_labels_add(labels, only[0] == '-' ? "1" : "-1");
    }
    uint16_t new_class[PLA_MOST_CLASSES];
    pla_labels_sort(labels, new_class);
    for (size_t i = 0; i < state->rows; i++)
        state->classes[i] = new_class[state->classes[i]];
    memset(state->spellings, 0, sizeof state->spellings);
    return true;
}

void pla_reader_close(struct pla_reader *reader)
{
    struct pla_reading *const state = reader->state;
    close_file(state);
    pla_cells_free(&state->cells);
    pla_form_free(&reader->form);
    void *const arrays[] = {
        state->runs,          state->starts,       state->ends,           state->lines,
        state->quick.values,  state->quick.misses, state->careful.values, state->careful.misses,
        state->quick.bare,    state->careful.bare, state->values,         state->columns,
        state->row_starts,    state->classes,      state->spelled.bytes,  state->label_text.bytes,
        state->content.bytes, reader->notes,       reader->label_name,    reader->state,
    };
    for (size_t i = 0; i < PLA_COUNT(arrays); i++)
        free(arrays[i]);
}
