#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "cells.h"
#include "comments.h"
#include "files.h"
#include "kinds.h"
#include "labels.h"
#include "messages.h"
#include "model.h"
#include "perceptron.h"
#include "rows.h"

enum { KNOWN_FORMAT = 2 };

struct parser {
    struct pla_models *models;
    struct pla_input input;
    struct pla_block block;   /* holds one line's cells */
    struct pla_schema stated; /* by the comments since the last model */
    bool has_comments, is_scaling;
    size_t vectors_read; /* of the current model */
};

#define REFUSE(parser, ...) pla_die_at((parser)->input.name, (parser)->input.line, __VA_ARGS__)

static void forget_comments(struct parser *parser)
{
    pla_names_free(&parser->stated.labels);
    pla_names_free(&parser->stated.names);
    free(parser->stated.history);
    parser->stated = (struct pla_schema){.biased = !parser->models->scaling, .bias = 1};
    parser->has_comments = parser->is_scaling = false;
}

static void read_comment(struct parser *parser, struct pla_span line)
{
    struct pla_schema *const stated = &parser->stated;
    struct pla_span value;
    double number;
    if (pla_comment_value(line, "format", &value) &&
        (!pla_parse_number(value, '.', &number) || (number != 1 && number != (double)KNOWN_FORMAT)))
        REFUSE(parser,
               "the file has format \"%s\", and this version knows only formats up to %d; a newer "
               "pla is needed",
               PLA_SHOW(value), KNOWN_FORMAT);
    if (pla_comment_value(line, "rows", &value) && pla_among(value, "inseparable support"))
        REFUSE(parser, "these are %s rows, not a model", PLA_SHOW(value));
    if (pla_comment_value(line, "labels", &value)) {
        const char *const fault = pla_parse_labels(&stated->labels, value, PLA_BLANKS);
        if (fault)
            REFUSE(parser, "%s", fault);
    } else if (pla_comment_value(line, "bias", &value)) {
        stated->biased = !pla_among(value, "none");
        if (stated->biased &&
            !(pla_parse_number(value, '.', &stated->bias) && isfinite(stated->bias)))
            REFUSE(parser, "the bias must be a number or \"none\", not \"%s\"", PLA_SHOW(value));
    } else if (pla_comment_value(line, "columns", &value)) {
        pla_names_free(&stated->names);
        pla_names_parse(&stated->names, value, PLA_BLANKS);
    } else if (pla_comment_value(line, "filters", &value)) {
        free(stated->history);
        stated->history = pla_string_of(pla_among(value, "none") ? pla_span_of("") : value);
    } else if (pla_comment_value(line, "zero", &value) && pla_among(value, "positive negative")) {
        stated->states_zero = true;
        stated->last_wins = pla_among(value, "positive");
    } else if (pla_comment_value(line, "scores", &value) && pla_among(value, "log-odds")) {
        stated->log_odds = true;
    } else if (pla_comment_value(line, "scaling", &value)) {
        parser->is_scaling = true;
    } else {
        return;
    }
    parser->has_comments = true;
    if (parser->vectors_read)
        REFUSE(parser, "the model before this line has %zu of its %zu lines; it was cut short",
               parser->vectors_read, parser->models->vectors);
}

static void check_same_schema(const struct parser *parser)
{
    const struct pla_schema *const first = &parser->models->schema, *const now = &parser->stated;
    const char *const file = PLA_SHOW_STRING(parser->models->first_file);
    if (!pla_names_equal(&first->labels, &now->labels))
        REFUSE(parser, "this model's labels (%s) differ from the first model's (%s) in %s",
               PLA_SHOW_NAMES(&now->labels), PLA_SHOW_NAMES(&first->labels), file);
    if (first->biased != now->biased || (first->biased && first->bias != now->bias))
        REFUSE(parser,
               "this model's bias differs from the first model's in %s; their rows went through "
               "plaaug differently",
               file);
    if (first->last_wins != now->last_wins && !parser->models->are_only_drawn)
        REFUSE(parser, "this model's rule for a score of 0 differs from the first model's in %s",
               file);
    const size_t k = pla_names_differ(&first->names, &now->names);
    if (k != PLA_NONE)
        REFUSE(parser, "this model has the column \"%s\" where the first model has \"%s\" in %s",
               PLA_SHOW_STRING(now->names.items[k]), PLA_SHOW_STRING(first->names.items[k]), file);
    if (first->history && now->history && strcmp(first->history, now->history) != 0)
        REFUSE(parser, "this model's rows went through %s, but the first model's through %s in %s",
               PLA_SHOW_HISTORY(now->history), PLA_SHOW_HISTORY(first->history), file);
}

/* `comment` is the rest of its first line, which in a trace is "# epoch E row N". */
static void begin_model(struct parser *parser, const char *comment)
{
    struct pla_models *const models = parser->models;
    struct pla_step step = {};
    const bool traced =
        /* NOLINTNEXTLINE(cert-err34-c,bugprone-unchecked-*): this only goes into a caption. */
        sscanf(comment, "# epoch %19" SCNu64 " row %19" SCNu64, &step.epoch, &step.row) == 2;
    const size_t place = models->consume ? 0 : models->count;
    PLA_RESERVE(models->steps, models->steps_room, place + 1);
    models->steps[place] = step;
    /* The rule for a zero score is never taken over, since a textbook model has no comments. */
    const bool is_self_stating = models->self_stating || models->schema.last_wins;
    if (models->count && !parser->has_comments && (!is_self_stating || step.epoch))
        return;
    if (parser->is_scaling != models->scaling)
        REFUSE(parser, "%s",
               models->scaling ? "this is not a scaling; plascale --save makes one"
                               : "this is a scaling, not a model; platrain makes a model");
    const bool labels_stated = parser->stated.labels.count > 0;
    if (!labels_stated)
        pla_names_parse(&parser->stated.labels, pla_span_of("-1 1"), PLA_BLANKS);
    if (models->count) {
        check_same_schema(parser);
        models->schema.log_odds &= parser->stated.log_odds;
    } else {
        models->schema = parser->stated;
        parser->stated = (struct pla_schema){};
        models->first_file = parser->input.name;
        models->labels_stated = labels_stated;
        models->traced = traced;
        models->vectors = models->scaling ? 2 : pla_vectors_for(models->schema.labels.count);
    }
    forget_comments(parser);
}

static size_t read_dense(struct parser *parser, double *values, uint32_t *columns)
{
    struct pla_models *const models = parser->models;
    struct pla_schema *const schema = &models->schema;
    const struct pla_cells *const cells = &parser->block.cells;
    const size_t size = pla_filled(cells, cells->records);
    for (uint32_t k = 0; k < size; k++) {
        values[k] = parser->block.numbers[k];
        if (isnan(values[k]) || cells->text[cells->ends[k]] == ':')
            REFUSE(parser, "column %u: \"%s\" is not a weight; is this file a model?", k + 1,
                   PLA_SHOW(pla_cell(cells, k)));
        columns[k] = schema->sparse ? pla_indexes_add(&schema->indexes, k + !schema->biased) : k;
    }
    if (models->dense_width && size != models->dense_width)
        REFUSE(parser, "this line has %zu weights, but the first has %zu in %s", size,
               models->dense_width, PLA_SHOW_STRING(models->first_file));
    if (schema->names.count && size != schema->names.count)
        REFUSE(parser, "there are %zu weights for %zu named columns; is this file a model?", size,
               schema->names.count);
    return models->dense_width = size;
}

static size_t read_sparse(struct parser *parser, double *values, uint32_t *columns)
{
    struct pla_schema *const schema = &parser->models->schema;
    struct pla_block *const block = &parser->block;
    if (!schema->sparse)
        pla_copy_indexes(&schema->indexes, schema);
    schema->sparse = true;
    block->rows = block->cells.records;
    if (!pla_take_pairs(block, block->rows, 0, columns, values))
        REFUSE(parser, "%s", block->fault);
    for (size_t k = 0; k < block->cells.count / 2; k++)
        columns[k] = pla_indexes_add(&schema->indexes, columns[k]);
    return block->cells.count / 2;
}

/* Weights are apart by blanks, or by commas as an editor or NumPy may save them. */
static void split_weights(struct pla_block *block, struct pla_span line)
{
    struct pla_cells *const cells = &block->cells;
    double first;
    pla_split_line(cells, line, PLA_PAIRS);
    if (pla_holds(pla_cell(cells, 0), ',') &&
        (cells->count == 1 || !pla_cell_number(pla_cell(cells, 0), &first)))
        pla_split_line(cells, line, ',');
    PLA_RESERVE(block->numbers, block->numbers_room, cells->count);
    for (size_t k = 0; k < cells->count; k++)
        if (!pla_cell_number(pla_cell(cells, k), &block->numbers[k]) || isinf(block->numbers[k]))
            block->numbers[k] = NAN;
}

static void read_vector(struct parser *parser, struct pla_span line)
{
    struct pla_models *const models = parser->models;
    const struct pla_cells *const cells = &parser->block.cells;
    split_weights(&parser->block, line);
    if (!parser->vectors_read)
        begin_model(parser, cells->text + cells->records->comment);
    const size_t row = models->weights.count, from = row ? models->starts[row] : 0;
    PLA_RESERVE(models->values, models->values_room, from + cells->count);
    PLA_RESERVE(models->columns, models->columns_room, from + cells->count);
    PLA_RESERVE(models->starts, models->starts_room, row + 2);
    const size_t size = (cells->text[cells->ends[0]] == ':' ? read_sparse : read_dense)(
        parser, models->values + from, models->columns + from);
    if (!size)
        REFUSE(parser, "the line holds no weights");
    models->starts[row] = from;
    models->starts[row + 1] = from + size;
    models->schema.width = models->schema.sparse ? models->schema.indexes.count : size;
    models->weights =
        (struct pla_matrix){row + 1,         models->schema.width, true,   models->values,
                            models->columns, models->starts,       nullptr};
    if (++parser->vectors_read < models->vectors)
        return;
    parser->vectors_read = 0;
    models->count++;
    if (models->consume) {
        models->consume(models);
        models->weights.count = 0;
    }
}

static void read_lines(struct parser *parser)
{
    struct pla_input *const input = &parser->input;
    for (struct pla_span line; pla_next_line(input, &line);) {
        if (pla_is_failure(line))
            pla_die_of_failure(input, input->line, line);
        if (input->unterminated)
            REFUSE(parser, "there is no final newline, so the file seems cut short; if it is "
                           "whole, add one with: echo >> FILE");
        (pla_is_comment(line) ? read_comment : read_vector)(parser, line);
        if (input->passed == pla_input_lines(input).size)
            pla_input_skip(input, input->passed);
    }
}

void pla_read_models(struct pla_models *models, const char *path)
{
    struct parser parser = {.models = models};
    const size_t before = models->count;
    forget_comments(&parser);
    pla_declare_input(path);
    pla_input_open(&parser.input, path);
    read_lines(&parser);
    pla_input_close(&parser.input, parser.input.line);
    if (parser.vectors_read || parser.has_comments)
        REFUSE(&parser, "the file ends before its last line of weights; it was cut short");
    if (models->count == before)
        pla_die("%s: the file is empty: there is no %s in it", PLA_SHOW_STRING(parser.input.name),
                models->scaling ? "scaling" : "model");
    pla_block_free(&parser.block);
}

void pla_read_model(struct pla_models *models, const char *path)
{
    pla_read_models(models, path);
    if (models->count > 1)
        pla_die("%s: the file holds %zu %s", PLA_SHOW_STRING(path), models->count,
                models->scaling ? "scalings"
                                : "models where one is needed; plamix gives their mean");
}

struct pla_weights pla_models_weights(const struct pla_models *models, const uint32_t *list,
                                      size_t count, const struct pla_schema *rows)
{
    const struct pla_schema *const schema = &models->schema;
    const size_t each = models->vectors, first = pla_first_index(schema);
    struct pla_weights weights = pla_interleaved(count * each, rows->sparse);
    weights.last_wins = schema->last_wins;
    pla_widen(&weights, rows->width);
    for (size_t v = 0; v < weights.vectors; v++) {
        const struct pla_row row =
            pla_row_at(&models->weights, pla_listed(list, v / each) * each + v % each);
        for (size_t k = 0; k < row.size; k++)
            *pla_weight(&weights, v,
                        rows->sparse ? row.columns[k]
                                     : pla_index_at(schema, row.columns[k]) - first) =
                row.values[k];
    }
    return weights;
}
