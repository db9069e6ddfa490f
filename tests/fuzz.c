/*
 * A libFuzzer target for the row and model readers. The first two bytes choose how to read.
 *
 * A tool exits on bad input. So this file stands in for output.c and allocate.c: a failure jumps
 * back here, and whatever was allocated is then freed.
 */
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "data/dataset.h"
#include "files.h"
#include "filter/filter.h"
#include "model.h"
#include "reader.h"

/* libFuzzer calls the first, and the linker sends every call of free to the last. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*,misc-use-internal-linkage) */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
void __real_free(void *items);
void __wrap_free(void *items);
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*,misc-use-internal-linkage) */

#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0 : (fprintf(stderr, "%s\n%s\n", #condition, message), abort()))

static void *live[1 << 16];
static size_t live_count;
static thread_local bool started; /* libFuzzer has threads of its own */
static jmp_buf failed;
static char message[2 * PLA_MESSAGE_ROOM];
struct pla_output pla_stdout;

static void *track(void *items)
{
    REQUIRE(items && live_count < PLA_COUNT(live));
    return live[live_count++] = items;
}

static void forget(const void *items)
{
    for (size_t i = live_count; items && i-- > 0;) {
        if (live[i] == items) {
            live[i] = live[--live_count];
            return;
        }
    }
}

void __wrap_free(void *items)
{
    if (started)
        forget(items);
    __real_free(items);
}

void *pla_allocate(size_t count, size_t size)
{
    return track(calloc(count ? count : 1, size));
}

void *pla_allocate_aligned(size_t count, size_t size)
{
    return pla_allocate(count, size);
}

void *pla_duplicate(const void *items, size_t count, size_t size)
{
    return count ? memcpy(pla_allocate(count, size), items, count * size) : pla_allocate(0, size);
}

/* No room is spare, so that the sanitizer sees any overrun. */
void *pla_grow(void *items, size_t *room, size_t need, size_t size)
{
    forget(items);
    return track(realloc(items, (*room = need) * size));
}

void pla_quit(int status, const char *format, ...)
{
    PLA_FORMAT_INTO(message, format);
    longjmp(failed, status);
}

void pla_die_at(const char *file, uint64_t line, const char *format, ...)
{
    char cause[PLA_MESSAGE_ROOM];
    PLA_FORMAT_INTO(cause, format);
    pla_die("%d:%llu: %s", file != nullptr, (unsigned long long)line, cause);
}

void pla_pass_on_failure(const char *line)
{
    pla_die("%s", line);
}

void pla_write(struct pla_output *output, struct pla_span bytes)
{
    pla_put(&output->text, bytes);
}

bool pla_write_fd(int fd, struct pla_span bytes)
{
    return write(fd, bytes.bytes, bytes.size) == (ssize_t)bytes.size;
}

void pla_progress(const char *, ...)
{
}

void pla_grow_pipe(int)
{
}

void pla_declare_input(const char *)
{
}

static void set_stdin(struct pla_span text)
{
    REQUIRE(!ftruncate(STDIN_FILENO, 0) &&
            pwrite(STDIN_FILENO, text.bytes, text.size, 0) == (ssize_t)text.size &&
            !lseek(STDIN_FILENO, 0, SEEK_SET));
}

static size_t chunk;

static void open_in_chunks(struct pla_input *input, const char *path, size_t)
{
    pla_input_open(input, path);
    input->chunk = chunk;
}

static void put_names(struct pla_reader *reader)
{
    pla_put_heading(reader, &reader->schema.names, "");
}

static void put_rows(struct pla_reader *reader, struct pla_block *block)
{
    for (size_t i = 0; i < block->matrix.count; i++)
        pla_put_mapped(reader, block, i, pla_row_at(&block->matrix, i));
}

static void put_cells(struct pla_reader *reader, struct pla_block *block)
{
    for (size_t i = 0; i < block->matrix.count; i++) {
        for (size_t k = 0; k < reader->columns.count; k++) {
            pla_put_unquoted(&block->output, pla_cell(&block->cells, block->rows[i].first + k));
            pla_put_char(&block->output, '\0');
        }
    }
}

/*
 * Reads the text as a filter would, and returns true if it gave rows. What it writes, and any
 * message, go to pla_stdout.
 */
static bool filter(struct pla_span text, unsigned mode, unsigned choices, size_t bytes_at_once)
{
    static struct pla_reader reader;
    reader = (struct pla_reader){
        .selection = {.label = choices & 16 ? "1" : nullptr,
                      .id = choices & 8 ? "2" : nullptr,
                      .header = (enum pla_header_choice)PLA_MIN(3 - choices % 4, PLA_HEADER_DETECT),
                      .zero_based = mode & 4},
        .needs_labels = mode & 2,
        .block_size = chunk = bytes_at_once,
        .open = open_in_chunks,
        .named = put_names,
        .convert = mode & 1 ? put_cells : nullptr,
        .work = mode & 1 ? nullptr : put_rows};
    if (choices & 32)
        pla_names_add(&reader.selection.excluded, pla_span_of(choices & 64 ? "a" : "2-3"));
    pla_stdout.text = (struct pla_text){};
    set_stdin(text);
    if (setjmp(failed)) {
        pla_put_string(&pla_stdout.text, message);
        return false;
    }
    pla_read(&reader);
    return reader.total > 0;
}

static void try_rows(struct pla_span text, unsigned mode, unsigned choices)
{
    const enum pla_cpu best = pla_cpu;
    const bool read = filter(text, mode, choices, 4096);
    const struct pla_span rows = pla_text_span(&pla_stdout.text);
    /* Neither the CPU path, nor the way that the bytes arrive, may change a byte. */
    pla_cpu = choices & 128 ? PLA_PORTABLE : PLA_MIN(best, PLA_AVX2);
    filter(text, mode, choices, 1 + text.size % 23);
    pla_cpu = best;
    REQUIRE(pla_same(rows, pla_text_span(&pla_stdout.text)));
    /*
     * The next tool accepts the rows, and reads them as they were meant, unless their first label
     * spells the signature of a binary file.
     */
    if (read && !(mode & 1))
        REQUIRE(filter(rows, 0, 0, 4096) ? pla_same(rows, pla_text_span(&pla_stdout.text))
                                         : strstr(message, ":1: this is ") != nullptr);
}

/* A model, and after a form feed the rows for it. */
static void try_model(struct pla_span text, unsigned mode)
{
    static struct pla_models models;
    static struct pla_dataset data;
    const char *const feed = memchr(text.bytes, '\f', text.size);
    const size_t size = feed ? (size_t)(feed - text.bytes) : text.size;
    models = (struct pla_models){.scaling = mode % 8 == 7, .self_stating = mode & 8};
    data =
        (struct pla_dataset){.reader.selection.header = PLA_HEADER_DETECT, .model = &models.schema};
    pla_stdout.text = (struct pla_text){};
    set_stdin((struct pla_span){text.bytes, size});
    if (setjmp(failed))
        return;
    pla_read_models(&models, "-");
    struct pla_weights weights = pla_models_weights(&models, nullptr, 1, &models.schema);
    pla_weights_free(&weights);
    if (!feed)
        return;
    set_stdin(pla_after(text, size + 1));
    if (mode & 1)
        pla_give_labels(&data, &models.schema.labels, "the model's");
    pla_load(&data);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!started)
        REQUIRE(dup2(memfd_create("fuzz", 0), STDIN_FILENO) == STDIN_FILENO);
    started = true;
    if (size < 2)
        return 0;
    const struct pla_span text = {(const char *)data + 2, size - 2};
    struct pla_workspace *const workspace = pla_workspace_for(0, 0);
    if (data[0] < 128)
        try_rows(text, data[0], data[1]);
    else
        try_model(text, data[0]);
    *workspace = (struct pla_workspace){};
    while (live_count)
        __real_free(live[--live_count]);
    return 0;
}
