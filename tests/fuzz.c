/* A libFuzzer target for the row and model readers. The first two bytes choose how to read. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/random.h"
#include "kernel/kernel.h"
#include "rows/model.h"
#include "rows/reading.h"
#include "rows/writer.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition) ((condition) ? (void)0 : abort())

/* The path of a file that holds these bytes until the next call. */
static const char *file_of(struct pla_span text)
{
    static int fd = -1;
    static char path[32];
    if (fd < 0) {
        fd = memfd_create("fuzz", 0);
        snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    }
    REQUIRE(!ftruncate(fd, 0) && pwrite(fd, text.bytes, text.size, 0) == (ssize_t)text.size);
    return path;
}

static uint64_t digest_block(uint64_t digest, const struct pla_reader *reader)
{
    struct pla_text text = {0};
    for (size_t i = 0; i < reader->block.count; i++) {
        const struct pla_note *const note = &reader->notes[i];
        if (reader->request.spelled)
            pla_put_spelled_row(&text, pla_span_of("1"), note->features, note->label, false);
        else
            REQUIRE(pla_put_row(&text, pla_row_at(&reader->block, i), note->label));
        if (reader->request.labelling == PLA_CLASSES)
            pla_put_string(&text, reader->form.labels.names.items[reader->block.classes[i]]);
    }
    for (size_t i = 0; i < text.size; i++)
        digest = pla_scramble(digest + (uint8_t)text.bytes[i]);
    free(text.bytes);
    return digest;
}

static struct pla_skimmed skim_nothing(struct pla_span line, char separator, bool fractions)
{
    (void)line;
    (void)separator;
    (void)fractions;
    return (struct pla_skimmed){0};
}

/* One empty cell a line, which sends every line on to be split carefully. */
static size_t cut_nothing(struct pla_span text, struct pla_gaps by, uint32_t *starts,
                          uint32_t *ends, struct pla_line_end *lines)
{
    (void)by;
    uint32_t count = 0;
    for (uint32_t at = 0; at < text.size; at++) {
        if (text.bytes[at] == '\n') {
            starts[count] = ends[count] = at;
            lines[count] = (struct pla_line_end){at, count + 1};
            count++;
        }
    }
    pla_pad_cells(starts, ends, count, (uint32_t)text.size);
    return count;
}

static struct pla_fault last_fault;

/* Returns a digest of the rows, or 0 if they are refused. */
static uint64_t read_rows(struct pla_request request, const char *cpu, size_t chunk, bool quick)
{
    struct pla_reader reader;
    uint64_t digest = 1;
    enum pla_got got;
    (void)pla_choose_cpu(cpu);
    request.chunk = chunk;
    pla_reader_open(&reader, &request);
    struct pla_text_kernels kernels = *reader.state->kernels;
    if (!quick) {
        kernels.cut = cut_nothing;
        reader.state->kernels = &kernels;
        reader.state->skim = skim_nothing;
    }
    while ((got = pla_read(&reader)) == PLA_GOT_ROWS)
        digest = digest_block(digest, &reader);
    REQUIRE(got == PLA_GOT_END || *reader.fault.message);
    if (got == PLA_GOT_END && request.keep && request.labelling == PLA_CLASSES)
        (void)pla_settle_labels(&reader);
    for (size_t i = 0; got == PLA_GOT_END && !request.spelled && i < reader.kept.count; i++)
        REQUIRE(!isnan(pla_squared_length(pla_row_at(&reader.kept, i))) &&
                (request.labelling != PLA_CLASSES || reader.kept.classes[i] < PLA_MOST_CLASSES));
    last_fault = reader.fault;
    pla_reader_close(&reader);
    return got == PLA_GOT_END ? digest : 0;
}

static void try_rows(struct pla_span text, struct pla_request request, unsigned choices)
{
    const char *const path = file_of(text);
    request.files = &path;
    request.file_count = 1;
    request.header = (enum pla_header_choice)(choices % 4 % 3);
    request.keep = choices & 4;
    request.multiclass = choices & 8;
    if (choices & 16)
        pla_names_add(&request.selection.label, pla_span_of("1"));
    if (choices & 32)
        pla_names_add(&request.selection.excluded, pla_span_of(choices & 64 ? "a" : "2-3"));
    /* Neither the CPU path, nor the way that the bytes arrive, nor a shortcut may matter. */
    const char *const cpu = choices & 128 ? "avx512" : "avx2";
    const uint64_t whole = read_rows(request, cpu, 4096, true);
    REQUIRE(whole == read_rows(request, "portable", 1 + text.size % 23, true));
    /* But only the careful reading looks for the marks of binary files in lines that are rows. */
    REQUIRE(whole == read_rows(request, cpu, 4096, false) ||
            strstr(last_fault.message, "this is "));
    pla_names_free(&request.selection.label);
    pla_names_free(&request.selection.excluded);
}

/* A model, and after a form feed the rows for it. */
static void try_model(struct pla_span text, unsigned mode, unsigned choices)
{
    const char *const feed = memchr(text.bytes, '\f', text.size);
    const size_t size = feed ? (size_t)(feed - text.bytes) : text.size;
    struct pla_models models = {.scaling = mode % 8 == 7, .self_stating = mode & 8};
    struct pla_fault fault;
    if (pla_models_read(&models, file_of((struct pla_span){text.bytes, size}), &fault)) {
        free(pla_models_bank(&models, NULL, 1, &models.form).weights);
        if (feed && !models.scaling)
            try_rows(pla_after(text, size + 1),
                     (struct pla_request){.model = &models.form,
                                          .labelling = mode & 1 ? PLA_MAYBE_CLASSES : PLA_CLASSES,
                                          .learning = mode & 2,
                                          .add_bias = mode % 4 == 2 && mode & 4},
                     choices);
    }
    pla_models_free(&models);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct pla_request requests[] = {
        {.labelling = PLA_CLASSES},
        {.labelling = PLA_UNLABELLED},
        {.labelling = PLA_LABEL_TEXT, .raw_indexes = true},
        {.labelling = PLA_LABEL_TEXT, .spelled = true, .featureless = true},
        {.labelling = PLA_LABEL_TEXT, .spelled = true, .featureless = true, .zero_based = true},
    };
    if (size < 2)
        return 0;
    const struct pla_span text = {(const char *)data + 2, size - 2};
    if (data[0] < 128)
        try_rows(text, requests[data[0] % PLA_COUNT(requests)], data[1]);
    else
        try_model(text, data[0], data[1]);
    return 0;
}
