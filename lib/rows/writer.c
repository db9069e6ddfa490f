#include "rows/writer.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/number.h"
#include "rows/cells.h"

enum { LONGEST_INDEX = 9 };

static void put_list(struct pla_text *text, const char *key, const struct pla_names *names)
{
    pla_put_format(text, "# %s:", key);
    pla_put_names(text, names);
}

void pla_put_row_names(struct pla_text *text, const struct pla_names *names, const char *label)
{
    if (!names->count)
        return;
    put_list(text, "columns", names);
    if (label) {
        pla_put_char(text, ' ');
        pla_put_quoted(text, pla_span_of(label));
    }
    pla_put_char(text, '\n');
}

/* Each field is followed by a space, and the last of those becomes the newline. */
static char *print_field(char *out, struct pla_span field)
{
    if (!field.size)
        return out;
    memcpy(out, field.bytes, field.size);
    out[field.size] = ' ';
    return out + field.size + 1;
}

static void end_row(struct pla_text *text, char *out)
{
    out += out == text->bytes + text->size;
    out[-1] = '\n';
    text->size = (size_t)(out - text->bytes);
}

bool pla_put_row(struct pla_text *text, struct pla_row row, struct pla_span label)
{
    const size_t longest = PLA_NUMBER_LONGEST + 1 + (row.columns ? LONGEST_INDEX : 0);
    char *out = pla_text_room(text, row.size * longest + label.size + PLA_NUMBER_ROOM);
    if (row.columns)
        out = print_field(out, label);
    for (size_t k = 0; k < row.size; k++)
        if (!isfinite(row.values[k]))
            return false;
    /* A lone word could be taken for a title, and an empty line would be skipped. */
    if (row.columns && !row.size && (!label.size || pla_kind_of(label) != PLA_NUMBER))
        out = print_field(out, pla_span_of("1:0"));
    out = pla_print_numbers(out, row.values, row.columns, row.size);
    end_row(text, row.columns ? out : print_field(out, label));
    return true;
}

void pla_put_spelled_row(struct pla_text *text, struct pla_span first, struct pla_span features,
                         struct pla_span label, bool sparse)
{
    char *out = pla_text_room(text, first.size + features.size + label.size + 3);
    if (sparse)
        out = print_field(out, label);
    out = print_field(print_field(out, first), features);
    end_row(text, sparse ? out : print_field(out, label));
}

void pla_put_model_comments(struct pla_text *text, const struct pla_form *form)
{
    if (!pla_labels_are_usual(&form->labels)) {
        put_list(text, "labels", &form->labels.names);
        pla_put_char(text, '\n');
    }
    if (!form->biased) {
        pla_put_string(text, "# bias: none\n");
    } else if (form->bias != 1) {
        pla_put_string(text, "# bias: ");
        pla_put_number(text, form->bias);
        pla_put_char(text, '\n');
    }
    if (!form->sparse)
        pla_put_row_names(text, &form->names, NULL);
}

/* A sparse line keeps its last weight even if 0, so that it is never empty and shows the width. */
static bool put_line(struct pla_text *text, const struct pla_form *form, const uint32_t *order,
                     const double *weights, size_t stride)
{
    if (!form->width)
        pla_put_string(text, "1:0 ");
    for (size_t k = 0; k < form->width; k++) {
        const size_t column = form->sparse ? order[k] : k;
        const uint32_t index = pla_index_at(form, column);
        const double weight = weights[column * stride] + 0; /* -0 is 0 */
        if (!isfinite(weight))
            return false;
        if (form->sparse && weight == 0 && index > 0 && k + 1 < form->width)
            continue;
        char *const out = pla_text_room(text, LONGEST_INDEX + PLA_NUMBER_ROOM);
        text->size +=
            (size_t)(pla_print_numbers(out, &weight, form->sparse ? &index : NULL, 1) - out);
    }
    return true;
}

bool pla_put_weights(struct pla_text *text, const struct pla_form *form, const uint32_t *order,
                     const struct pla_bank *bank, const struct pla_step *step)
{
    const size_t before = text->size;
    for (size_t line = 0; line < bank->lines; line++) {
        if (!put_line(text, form, order, bank->weights + line, bank->stride)) {
            text->size = before;
            return false;
        }
        if (step)
            pla_put_format(text, "# epoch %" PRIu64 " row %" PRIu64 " ", step->epoch, step->row);
        text->bytes[text->size - 1] = '\n';
    }
    return true;
}

bool pla_put_model(struct pla_text *text, const struct pla_form *form, const struct pla_bank *bank)
{
    const size_t before = text->size;
    uint32_t *order = pla_indexes_in_order(&form->indexes);
    pla_put_model_comments(text, form);
    const bool finite = pla_put_weights(text, form, order, bank, NULL);
    if (!finite)
        text->size = before;
    free(order);
    return finite;
}
