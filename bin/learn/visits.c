/* The table that a student fills in by hand: a line for each row that the plain loop visits. */
#include <inttypes.h>

#include "learn/learner.h"

static struct {
    struct pla_output *output;
    struct pla_schema schema;
    uint32_t *order; /* of the columns */
    double *row;
} table;

static size_t column_at(size_t k)
{
    return table.schema.sparse ? table.order[k] : k;
}

/* The features are x0, x1 ... and their weights w0, w1 ..., unless the columns have names. */
static void put_column_names(struct pla_text *text, char letter, const char *class)
{
    const struct pla_schema *const schema = &table.schema;
    for (size_t k = 0; k < schema->width; k++) {
        const uint32_t index = pla_index_at(schema, column_at(k));
        const size_t place = index - pla_first_index(schema), start = text->size + 1;
        if (place < schema->names.count)
            pla_put_format(text, "\t%s%s", letter == 'w' ? "w_" : "", schema->names.items[place]);
        else
            pla_put_format(text, "\t%c%" PRIu32, letter, index);
        pla_put_format(text, "%s%s", *class ? "_" : "", class);
        pla_hide_controls(text->bytes + start, text->size - start, "");
    }
}

static void put_label(struct pla_text *text, const char *prefix, size_t class)
{
    const size_t start = text->size + 1;
    pla_put_format(text, "\t%s%s", prefix, table.schema.labels.items[class]);
    pla_hide_controls(text->bytes + start, text->size - start, "");
}

static void put_header(struct pla_text *text, size_t vectors)
{
    pla_put_string(text, "epoch\trow");
    put_column_names(text, 'x', "");
    pla_put_string(text, vectors == 1 ? "\ty\tscore" : "\ty");
    for (size_t v = 0; vectors > 1 && v < vectors; v++)
        put_label(text, "score_", v);
    pla_put_string(text, vectors == 1 ? "\tupdate" : "\trival\tupdate");
    for (size_t v = 0; v < vectors; v++)
        put_column_names(text, 'w', vectors == 1 ? "" : table.schema.labels.items[v]);
    pla_put_char(text, '\n');
}

static void put_value(struct pla_trainer *trainer, double value)
{
    pla_put_char(&table.output->text, '\t');
    if (isfinite(value))
        pla_put_number(&table.output->text, value + 0); /* -0 is 0 */
    else
        trainer->state = PLA_OVERFLOWED;
}

/* The trainer still has the scores and the rival from before any update. */
static void put_visit(struct pla_trainer *trainer, bool is_update)
{
    struct pla_text *const text = &table.output->text;
    const struct pla_matrix *const rows = trainer->examples.rows;
    const size_t i = trainer->mistake.row, vectors = trainer->weights.vectors;
    pla_put_format(text, "%" PRIu64 "\t%zu", trainer->epoch, i + 1);
    memset(table.row, 0, rows->width * sizeof *table.row);
    pla_add_row(table.row, 1, pla_row_at(rows, i));
    for (size_t k = 0; k < rows->width; k++)
        put_value(trainer, table.row[column_at(k)]);
    if (vectors == 1)
        put_value(trainer, pla_sign_at(rows, i));
    else
        put_label(text, "", rows->classes[i]);
    for (size_t v = 0; v < vectors; v++)
        put_value(trainer, trainer->scores[v]);
    if (vectors > 1)
        put_label(text, "", trainer->mistake.margin.rival);
    put_value(trainer, is_update);
    for (size_t v = 0; v < vectors; v++)
        for (size_t k = 0; k < rows->width; k++)
            put_value(trainer, pla_weight_of(&trainer->weights, v, column_at(k)));
    pla_put_char(text, '\n');
    pla_flush_if_full(table.output);
}

static size_t find_mistake(struct pla_trainer *trainer, size_t from, size_t to)
{
    for (size_t place = from; place < to && !pla_has_failed(trainer); place++) {
        if (pla_find_mistake(trainer, place, place + 1) == place)
            return place;
        put_visit(trainer, false);
    }
    return to;
}

static void note_update(struct pla_trainer *trainer)
{
    put_visit(trainer, true);
    pla_trace_update(trainer);
}

void pla_list_visits(struct pla_trial *trial, struct pla_output *output)
{
    table.output = output;
    table.schema = pla_learned_schema(trial->learner);
    table.order = pla_indexes_in_order(&table.schema.indexes);
    table.row = pla_allocate(pla_padded(table.schema.width), sizeof *table.row);
    put_header(&output->text, trial->trainer.weights.vectors);
    trial->trainer.find_mistake = find_mistake;
    trial->trainer.on_update = note_update;
}
