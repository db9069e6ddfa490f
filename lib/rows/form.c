#include "rows/form.h"

uint32_t pla_first_index(const struct pla_form *form)
{
    return !form->biased && pla_column_of(&form->indexes, 0) == PLA_NO_COLUMN;
}

size_t pla_dense_width(const struct pla_form *form)
{
    if (!form->sparse)
        return form->width;
    size_t end = 1;
    for (size_t column = 0; column < form->width; column++)
        end = PLA_MAX(end, (size_t)pla_index_at(form, column) + 1);
    return end - pla_first_index(form);
}

void pla_copy_indexes(struct pla_indexes *to, const struct pla_form *form)
{
    for (size_t column = 0; column < form->width; column++)
        pla_indexes_add(to, pla_index_at(form, column));
}

void pla_form_free(struct pla_form *form)
{
    pla_labels_free(&form->labels);
    pla_names_free(&form->names);
    pla_indexes_free(&form->indexes);
}
