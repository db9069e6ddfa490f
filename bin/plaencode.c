/* plaencode: turn a table of numbers, words and gaps into rows of numbers. */
#include "encode/survey.h"
#include "files.h"
#include "filter/filter.h"
#include "reader.h"

static struct pla_output saved = {.kind = "an encoding", .signatures = "# encoding:"};
static const char *restore_path;
static struct pla_names number_lists, category_lists, text_lists;
static bool allows_unseen;
static struct pla_survey_options survey;

static const struct pla_option options[] = {
    {0, "save", "FILE", PLA_OUTPUT_FILE, &saved,
     "fit an encoding to this table, store it and apply it"},
    {0, "restore", "FILE", PLA_STRING, &restore_path, "apply a stored encoding"},
    {0, "bins", "N", PLA_WHOLE, &survey.bins,
     "add 0/1 columns that cut each column of numbers into N parts"},
    {0, "number", "COLS", PLA_STRINGS, &number_lists,
     "columns of numbers, though they look like codes or ids"},
    {0, "category", "COLS", PLA_STRINGS, &category_lists,
     "columns of codes: a 0/1 column for each value"},
    {0, "text", "COLS", PLA_STRINGS, &text_lists, "columns of text: a 0/1 column for each word"},
    {0, "sparse", nullptr, PLA_FLAG, &survey.sparse, "write sparse rows (only if very wide)"},
    {0, "allow-unseen", nullptr, PLA_FLAG, &allows_unseen,
     "with --restore, go on though most of a column's values are new"},
    {'v', "verbose", nullptr, PLA_FLAG, &survey.verbose,
     "say what became of each column, on standard error"},
    {},
};

static const struct pla_tool tool = {
    .name = "plaencode",
    .operands = "[file ...]",
    .purpose = "Turn any table into rows of numbers. One of --save and --restore is needed.",
    .example = "plaencode --save e -l Survived train.csv | plaaug | plafit > w",
    .writes = PLA_WRITES_ROWS,
    .options = {options, pla_row_options},
};

static struct pla_encoding encoding = {.format = PLA_ENCODING_FORMAT};

/* The heading is written even for a table with no header, since it names the levels. */
static void put_heading(struct pla_reader *reader)
{
    struct pla_names names = {};
    struct pla_text step = {};
    for (size_t f = 0; f < encoding.count && !encoding.sparse; f++) {
        const struct pla_field *const field = &encoding.fields[f];
        if (field->kind == PLA_THE_LABEL && field->place != PLA_NONE)
            reader->label_name = pla_string_of(pla_span_of(*field->name ? field->name : "label"));
    }
    reader->dialect.unlabelled = reader->columns.label == PLA_NONE && !encoding.sparse;
    pla_name_features(&names, &encoding);
    pla_put_format(&step, "plaencode --restore (encoding %08x)", encoding.digest);
    pla_put_heading(reader, &names, pla_text_string(&step));
    pla_names_free(&names);
    free(step.bytes);
}

static void begin(struct pla_reader *reader)
{
    static bool has_labels;
    const bool is_first = !reader->schema.history;
    pla_place_fields(&encoding, reader);
    if (is_first)
        put_heading(reader);
    else if (has_labels != (reader->columns.label != PLA_NONE))
        PLA_DIE_HERE(reader, "files with labels and files without them cannot be mixed");
    has_labels = reader->columns.label != PLA_NONE;
}

static void fit(struct pla_reader *reader)
{
    if ((pla_given("bins") && survey.bins < 2) || survey.bins > PLA_MOST_QUANTILES)
        pla_usage_error("--bins takes a whole number from 2 to %d", PLA_MOST_QUANTILES);
    pla_list_columns(&survey.numbers, &number_lists, "number", &reader->selection);
    pla_list_columns(&survey.categories, &category_lists, "category", &reader->selection);
    pla_list_columns(&survey.texts, &text_lists, "text", &reader->selection);
    reader->open = pla_open_rereadable;
    encoding.is_training = true;
    pla_fit_encoding(&encoding, reader, &survey);
    pla_put_encoding(&pla_create(&saved)->text, &encoding);
    pla_finish(&saved);
}

int main(int argc, char **argv)
{
    static const char *const remembered[] = {"label",  "exclude", "weight", "category", "text",
                                             "number", "bins",    "sparse", "verbose"};
    static struct pla_reader reader;
    reader = pla_reader_for(pla_parse_options(&tool, argc, argv));
    if (!saved.name == !restore_path)
        pla_usage_error("give exactly one of --save FILE and --restore FILE");
    if (saved.name && strcmp(saved.name, "-") == 0)
        pla_usage_error("--save needs a file, since the rows go to standard output");
    for (size_t i = 0; restore_path && i < PLA_COUNT(remembered); i++)
        if (pla_given(remembered[i]))
            pla_usage_error("--%s goes with --save; --restore remembers what was chosen then",
                            remembered[i]);
    pla_requires("allow-unseen", "restore");
    reader.convert = pla_convert_fields;
    reader.claim = pla_claim_row;
    reader.context = &encoding;
    if (restore_path) {
        pla_restore_encoding(&encoding, restore_path);
        pla_expect_table(&reader, &encoding);
        pla_allow_missing_labels();
    } else {
        fit(&reader);
    }
    reader.begin = begin;
    reader.shortcut = pla_encode_plain_lines;
    reader.work = pla_encode_rows;
    pla_read(&reader);
    pla_report_unseen(&encoding, reader.total, allows_unseen);
    pla_exit(0);
}
