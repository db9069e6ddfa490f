/* What single lines of a sample show, and whether one is plainly a row, which ends the sample. */
#include "sample.h"

#include <math.h>

#include "comments.h"
#include "number.h"

bool pla_is_usual_name(struct pla_span cell)
{
    return pla_among(cell,
                     "class label labels target species category outcome diagnosis type text name");
}

bool pla_fits(const struct pla_sample *sample, size_t r)
{
    return pla_filled_at(sample, r) <= sample->width &&
           sample->width <= pla_record_at(sample, r)->count;
}

size_t pla_count_kind(const struct pla_sample *sample, size_t r, enum pla_cell_kind kind)
{
    size_t count = 0;
    for (size_t k = 0; k < pla_record_at(sample, r)->count; k++)
        count += pla_kind_of(pla_cell_at(sample, r, k)) == kind;
    return count;
}

bool pla_has_stray_separator(const struct pla_sample *sample, size_t r)
{
    for (size_t k = 0; k < pla_record_at(sample, r)->count; k++) {
        const struct pla_span cell = pla_cell_at(sample, r, k);
        if (!pla_quote_of(cell) && pla_holds_separator(cell) && pla_kind_of(cell) != PLA_NUMBER)
            return true;
    }
    return false;
}

bool pla_is_sparse_row(const struct pla_sample *blanks, size_t r)
{
    const size_t count = pla_record_at(blanks, r)->count;
    for (size_t k = count > 1; k < count; k++) {
        const struct pla_span cell = pla_cell_at(blanks, r, k);
        if (!pla_is_pair(cell) || pla_quote_of(cell))
            return false;
        /* "Exported 10:30:15" is a title, and "10:30,5,1" a dense row. */
        const struct pla_span value = pla_after(cell, strcspn(cell.bytes, ":") + 1);
        if ((count <= 2 || pla_holds_separator(value)) && pla_kind_of(value) == PLA_NUMBERLIKE)
            return false;
    }
    return count > 0 && !pla_begins_as_comment(pla_line_at(blanks, r));
}

void pla_read_names(struct pla_names *names, const struct pla_sample *sample, size_t r,
                    size_t width)
{
    pla_names_free(names);
    if (pla_record_at(sample, r)->count + 1 == width)
        pla_names_add(names, pla_span_of(""));
    for (size_t k = 0; k < pla_record_at(sample, r)->count && names->count < width; k++)
        pla_names_add_cell(names, pla_cell_at(sample, r, k));
}

bool pla_counts_from_zero(const struct pla_sample *sample, size_t r, size_t from)
{
    const size_t end = pla_filled_at(sample, r);
    size_t k = from;
    for (double value; k < end && !pla_holds(pla_cell_at(sample, r, k), '.'); k++)
        if (!pla_cell_number(pla_cell_at(sample, r, k), &value) || value != (double)(k - from))
            break;
    return sample->syntax.separator != PLA_BLANKS && k >= from + 3 && k + (from > 0) >= end;
}

bool pla_has_numeric_features(const struct pla_columns *columns, const struct pla_cells *cells,
                              const struct pla_record *record)
{
    bool numeric = record->count >= columns->count;
    for (size_t k = 0; numeric && k < columns->count; k++)
        numeric = columns->roles[k] != PLA_FEATURE ||
                  pla_kind_of(pla_cell(cells, record->first + k)) == PLA_NUMBER;
    return numeric;
}

/* "True,False,winner" and "400,410,class" may be names, but our own rows are never doubted. */
static bool is_numbers_and_label(const struct pla_columns *columns, const struct pla_sample *sample,
                                 size_t r, bool may_be_header)
{
    const struct pla_span label = pla_cell_at(sample, r, columns->label);
    const char separator = sample->syntax.separator;
    double value;
    if (!pla_has_numeric_features(columns, &sample->cells, pla_record_at(sample, r)) ||
        (separator == PLA_BLANKS && pla_has_stray_separator(sample, r)) ||
        (may_be_header && separator != PLA_BLANKS &&
         (pla_is_usual_name(label) || pla_counts_from_zero(sample, r, 0))))
        return false;
    for (size_t k = 0; k < columns->count; k++) {
        const struct pla_span cell = pla_cell_at(sample, r, k);
        if (columns->roles[k] == PLA_FEATURE
                ? may_be_header && pla_among(cell, "true false")
                : (k == columns->label || !columns->features) && pla_runs_on(cell, separator))
            return false;
    }
    return columns->features || pla_cell_number(label, &value);
}

size_t pla_width_if_row(struct pla_reader *reader, const struct pla_sample *sample)
{
    const struct pla_selection *const selection = &reader->selection;
    const struct pla_names *const stated = &reader->dialect.header;
    const size_t r = sample->cells.record_count - 1, width = pla_filled_at(sample, r);
    const bool is_blanks = sample->syntax.separator == PLA_BLANKS;
    if (is_blanks && stated->count == width && width)
        return width;
    if (selection->expected)
        return selection->expected->width_if_row(sample, selection->header);
    /* A lone -1, 0 or 1 may be a sparse row with no pairs, and "1,2" is two cells. */
    double value;
    if (width < 2 &&
        (!is_blanks || reader->needs_labels ||
         !pla_parse_number(pla_line_at(sample, r), '.', &value) || fabs(value) == 1 || value == 0))
        return 0;
    struct pla_names names = {};
    if (stated->count == width)
        pla_names_copy(&names, stated);
    else if (r && pla_filled_at(sample, r - 1) <= width &&
             width - (width > 2) <= pla_record_at(sample, r - 1)->count)
        pla_read_names(&names, sample, r - 1, width);
    const bool is_row =
        (names.count || (selection->header != PLA_HEADER_YES && !selection->name)) &&
        !pla_assign_roles(&reader->columns, width, selection, &names, stated->count != width) &&
        is_numbers_and_label(&reader->columns, sample, r,
                             !names.count && selection->header != PLA_HEADER_NO);
    pla_names_free(&names);
    return is_row ? width : 0;
}
