/* plaaug: put a bias column in front of each row. */
#include "command/filter.h"
#include "rows/writer.h"

static double bias = 1;
static bool zero_based;

static const struct pla_option options[] = {
    {'b', "bias", "X", PLA_NON_ZERO, &bias, "the value of the new column (1)"},
    {0, "zero-based", NULL, PLA_FLAG, &zero_based, "sparse indexes begin at 0: add one to each"},
    {0},
};

static const struct pla_tool tool = {
    .name = "plaaug",
    .operands = "[file ...]",
    .purpose = "Put a bias column in front of each row, and the label last.",
    .example = "plaaug data.csv | platrain > w",
    .writes_rows = true,
    .options = {options, pla_row_options},
};

static void put_names(const struct pla_reader *reader)
{
    struct pla_names names = {0};
    if (reader->label_name) {
        pla_names_add(&names, pla_span_of("bias"));
        pla_names_copy(&names, &reader->form.names);
    }
    pla_put_heading(reader, &names, reader->notes[0].label);
    pla_names_free(&names);
}

int main(int argc, char **argv)
{
    static struct pla_reader reader;
    static struct pla_text first;
    struct pla_request request = pla_request_for(pla_parse_options(&tool, argc, argv));
    request.labelling = PLA_LABEL_TEXT;
    request.spelled = request.featureless = true;
    request.zero_based = zero_based;
    request.zero_refusal = "if the indexes begin at 0, say --zero-based; if the rows have been "
                           "through plaaug, leave it out";
    pla_reader_open(&reader, &request);

    while (pla_next_block(&reader)) {
        if (!first.size) {
            put_names(&reader);
            pla_put_string(&first, reader.form.sparse ? "0:" : "");
            pla_put_number(&first, bias);
        }
        for (size_t i = 0; i < reader.block.count; i++)
            pla_put_spelled_row(&pla_stdout->text, pla_text_span(&first), reader.notes[i].features,
                                reader.notes[i].label, reader.form.sparse);
        pla_flush(pla_stdout);
    }
    pla_exit(0);
}
