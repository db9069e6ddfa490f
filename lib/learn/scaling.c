#include "learn/scaling.h"

#include <math.h>
#include <stdlib.h>

#include "rows/writer.h"

enum { CENTRE, SCALE };

static void take_form(struct pla_scaling *scaling, const struct pla_form *form)
{
    scaling->form = (struct pla_form){.sparse = form->sparse, .width = form->width};
    pla_names_copy(&scaling->form.names, &form->names);
    pla_copy_indexes(&scaling->form.indexes, form);
    scaling->bank = (struct pla_bank){pla_allocate(2 * form->width, sizeof(double)), 2, 2};
}

bool pla_fit_scaling(struct pla_scaling *scaling, enum pla_method method,
                     const struct pla_form *form, const struct pla_column_moments *columns,
                     struct pla_fault *fault)
{
    take_form(scaling, form);
    for (size_t j = 0; j < form->width; j++) {
        const struct pla_column_moments *const column = &columns[j];
        const double centres[] = {column->mean, column->least, 0};
        const double scales[] = {pla_deviation(column), column->greatest - column->least,
                                 fmax(fabs(column->least), fabs(column->greatest))};
        double *const fitted = scaling->bank.weights + 2 * j;
        /* Shifting a sparse column would fill it, and a constant one may be a bias. */
        fitted[CENTRE] = form->sparse || pla_is_constant(column) ? 0 : centres[method];
        fitted[SCALE] = pla_is_constant(column) ? 1 : scales[method];
        if (!isfinite(fitted[CENTRE]) || !isfinite(fitted[SCALE]) ||
            (method == PLA_STANDARD && fitted[SCALE] < 1e-150))
            return pla_fail(
                fault,
                "feature %u: its spread overflows or underflows a double; use --method maxabs",
                (unsigned)pla_index_at(&scaling->form, j));
    }
    return true;
}

void pla_put_scaling(struct pla_text *text, const struct pla_scaling *scaling,
                     enum pla_method method)
{
    const char *name = PLA_METHOD_NAMES;
    for (unsigned k = 0; k < method; k++)
        name += strcspn(name, "|") + 1;
    uint32_t *order = pla_indexes_in_order(&scaling->form.indexes);
    pla_put_format(text, "# scaling: %.*s\n", (int)strcspn(name, "|"), name);
    pla_put_row_names(text, &scaling->form.names, NULL);
    if (scaling->form.width)
        (void)pla_put_weights(text, &scaling->form, order, &scaling->bank, NULL);
    else
        pla_put_string(text, "1:0\n1:1\n");
    free(order);
}

bool pla_restore_scaling(struct pla_scaling *scaling, const struct pla_models *stored)
{
    const struct pla_bank bank = pla_models_bank(stored, NULL, 1, &stored->form);
    bool usable = true;
    take_form(scaling, &stored->form);
    for (size_t j = 0; j < stored->form.width; j++) {
        memcpy(scaling->bank.weights + 2 * j, bank.weights + j * bank.stride, 2 * sizeof(double));
        usable &= scaling->bank.weights[2 * j + SCALE] != 0;
    }
    free(bank.weights);
    return usable;
}

bool pla_scaling_fits(const struct pla_scaling *scaling, const struct pla_form *rows,
                      struct pla_fault *fault)
{
    const struct pla_form *const form = &scaling->form;
    for (size_t j = 0; rows->sparse && j < form->width; j++)
        if (scaling->bank.weights[2 * j + CENTRE] != 0)
            return pla_fail(
                fault,
                "the rows are sparse, but the scaling shifts its columns; fit it to sparse rows");
    if (rows->sparse)
        return true;
    const size_t width = pla_dense_width(form), k = pla_names_differ(&rows->names, &form->names);
    if (rows->width != width)
        return pla_fail(fault, "the rows have %zu features and the scaling has %zu; %s",
                        rows->width, width,
                        rows->width + 1 == width ? "if they have no labels, say -u"
                        : rows->width == width + 1
                            ? "if they have labels, leave out -u; and run plascale before plaaug"
                            : "give them the same -x as the rows that it was fitted to");
    return k == SIZE_MAX ||
           pla_fail(fault,
                    "the columns differ: \"%s\" stands where the scaling has \"%s\"; put them in "
                    "the same order",
                    PLA_SHOW_STRING(rows->names.items[k]), PLA_SHOW_STRING(form->names.items[k]));
}

void pla_scale_row(const struct pla_scaling *scaling, struct pla_row row, double *out)
{
    const struct pla_form *const form = &scaling->form;
    const uint32_t first = pla_first_index(form);
    for (size_t k = 0; k < row.size; k++) {
        size_t column = k;
        if (row.columns || form->sparse)
            column =
                pla_column_of(&form->indexes, row.columns ? row.columns[k] : (uint32_t)k + first);
        out[k] = row.values[k];
        if (column != PLA_NO_COLUMN) {
            const double *const fitted = scaling->bank.weights + 2 * column;
            out[k] = (row.values[k] - fitted[CENTRE]) / fitted[SCALE];
        }
    }
}
