#include "command/filter.h"

#include <math.h>

#include "base/parallel.h"
#include "rows/writer.h"

enum { VALUES_PER_JOB = 1 << 13, FILTER_CHUNK = 1 << 19 };

static bool unlabelled;

const struct pla_option pla_filter_options[] = {
    {'u', "unlabeled", NULL, PLA_FLAG, &unlabelled, "the rows have no labels"},
    {0},
};

struct pla_request pla_filter_request(struct pla_operands files)
{
    pla_conflict("unlabeled", "label");
    struct pla_request request = pla_request_for(files);
    request.labelling = unlabelled ? PLA_UNLABELLED : PLA_LABEL_TEXT;
    request.chunk = FILTER_CHUNK;
    return request;
}

/*
 * -l on rows that lack labels moves a feature to the end, where plapredict would take it for the
 * last one. Names show that up; without them a label that looks like a feature gets a comment.
 */
void pla_put_heading(const struct pla_reader *reader, const struct pla_names *names,
                     struct pla_span label)
{
    double value;
    pla_put_row_names(&pla_stdout->text, names, reader->label_name);
    if (!names->count && reader->label_is_told && pla_cell_number(label, &value) &&
        value != floor(value))
        pla_put_string(&pla_stdout->text, "# label: last\n");
}

/* Aligned so that workers do not share a cache line. */
static struct worker {
    _Alignas(128) struct pla_text text;
    struct pla_workspace space;
    const char *failure;
    uint64_t failed_row;
} workers[PLA_MOST_THREADS];

struct batch {
    uint64_t count, per_job;
    pla_mapping *mapping;
    const struct pla_reader *reader;
};

static void print_rows(void *context, size_t job, size_t which)
{
    const struct batch *const batch = context;
    struct worker *const worker = &workers[which];
    const uint64_t first = job * batch->per_job,
                   count = PLA_MIN(batch->per_job, batch->count - first);
    worker->text.size = 0;
    for (uint64_t i = first; i < first + count && !worker->failure; i++) {
        const struct pla_mapped mapped = batch->mapping(i, &worker->space);
        worker->failed_row = i;
        if (mapped.failure)
            worker->failure = mapped.failure;
        else if (!pla_put_row(&worker->text, mapped.row, mapped.label))
            worker->failure = "overflow: a result is too large for a double";
    }
}

static void deliver_rows(void *context, size_t job, size_t which)
{
    (void)job;
    const struct batch *const batch = context;
    const struct worker *const worker = &workers[which];
    pla_write(pla_stdout, pla_text_span(&worker->text));
    if (worker->failure && batch->reader)
        pla_die_at_row(batch->reader, worker->failed_row, worker->failure);
    if (worker->failure)
        pla_die("%s", worker->failure);
}

void pla_write_mapped(uint64_t count, size_t width, pla_mapping *mapping,
                      const struct pla_reader *reader)
{
    struct batch batch = {count, VALUES_PER_JOB / (width + 1) + 1, mapping, reader};
    if (count)
        pla_parallel((count - 1) / batch.per_job + 1, print_rows, deliver_rows, &batch);
}
