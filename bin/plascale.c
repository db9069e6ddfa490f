/* plascale: rescale the columns, or each row. */
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "command/filter.h"
#include "learn/scaling.h"
#include "learn/vectors.h"
#include "rows/writer.h"

static const char *save_path, *restore_path;
static enum pla_method method;
static bool unit;

static const struct pla_option options[] = {
    {0, "save", "FILE", PLA_OUTPUT_FILE, &save_path,
     "fit a scaling to these rows, store it and apply it"},
    {0, "method", PLA_METHOD_NAMES, PLA_CHOICE, &method, "what --save fits (standard)"},
    {0, "restore", "FILE", PLA_STRING, &restore_path, "apply a stored scaling"},
    {0, "unit", NULL, PLA_FLAG, &unit, "bring each row to length 1"},
    {0},
};

static const struct pla_tool tool = {
    .name = "plascale",
    .operands = "[file ...]",
    .purpose = "Rescale the rows. One of --save, --restore and --unit is needed.",
    .example = "plascale --save s train | plaaug | platrain > w",
    .writes_rows = true,
    .options = {options, pla_filter_options, pla_row_options},
};

static struct pla_reader reader;
static struct pla_scaling scaling;

/* The labels of rows that had to be kept, because they came from a pipe. */
static struct pla_text labels;
static size_t *label_ends, label_ends_room;

static struct pla_span label_of(uint64_t i)
{
    if (!reader.request.keep)
        return reader.notes[i].label;
    const size_t start = i ? label_ends[i - 1] : 0;
    return (struct pla_span){pla_text_span(&labels).bytes + start, label_ends[i] - start};
}

static struct pla_mapped map_row(uint64_t i, struct pla_workspace *space)
{
    struct pla_row row = pla_row_at(&reader.kept, i);
    PLA_RESERVE(space->values, space->values_room, row.size + 1);
    if (row.columns && reader.request.keep) {
        PLA_RESERVE(space->indexes, space->indexes_room, row.size + 1);
        for (size_t k = 0; k < row.size; k++)
            space->indexes[k] = pla_index_at(&reader.form, row.columns[k]);
        row.columns = space->indexes;
    }
    if (!unit)
        pla_scale_row(&scaling, row, space->values);
    else if (isinf(pla_normalise(memcpy(space->values, row.values, row.size * sizeof(double)),
                                 row.size)))
        return (struct pla_mapped){.failure =
                                       "overflow: the row's length is too large for a double"};
    row.values = space->values;
    return (struct pla_mapped){row, label_of(i), NULL};
}

static void write_rows(bool first)
{
    const struct pla_matrix *const rows = &reader.kept;
    struct pla_fault fault;
    if (first && !unit && !pla_scaling_fits(&scaling, &reader.form, &fault))
        pla_die_at_row(&reader, 0, fault.message);
    if (first)
        pla_put_heading(&reader, &reader.form.names, label_of(0));
    pla_write_mapped(rows->count, pla_matrix_size(rows) / rows->count, map_row,
                     reader.request.keep ? NULL : &reader);
}

static bool can_read_twice(const struct pla_request *request)
{
    struct stat file;
    bool regular = true;
    for (size_t i = 0; i < PLA_MAX(request->file_count, 1); i++) {
        const char *const path = request->file_count ? request->files[i] : "-";
        regular &= !(strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &file) : stat(path, &file)) &&
                   S_ISREG(file.st_mode);
    }
    return regular;
}

static void fit(const struct pla_request *request)
{
    struct pla_moments moments = {0};
    struct pla_fault fault;
    pla_reader_open(&reader, request);
    while (pla_next_block(&reader)) {
        pla_moments_add(&moments, &reader.block);
        for (size_t i = 0; request->keep && i < reader.block.count; i++) {
            PLA_RESERVE(label_ends, label_ends_room, reader.total);
            pla_put(&labels, reader.notes[i].label.size ? reader.notes[i].label : pla_span_of(""));
            label_ends[reader.total - reader.block.count + i] = labels.size;
        }
    }
    if (!reader.total)
        pla_die_of_no_rows(&reader);
    pla_moments_finish(&moments);
    if (!pla_fit_scaling(&scaling, method, &reader.form, moments.columns, &fault))
        pla_die("%s: %s", PLA_SHOW_STRING(reader.file), fault.message);
    free(moments.columns);
    struct pla_output *const saved = pla_create(save_path);
    pla_put_scaling(&saved->text, &scaling, method);
    pla_flush(saved);
}

int main(int argc, char **argv)
{
    struct pla_request request = pla_filter_request(pla_parse_options(&tool, argc, argv));
    if (!!save_path + !!restore_path + unit != 1)
        pla_misuse("give exactly one of --save FILE, --restore FILE and --unit");
    pla_requires("method", "save");
    if (save_path && strcmp(save_path, "-") == 0)
        pla_misuse("--save needs a file, since the rows go to standard output");
    if (restore_path) {
        static struct pla_models stored = {.scaling = true};
        pla_load_models(&stored, restore_path);
        if (stored.count > 1 || !pla_restore_scaling(&scaling, &stored))
            pla_die("%s: a scaling has two lines, and no scale of 0",
                    PLA_SHOW_STRING(restore_path));
    }
    if (save_path) {
        const off_t start = lseek(STDIN_FILENO, 0, SEEK_CUR);
        request.keep = !can_read_twice(&request);
        fit(&request);
        if (request.keep) {
            write_rows(true);
            pla_exit(0);
        }
        if (start >= 0 && lseek(STDIN_FILENO, start, SEEK_SET) < 0)
            pla_die("stdin: cannot go back to read it again");
        pla_reader_close(&reader);
    }
    request.raw_indexes = true;
    pla_reader_open(&reader, &request);
    while (pla_next_block(&reader))
        write_rows(reader.total == reader.block.count);
    pla_exit(0);
}
