/* Drives files and blocks, and publishes their rows. */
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
        if (!pla_take_lines(reader, text, size))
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
