/* Writes a model: the comments that it needs, and then a line for each weight vector. */
#include <inttypes.h>
#include <math.h>

#include "cells.h"
#include "comments.h"
#include "messages.h"
#include "model.h"
#include "number.h"
#include "output.h"

void pla_put_model_comments(struct pla_text *text, const struct pla_schema *schema)
{
    const struct pla_names *const labels = &schema->labels;
    /* A release that knew only format 1 would take a score of 0 for negative. */
    if (schema->last_wins)
        pla_put_string(text, "# format: 2\n# zero: positive\n");
    else if (schema->states_zero)
        pla_put_string(text, "# zero: negative\n");
    if (labels->count != 2 || strcmp(labels->items[0], "-1") != 0 ||
        strcmp(labels->items[1], "1") != 0) {
        pla_put_string(text, "# labels:");
        pla_put_names(text, labels);
        pla_put_char(text, '\n');
    }
    if (!schema->biased) {
        pla_put_string(text, "# bias: none\n");
    } else if (schema->bias != 1) {
        pla_put_string(text, "# bias: ");
        pla_put_number(text, schema->bias);
        pla_put_char(text, '\n');
    }
    pla_put_columns(text, &schema->names, nullptr, nullptr, false);
    if (schema->history)
        pla_put_format(text, "# filters: %s\n", *schema->history ? schema->history : "none");
    if (schema->log_odds)
        pla_put_string(text, "# scores: log-odds\n");
}

enum { BATCH = 16 };

/* The text of one vector. Its weights are printed a batch at a time, which is twice as fast. */
struct line {
    struct pla_text text;
    double weights[BATCH];
    uint32_t indexes[BATCH];
    size_t waiting;
};

static void print_waiting(struct line *line, bool sparse)
{
    char *const out =
        pla_text_room(&line->text, line->waiting * (PLA_PAIR_LONGEST + 1) + PLA_NUMBER_ROOM);
    const char *const end =
        pla_print_numbers(out, line->weights, sparse ? line->indexes : nullptr, line->waiting);
    line->text.size += (size_t)(end - out);
    line->waiting = 0;
}

/* Adds a column's weights to the lines of their vectors. Returns false if one is not finite. */
static bool put_column(struct line *lines, const struct pla_schema *schema,
                       const struct pla_weights *weights, size_t column, bool is_last)
{
    const uint32_t index = pla_index_at(schema, column);
    const struct pla_weight_column stored = pla_weights_in(weights, column);
    /* A sparse line keeps its last weight even if 0, so it is never empty and shows the width. */
    const bool keeps_zeros = !schema->sparse || index == 0 || is_last;
    for (size_t k = 0; k < (keeps_zeros ? weights->vectors : stored.size); k++) {
        const size_t v = keeps_zeros ? k : pla_listed(stored.vectors, k);
        const double weight = pla_weight_of(weights, v, column) + 0; /* -0 is 0 */
        if (!isfinite(weight))
            return false;
        if (weight == 0 && !keeps_zeros)
            continue;
        struct line *const line = &lines[v];
        line->weights[line->waiting] = weight;
        line->indexes[line->waiting] = index;
        if (++line->waiting == BATCH)
            print_waiting(line, schema->sparse);
    }
    return true;
}

bool pla_put_weights(struct pla_text *text, const struct pla_schema *schema, const uint32_t *order,
                     const struct pla_weights *weights, const struct pla_step *step)
{
    const size_t before = text->size;
    /* The first line is built in place, and the others are added to it. */
    struct line *const lines = pla_allocate(weights->vectors, sizeof *lines);
    lines[0].text = *text;
    bool finite = true;
    for (size_t k = 0; k < schema->width && finite; k++)
        finite = put_column(lines, schema, weights, schema->sparse ? order[k] : k,
                            k + 1 == schema->width);
    for (size_t v = 0; v < weights->vectors; v++) {
        print_waiting(&lines[v], schema->sparse);
        if (v) {
            pla_put(text, pla_text_span(&lines[v].text));
            free(lines[v].text.bytes);
        } else {
            *text = lines[0].text;
        }
        if (!schema->width)
            pla_put_string(text, "1:0 ");
        if (step)
            pla_put_format(text, "# epoch %" PRIu64 " row %" PRIu64 " ", step->epoch, step->row);
        if (finite)
            text->bytes[text->size - 1] = '\n';
    }
    free(lines);
    text->size = finite ? text->size : before;
    return finite;
}

void pla_write_model(const struct pla_schema *schema, const struct pla_weights *weights)
{
    uint32_t *order = pla_indexes_in_order(&schema->indexes);
    pla_put_model_comments(&pla_stdout.text, schema);
    if (!pla_put_weights(&pla_stdout.text, schema, order, weights, nullptr))
        pla_die("overflow: a weight is too large for a double");
    free(order);
}
