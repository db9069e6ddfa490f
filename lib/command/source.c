#include "command/source.h"

#include <inttypes.h>

static const char *label_column;
static struct pla_names excluded_lists;
static unsigned header_answer;

const struct pla_option pla_row_options[] = {
    {'l', "label", "COL", PLA_STRING, &label_column,
     "the label's column, by number or name (the last)"},
    {'x', "exclude", "COLS", PLA_STRINGS, &excluded_lists,
     "leave out these columns, as in 1,4-6,id"},
    {0, "header", "yes|no", PLA_CHOICE, &header_answer,
     "whether a line names the columns (detected)"},
    {0},
};

static void check_columns(const struct pla_names *items, const char *option, bool single)
{
    for (size_t i = 0; i < items->count; i++) {
        struct pla_range range;
        const bool numeric = pla_parse_range(items->items[i], &range);
        if (!*items->items[i] || (numeric && (range.first == 0 || range.last < range.first ||
                                              (single && range.last != range.first))))
            pla_misuse("--%s takes %s, not \"%s\"", option,
                       single ? "a column's name or its number from 1"
                              : "names, numbers from 1 and rising ranges",
                       PLA_SHOW_STRING(items->items[i]));
    }
}

struct pla_request pla_request_for(struct pla_operands files)
{
    static struct pla_selection selection;
    if (label_column)
        pla_names_add(&selection.label, pla_span_of(label_column));
    for (size_t i = 0; i < excluded_lists.count; i++)
        pla_names_parse(&selection.excluded, pla_span_of(excluded_lists.items[i]), ',');
    check_columns(&selection.label, "label", true);
    check_columns(&selection.excluded, "exclude", false);
    for (size_t i = 0; i < PLA_MAX(files.count, 1); i++)
        pla_protect_input(files.count ? files.items[i] : "-");
    return (struct pla_request){
        .files = files.items,
        .file_count = files.count,
        .selection = selection,
        .header = !pla_given("header") ? PLA_HEADER_AUTO
                  : header_answer == 0 ? PLA_HEADER_YES
                                       : PLA_HEADER_NO,
    };
}

const struct pla_labels *pla_labels_option(struct pla_labels *labels, const char *list)
{
    struct pla_fault fault;
    if (list && !pla_labels_parse(labels, pla_span_of(list), ',', &fault))
        pla_misuse("--labels: %s", fault.message);
    return list ? labels : NULL;
}

bool pla_next_block(struct pla_reader *reader)
{
    const enum pla_got got = pla_read(reader);
    if (got == PLA_GOT_FAULT) {
        pla_flush(pla_stdout);
        pla_die("%s", reader->fault.message);
    }
    /* Rows that are being typed come one at a time, and must not be written over. */
    if (reader->block.count > 1)
        pla_progress("%" PRIu64 " rows read", reader->total);
    return got == PLA_GOT_ROWS;
}

void pla_die_of_no_rows(const struct pla_reader *reader)
{
    pla_die("%s: there are no rows; the input is empty", PLA_SHOW_STRING(reader->file));
}

void pla_die_at_row(const struct pla_reader *reader, size_t row, const char *cause)
{
    pla_die("%s:%" PRIu64 ": %s", PLA_SHOW_STRING(reader->file), reader->notes[row].line, cause);
}

void pla_load_rows(struct pla_reader *reader, struct pla_request request,
                   void (*each_block)(const struct pla_reader *reader))
{
    request.keep = true;
    pla_reader_open(reader, &request);
    while (pla_next_block(reader))
        if (each_block)
            each_block(reader);
    if (!reader->total && !request.model)
        pla_die_of_no_rows(reader);
    if (!pla_settle_labels(reader))
        pla_die("%s", reader->fault.message);
}

void pla_load_models(struct pla_models *models, const char *path)
{
    struct pla_fault fault;
    pla_protect_input(path);
    if (!pla_models_read(models, path, &fault))
        pla_die("%s", fault.message);
}

void pla_require_one_model(const struct pla_models *models, const char *path)
{
    if (models->count > 1)
        pla_die("%s: the file holds %zu models where one is needed; plamix gives their mean",
                PLA_SHOW_STRING(path), models->count);
}

void pla_open_scoring(struct pla_scoring *scoring, struct pla_operands operands,
                      enum pla_labelling labelling)
{
    if (!operands.count)
        pla_misuse("name the model's file, or - for standard input");
    struct pla_request request =
        pla_request_for((struct pla_operands){operands.items + 1, operands.count - 1});
    pla_load_models(&scoring->models, operands.items[0]);
    request.model = &scoring->models.form;
    request.labelling = labelling;
    pla_reader_open(&scoring->reader, &request);
}

bool pla_next_to_score(struct pla_scoring *scoring)
{
    if (!pla_next_block(&scoring->reader))
        return false;
    if (!scoring->scorer.scores)
        pla_scorer_open(
            &scoring->scorer,
            pla_models_bank(&scoring->models, NULL, scoring->models.count, &scoring->reader.form),
            scoring->models.form.labels.names.count);
    return true;
}

void pla_die_of_score(const struct pla_scoring *scoring)
{
    pla_die_at_row(&scoring->reader, scoring->scorer.bad_row,
                   "overflow: the score is too large for a double; rescale the rows with plascale");
}

const double *pla_scores_at(struct pla_scoring *scoring, size_t row)
{
    const double *const scores = pla_next_scores(&scoring->scorer, &scoring->reader.block, row);
    if (!scores)
        pla_die_of_score(scoring);
    return scores;
}
