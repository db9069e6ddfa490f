#include "rows/model.h"

#include <math.h>
#include <stdlib.h>

#include "base/number.h"
#include "base/rule.h"
#include "rows/cells.h"

enum { KNOWN_FORMAT = 1, CHUNK = 1 << 16 };

struct parser {
    struct pla_models *models;
    struct pla_input input;
    struct pla_cells cells;
    struct pla_fault *fault;
    struct pla_form stated; /* by the comments since the last model */
    bool has_comments, is_scaling;
    size_t lines_read; /* of the current model */
};

#define REFUSE(parser, ...)                                                                        \
    pla_fail_at((parser)->fault, (parser)->input.name, (parser)->input.lines_used, __VA_ARGS__)

static void forget_comments(struct parser *parser)
{
    pla_form_free(&parser->stated);
    parser->stated = (struct pla_form){.biased = !parser->models->scaling, .bias = 1};
    parser->has_comments = parser->is_scaling = false;
}

static bool read_comment(struct parser *parser, struct pla_span line)
{
    struct pla_form *const stated = &parser->stated;
    struct pla_span value;
    struct pla_fault cause;
    double number;
    if (pla_comment_value(line, "format", &value)) {
        if (!pla_parse_number(value, '.', &number) || number != KNOWN_FORMAT)
            return REFUSE(parser,
                          "the file has format \"%s\", and this version knows only format "
                          "%d; a newer pla is needed",
                          PLA_SHOW(value), KNOWN_FORMAT);
        return true;
    }
    if (pla_comment_value(line, "labels", &value)) {
        pla_labels_free(&stated->labels);
        if (!pla_labels_parse(&stated->labels, value, PLA_BLANKS, &cause))
            return REFUSE(parser, "%s", cause.message);
    } else if (pla_comment_value(line, "bias", &value)) {
        stated->biased = !pla_among(value, "none");
        if (stated->biased &&
            !(pla_parse_number(value, '.', &stated->bias) && isfinite(stated->bias)))
            return REFUSE(parser, "the bias must be a number or \"none\", not \"%s\"",
                          PLA_SHOW(value));
    } else if (pla_comment_value(line, "columns", &value)) {
        pla_names_free(&stated->names);
        pla_names_parse(&stated->names, value, PLA_BLANKS);
    } else if (pla_comment_value(line, "scaling", &value)) {
        parser->is_scaling = true;
    } else {
        return true;
    }
    parser->has_comments = true;
    return !parser->lines_read ||
           REFUSE(parser, "the model before this line has %zu of its %zu lines; it was cut short",
                  parser->lines_read, parser->models->lines);
}

static bool check_same_form(struct parser *parser)
{
    const struct pla_form *const first = &parser->models->form, *const now = &parser->stated;
    if (!pla_labels_equal(&first->labels, &now->labels))
        return REFUSE(parser, "this model's labels (%s) differ from the first model's (%s)",
                      PLA_SHOW_LABELS(&now->labels), PLA_SHOW_LABELS(&first->labels));
    if (first->biased != now->biased || (first->biased && first->bias != now->bias))
        return REFUSE(parser, "this model's bias differs from the first model's; their rows went "
                              "through plaaug differently");
    const size_t k = pla_names_differ(&first->names, &now->names);
    return k == SIZE_MAX ||
           REFUSE(parser, "this model has the column \"%s\" where the first model has \"%s\"",
                  PLA_SHOW_STRING(now->names.items[k]), PLA_SHOW_STRING(first->names.items[k]));
}

/* Reads the "# epoch E row N" that ends a line of a trace. */
static bool read_step(struct pla_span line, struct pla_step *step)
{
    const char *const hash = memchr(line.bytes, '#', line.size);
    if (!hash)
        return false;
    struct pla_cells words = {0};
    pla_split(&words, pla_trim(pla_after(line, (size_t)(hash + 1 - line.bytes))), PLA_BLANKS);
    double epoch, row;
    const bool found = words.count == 4 && pla_among(pla_cell(&words, 0), "epoch") &&
                       pla_cell_number(pla_cell(&words, 1), &epoch) && epoch >= 0 && epoch < 1e19 &&
                       pla_cell_number(pla_cell(&words, 3), &row) && row >= 0 && row < 1e19;
    if (found)
        *step = (struct pla_step){(uint64_t)epoch, (uint64_t)row};
    pla_cells_free(&words);
    return found;
}

static bool begin_model(struct parser *parser, struct pla_span line)
{
    struct pla_models *const models = parser->models;
    const size_t place = models->consume ? 0 : models->count;
    PLA_RESERVE(models->steps, models->steps_room, place + 1);
    models->steps[place] = (struct pla_step){0};
    const bool traced = read_step(line, &models->steps[place]);
    if (models->count && !parser->has_comments &&
        (!models->self_stating || (traced && models->steps[place].epoch)))
        return true;
    if (parser->is_scaling != models->scaling)
        return REFUSE(parser, "%s",
                      models->scaling ? "this is not a scaling; plascale --save makes one"
                                      : "this is a scaling, not a model; platrain makes a model");
    const bool labels_stated = parser->stated.labels.names.count > 0;
    if (!labels_stated) {
        pla_labels_add(&parser->stated.labels, "-1");
        pla_labels_add(&parser->stated.labels, "1");
    }
    if (!models->count) {
        models->form = parser->stated;
        parser->stated = (struct pla_form){0};
        models->labels_stated = labels_stated;
        models->traced = traced;
        models->lines = models->scaling ? 2 : pla_lines_for(models->form.labels.names.count);
    } else if (!check_same_form(parser)) {
        return false;
    }
    forget_comments(parser);
    return true;
}

static bool read_number(struct parser *parser, size_t k, size_t column, double *value)
{
    const struct pla_span cell = pla_cell(&parser->cells, k);
    return (pla_cell_number(cell, value) && isfinite(*value)) ||
           REFUSE(parser, "column %zu: \"%s\" is not a weight; is this file a model?", column,
                  PLA_SHOW(cell));
}

static uint32_t column_for(struct pla_form *form, uint32_t index)
{
    const uint32_t column = pla_column_of(&form->indexes, index);
    return column == PLA_NO_COLUMN ? pla_indexes_add(&form->indexes, index) : column;
}

static bool read_dense(struct parser *parser, double *values, uint32_t *columns, size_t *size)
{
    struct pla_models *const models = parser->models;
    struct pla_form *const form = &models->form;
    *size = parser->cells.filled;
    for (size_t k = 0; k < *size; k++) {
        if (!read_number(parser, k, k + 1, &values[k]))
            return false;
        columns[k] = form->sparse ? column_for(form, (uint32_t)k + !form->biased) : (uint32_t)k;
    }
    if (models->dense_width && *size != models->dense_width)
        return REFUSE(parser, "this line has %zu weights, but the first has %zu", *size,
                      models->dense_width);
    if (form->names.count && *size != form->names.count)
        return REFUSE(parser, "there are %zu weights for %zu named columns; is this file a model?",
                      *size, form->names.count);
    models->dense_width = *size;
    return true;
}

static bool read_sparse(struct parser *parser, double *values, uint32_t *columns, size_t *size)
{
    struct pla_form *const form = &parser->models->form;
    const struct pla_cells *const cells = &parser->cells;
    if (!form->sparse) {
        pla_copy_indexes(&form->indexes, form);
        form->sparse = true;
    }
    double least = 0, index;
    for (size_t k = *size = 0; k < cells->count; k += 2, ++*size) {
        if (k + 1 == cells->count || cells->text[cells->ends[k]] != ':' ||
            !pla_parse_number(pla_cell(cells, k), '.', &index) || index < least ||
            index > PLA_GREATEST_INDEX || index != (uint32_t)index)
            return REFUSE(
                parser,
                "column %zu: \"%s\" is not an index; they must rise, each before a colon, "
                "up to the limit of 67108864 (2^26)",
                *size + 1, PLA_SHOW(pla_cell(cells, k)));
        if (!read_number(parser, k + 1, *size + 1, &values[*size]))
            return false;
        columns[*size] = column_for(form, (uint32_t)index);
        least = index + 1;
    }
    return true;
}

static bool read_weights(struct parser *parser, struct pla_span line)
{
    struct pla_models *const models = parser->models;
    struct pla_cells *const cells = &parser->cells;
    if (!parser->lines_read && !begin_model(parser, line))
        return false;
    pla_split_pairs(cells, line);
    const bool sparse = cells->count > 1 && cells->text[cells->ends[0]] == ':';
    double first;
    if (!sparse && pla_holds(pla_cell(cells, 0), ',') &&
        (cells->count == 1 || !pla_cell_number(pla_cell(cells, 0), &first)))
        pla_split(cells, line, ',');

    const size_t row = models->weights.count, from = row ? models->starts[row] : 0;
    PLA_RESERVE(models->values, models->values_room, from + cells->count);
    PLA_RESERVE(models->columns, models->columns_room, from + cells->count);
    PLA_RESERVE(models->starts, models->starts_room, row + 2);
    size_t size;
    if (!(sparse ? read_sparse : read_dense)(parser, models->values + from, models->columns + from,
                                             &size))
        return false;
    if (!size)
        return REFUSE(parser, "the line holds no weights");
    models->starts[row] = from;
    models->starts[row + 1] = from + size;
    models->form.width = models->form.sparse ? models->form.indexes.count : size;
    models->weights = (struct pla_matrix){row + 1,         models->form.width, true, models->values,
                                          models->columns, models->starts,     NULL};
    if (++parser->lines_read < models->lines)
        return true;
    parser->lines_read = 0;
    models->count++;
    if (models->consume) {
        models->consume(models, models->context);
        models->weights.count = 0;
    }
    return true;
}

static bool read_lines(struct parser *parser)
{
    struct pla_input *const input = &parser->input;
    const size_t before = parser->models->count;
    for (struct pla_line raw;;) {
        if (!pla_input_peek(input, 0, &raw, parser->fault))
            return false;
        if (!raw.bytes)
            break;
        pla_input_pass(input, raw);
        const struct pla_span line = pla_tidy(raw);
        if (!pla_check_line(line, input->name, input->lines_used, parser->fault))
            return false;
        if (input->unterminated && input->at == input->whole)
            return REFUSE(parser, "there is no final newline, so the file seems cut short; if it "
                                  "is whole, add one with: echo >> FILE");
        if (!(pla_is_skipped(line) ? read_comment(parser, line) : read_weights(parser, line)))
            return false;
    }
    if (parser->lines_read || parser->has_comments)
        return REFUSE(parser, "the file ends before its last line of weights; it was cut short");
    return parser->models->count > before ||
           pla_fail(parser->fault, "%s: the file is empty: there is no %s in it",
                    PLA_SHOW_STRING(input->name), parser->models->scaling ? "scaling" : "model");
}

bool pla_models_read(struct pla_models *models, const char *path, struct pla_fault *fault)
{
    struct parser parser = {.models = models, .fault = fault};
    forget_comments(&parser);
    const bool read = pla_input_open(&parser.input, path, CHUNK, fault) && read_lines(&parser);
    pla_input_close(&parser.input);
    pla_cells_free(&parser.cells);
    pla_form_free(&parser.stated);
    return read;
}

struct pla_bank pla_models_bank(const struct pla_models *models, const uint32_t *list, size_t count,
                                const struct pla_form *rows)
{
    const struct pla_form *const form = &models->form;
    const size_t each = models->lines, lines = count * each, first = pla_first_index(form);
    struct pla_bank bank = {.lines = lines, .stride = pla_stride_for(lines)};
    bank.weights = pla_allocate_aligned(rows->width, bank.stride * sizeof(double));
    for (size_t line = 0; line < lines; line++) {
        const struct pla_row row =
            pla_row_at(&models->weights, pla_listed(list, line / each) * each + line % each);
        for (size_t k = 0; k < row.size; k++) {
            const size_t column = row.columns[k];
            const size_t place = rows->sparse ? column : pla_index_at(form, column) - first;
            bank.weights[place * bank.stride + line] = row.values[k];
        }
    }
    return bank;
}

void pla_models_free(struct pla_models *models)
{
    pla_form_free(&models->form);
    free(models->steps);
    free(models->values);
    free(models->columns);
    free(models->starts);
}
