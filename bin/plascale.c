/* plascale: rescale the columns, or each row. */
#include <math.h>

#include "data/dataset.h"
#include "data/match.h"
#include "data/vectors.h"
#include "files.h"
#include "filter/filter.h"
#include "lines.h"
#include "reader.h"
#include "scale/scaling.h"

static struct pla_output saved = {.kind = "a scaling", .signatures = "# scaling:"};
static const char *restore_path;
static enum pla_method method;
static bool unit;

static const struct pla_option options[] = {
    {0, "save", "FILE", PLA_OUTPUT_FILE, &saved,
     "fit a scaling to these rows, store it and apply it"},
    {0, "method", PLA_METHOD_NAMES, PLA_CHOICE, &method, "what --save fits (standard)"},
    {0, "restore", "FILE", PLA_STRING, &restore_path, "apply a stored scaling"},
    {0, "unit", nullptr, PLA_FLAG, &unit, "bring each row to length 1"},
    {},
};

static const struct pla_tool tool = {
    .name = "plascale",
    .operands = "[file ...]",
    .purpose = "Rescale the rows. One of --save, --restore and --unit is needed.",
    .example = "plascale --save s train | plaaug | platrain > w",
    .writes = PLA_WRITES_ROWS,
    .options = {options, pla_filter_options, pla_row_options},
};

static struct pla_scaling scaling;

static void add_to_moments(struct pla_reader *reader, struct pla_block *block)
{
    pla_number_columns(block, &reader->schema.indexes, true);
    reader->schema.width = block->matrix.width;
    static struct pla_row_weights weights;
    pla_take_weights(&weights, 0, reader, block);
    pla_moments_add(reader->context, &block->matrix, weights.values);
}

static void fit(struct pla_reader *reader)
{
    static struct pla_moments moments;
    reader->begin = pla_begin_filter;
    reader->deliver = add_to_moments;
    reader->context = &moments;
    pla_read(reader);
    if (!reader->total)
        pla_die_of_no_rows(reader);
    if (!(moments.rows > 0))
        pla_die("every row has the weight 0, so there is nothing to fit a scaling to");
    pla_moments_finish(&moments);
    pla_fit_scaling(&scaling, method, reader, moments.columns);
    pla_put_scaling(&pla_create(&saved)->text, &scaling, method);
}

static void begin(struct pla_reader *reader)
{
    pla_begin_filter(reader);
    if (!unit)
        pla_begin_scaling(&scaling, reader);
}

static void put_names(struct pla_reader *reader)
{
    struct pla_text step = {};
    if (unit) {
        pla_put_format(&step, "plascale --unit (of %zu features)", reader->schema.names.count);
    } else {
        pla_check_scaling_names(&scaling, reader);
        pla_put_format(&step, "plascale --restore (scaling %08x)", pla_scaling_digest(&scaling));
    }
    pla_put_heading(reader, &reader->schema.names, pla_text_string(&step));
    free(step.bytes);
}

static void rescale(struct pla_reader *reader, struct pla_block *block)
{
    for (size_t i = 0; i < block->matrix.count; i++) {
        const struct pla_row row = pla_row_at(&block->matrix, i);
        double *const values = pla_workspace_for(block->worker, row.size)->values;
        if (!unit)
            pla_apply_scaling(&scaling, row, values);
        if (unit &&
            isinf(pla_normalise(memcpy(values, row.values, row.size * sizeof *values), row.size)))
            pla_refuse(block, &block->rows[i],
                       "overflow: the row's length is too large for a double");
        else
            pla_put_mapped(reader, block, i, (struct pla_row){values, row.columns, row.size});
    }
}

int main(int argc, char **argv)
{
    static struct pla_reader reader, first_pass;
    reader = pla_filter_reader(pla_parse_options(&tool, argc, argv));
    pla_conflict("unlabeled", "label");
    if (!!saved.name + !!restore_path + unit != 1)
        pla_usage_error("give exactly one of --save FILE, --restore FILE and --unit");
    pla_requires("method", "save");
    if (saved.name && strcmp(saved.name, "-") == 0)
        pla_usage_error("--save needs a file, since the rows go to standard output");
    if (restore_path)
        pla_restore_scaling(&scaling, restore_path);
    if (saved.name) {
        reader.open = pla_open_rereadable;
        first_pass = reader;
        fit(&first_pass);
        pla_finish(&saved);
    }
    reader.begin = begin;
    reader.named = put_names;
    reader.work = rescale;
    pla_read(&reader);
    pla_exit(0);
}
