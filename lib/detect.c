/*
 * Whether one of a file's first lines is a row, the header or a title. An unsafe guess is refused.
 */
#include <ctype.h>
#include <math.h>

#include "table.h"

static const struct pla_record *record_at(const struct pla_sample *sample, size_t r)
{
    return &sample->cells.records[r];
}

static struct pla_span cell_at(const struct pla_sample *sample, size_t r, size_t k)
{
    return pla_cell(&sample->cells, record_at(sample, r)->first + k);
}

static _Noreturn void refuse(const struct pla_reader *reader, const struct pla_sample *sample,
                             size_t r, const char *format)
{
    pla_die_at(reader->input.name, record_at(sample, r)->line + 1, format,
               PLA_SHOW(pla_record_text(&sample->cells, record_at(sample, r))));
}

bool pla_is_year(struct pla_span cell)
{
    double value;
    return cell.size == 4 && pla_cell_number(cell, &value) && value >= 1800 && value <= 2100;
}

static size_t count_kind(const struct pla_sample *sample, size_t r, enum pla_cell_kind kind)
{
    size_t count = 0;
    for (size_t k = 0; k < record_at(sample, r)->count; k++)
        count += pla_kind_of(cell_at(sample, r, k)) == kind && !pla_is_year(cell_at(sample, r, k));
    return count;
}

size_t pla_count_numbers(const struct pla_sample *sample, size_t r)
{
    return count_kind(sample, r, PLA_NUMBER);
}

bool pla_is_sparse_row(const struct pla_sample *blanks)
{
    const size_t count = record_at(blanks, blanks->row)->count;
    for (size_t k = count > 1; k < count; k++) {
        const struct pla_span cell = cell_at(blanks, blanks->row, k);
        if (!pla_is_pair(cell) || pla_quote_of(cell))
            return false;
        /* "Exported 10:30:15" is a title, and "10:30,5,1" a dense row. */
        const size_t colon = strcspn(cell.bytes, ":");
        if (count <= 2 && pla_kind_of(pla_after(cell, colon + 1)) == PLA_NUMBERLIKE)
            return false;
    }
    return count > 0;
}

size_t pla_check_sparse_title(struct pla_reader *reader, const struct pla_sample *sample)
{
    if (!sample->row || reader->selection.header == PLA_HEADER_NO)
        return 0;
    const bool is_lone = record_at(sample, 0)->count == 1;
    if (reader->selection.header == PLA_HEADER_YES) {
        reader->dialect.header_is_like_row = is_lone;
        return 1;
    }
    if (is_lone && pla_kind_of(cell_at(sample, 0, 0)) != PLA_NUMBER)
        refuse(reader, sample, 0,
               "cannot tell whether \"%s\" is a title or a row with no features; if a title, begin "
               "it with \"#\", and if a row, add the pair 1:0");
    return 0;
}

static bool is_column_1(const char *item)
{
    return item && strcmp(item, "1") == 0;
}

/* R's write.table gives the row names no cell in the header. It quotes them, unless told not to. */
bool pla_lacks_corner(const struct pla_selection *selection, const struct pla_sample *sample)
{
    const size_t r = sample->first - 1, names = sample->width - 1;
    if (!sample->first || sample->width < 2 ||
        pla_filled(&sample->cells, record_at(sample, r)) != names ||
        (sample->first < sample->row && !pla_count_numbers(sample, sample->first)))
        return false;
    if (is_column_1(selection->label) || is_column_1(selection->id) ||
        pla_names_find(&selection->excluded, "1", 0) != PLA_NONE)
        return names > 1 && count_kind(sample, r, PLA_WORD) == names;
    /* A title that a spreadsheet has padded has as many cells as the rows. */
    return record_at(sample, r)->count < record_at(sample, r + 1)->count &&
           pla_quote_of(cell_at(sample, r, 0)) && pla_quote_of(cell_at(sample, r, names - 1)) &&
           pla_quote_of(cell_at(sample, r + 1, 0));
}

bool pla_has_numeric_features(const struct pla_columns *columns, const struct pla_cells *cells,
                              const struct pla_record *record)
{
    bool numeric = record->count >= columns->count && pla_filled(cells, record) <= columns->count;
    for (size_t k = 0; numeric && k < columns->count; k++)
        numeric = columns->roles[k] != PLA_FEATURE ||
                  pla_kind_of(pla_cell(cells, record->first + k)) == PLA_NUMBER;
    return numeric;
}

/* "true" and "false" are numbers in a row, but they may also be names. */
static bool is_boolean(struct pla_span cell)
{
    return pla_among(pla_trim(cell), "true false");
}

static bool is_numeric_row(const struct pla_reader *reader, const struct pla_sample *sample)
{
    const struct pla_columns *const columns = &reader->columns;
    const struct pla_span label = cell_at(sample, sample->row, columns->label);
    double value;
    if (!pla_has_numeric_features(columns, &sample->cells, record_at(sample, sample->row)))
        return false;
    for (size_t k = 0; k < columns->count; k++) {
        const struct pla_span cell = cell_at(sample, sample->row, k);
        if (columns->roles[k] == PLA_FEATURE && sample->first == sample->row && is_boolean(cell))
            return false;
        /* With the wrong separator, a column that is left out can hide all the features. */
        if (columns->roles[k] == PLA_EXCLUDED && !columns->features && !pla_quote_of(cell) &&
            (pla_runs_on(cell, '\t') ||
             (sample->separator == PLA_BLANKS && (pla_holds(cell, ',') || pla_holds(cell, ';')))))
            return false;
    }
    if (columns->features)
        return !pla_runs_on(label, sample->separator);
    /* A lone -1, 0 or 1 may be a sparse row with no pairs, and "1,2" is two cells. */
    const bool is_lone = record_at(sample, sample->row)->count == 1;
    return pla_cell_number(label, &value) &&
           !(is_lone &&
             (reader->needs_labels || value == 0 || fabs(value) == 1 || pla_holds(label, ',')));
}

/* True if the cells from `from` count 0, 1, 2 ..., as pandas names columns. A word may end them. */
static bool counts_from_zero(const struct pla_sample *sample, size_t from)
{
    size_t k = from;
    for (double value; k < sample->width; k++) {
        const struct pla_span cell = cell_at(sample, sample->first, k);
        if (!pla_cell_number(cell, &value) || value != (double)(k - from) || pla_holds(cell, '.'))
            break;
    }
    return k - from >= 3 &&
           (k == sample->width || (from && k + 1 == sample->width &&
                                   pla_kind_of(cell_at(sample, sample->first, k)) == PLA_WORD));
}

void pla_ask_about_header(const struct pla_reader *reader)
{
    PLA_DIE_HERE(
        reader,
        "cannot tell whether this line is a header or a row; say --header yes or --header no");
}

/*
 * The first line reads as a row. So do names that only rise or only fall, such as wavelengths, with
 * a word after them. The tools themselves write rows with spaces, and those are never doubted.
 */
static void doubt_first_row(struct pla_reader *reader, const struct pla_sample *sample)
{
    const struct pla_columns *const columns = &reader->columns;
    const struct pla_span label = cell_at(sample, sample->first, columns->label);
    bool rises = false, falls = false;
    double previous = NAN, value;
    for (size_t k = 0; k < columns->count; k++) {
        if (columns->roles[k] == PLA_FEATURE &&
            pla_cell_number(cell_at(sample, sample->first, k), &value)) {
            rises |= value >= previous;
            falls |= value <= previous;
            previous = value;
        }
    }
    reader->dialect.first_may_be_header = !(rises && falls) && pla_kind_of(label) == PLA_WORD;
    if (counts_from_zero(sample, 0) ||
        (reader->dialect.first_may_be_header && pla_among(label, PLA_LABEL_NAMES)))
        pla_ask_about_header(reader);
}

static bool has_letter(struct pla_span cell)
{
    while (cell.size && !isalpha((unsigned char)*cell.bytes) && (unsigned char)*cell.bytes < 0x80)
        cell = pla_after(cell, 1);
    return cell.size;
}

/* A first row with a typo or a gap in it must be reported, and never be lost as the header. */
static bool is_header(struct pla_reader *reader, const struct pla_sample *sample)
{
    const struct pla_columns *const columns = &reader->columns;
    const size_t first = sample->first;
    const struct pla_span label = cell_at(sample, first, columns->label);
    if (!cell_at(sample, first, 0).size && counts_from_zero(sample, 1))
        return true;
    if (pla_has_numeric_features(columns, &sample->cells, record_at(sample, first)) &&
        first == sample->row) {
        if (sample->separator != PLA_BLANKS)
            doubt_first_row(reader, sample);
        return false;
    }
    if (!columns->features)
        return pla_kind_of(label) == PLA_WORD;
    if ((pla_kind_of(label) == PLA_NUMBER && !pla_is_year(label)) ||
        (first < sample->row ? pla_same(label, cell_at(sample, sample->row, columns->label))
                             : sample->separator == PLA_BLANKS))
        return false;
    size_t names = 0, odd_names = 0;
    bool all_same = columns->features > 1;
    for (size_t k = 0; k < columns->count; k++) {
        const struct pla_span cell = cell_at(sample, first, k);
        const enum pla_cell_kind kind =
            is_boolean(cell) && !is_boolean(cell_at(sample, sample->row, k)) ? PLA_WORD
                                                                             : pla_kind_of(cell);
        if (columns->roles[k] != PLA_FEATURE)
            continue;
        if (kind == PLA_NUMBER &&
            (!pla_is_year(cell) || pla_is_year(cell_at(sample, sample->row, k))))
            return false;
        names += kind == PLA_WORD && has_letter(cell) && !pla_among(cell, "null none");
        odd_names += kind == PLA_NUMBERLIKE && has_letter(cell);
        all_same &= pla_same(cell, cell_at(sample, first, columns->runs[0].first));
    }
    /* "400nm" may be a name, and "5kg" a value. */
    const bool has_named_label =
        pla_among(label, PLA_LABEL_NAMES) ||
        pla_kind_of(cell_at(sample, sample->row, columns->label)) == PLA_NUMBER;
    return has_named_label ? names || odd_names > 1 : names && !all_same;
}

const struct pla_detector pla_numeric_detector = {is_numeric_row, is_header, false};

/* --header yes must not cost the first row where the real header is in a comment above it. */
static void check_commented_header(const struct pla_reader *reader, const struct pla_sample *sample)
{
    const char *const end = sample->cells.text + record_at(sample, sample->first)->start,
                      *line = end;
    while (line > sample->cells.text && (line == end || line[-1] != '\n'))
        line--;
    struct pla_names names = {0};
    if (line < end && strchr("#%@", *line))
        pla_names_parse(&names, (struct pla_span){line + 1, (size_t)(end - line) - 2},
                        sample->separator);
    if (names.count == sample->width)
        pla_die_at(reader->input.name, record_at(sample, sample->first)->line,
                   "this line is a comment, so --header yes would take the numbers below it for "
                   "names; quote its first cell if it is the header, and otherwise remove it");
    pla_names_free(&names);
}

size_t pla_check_titles(struct pla_reader *reader, const struct pla_sample *sample, bool has_header)
{
    const struct pla_record *const first = record_at(sample, sample->first);
    for (size_t r = 0; r < sample->first; r++) {
        const size_t filled = pla_filled(&sample->cells, record_at(sample, r));
        const size_t words = count_kind(sample, r, PLA_WORD);
        /* A spreadsheet pads a title with separators, but so could a row's empty cells. */
        if (!has_header && sample->separator != PLA_BLANKS &&
            record_at(sample, r)->count == first->count &&
            !(filled == 1 && words && reader->columns.roles[0] == PLA_FEATURE))
            return r;
        const struct pla_span start = cell_at(sample, r, 0);
        if (record_at(sample, r)->count > 2 && pla_begins(cell_at(sample, r, 1), "|"))
            refuse(reader, sample, r, "\"%s\" is not a row; " PLA_NOT_VOWPAL_WABBIT);
        if (pla_count_numbers(sample, r) > words ||
            (!has_header && pla_kind_of(start) == PLA_NUMBER && !pla_is_year(start)))
            refuse(reader, sample, r,
                   "\"%s\" is neither a title nor a row like those after it; correct it, or begin "
                   "it with \"#\"");
        /* Taking a header that is one name out for a title would shift every column's meaning. */
        if (!has_header && r + 1 == sample->first && filled > 1 && words == filled &&
            (filled == sample->width + 1 || filled + 1 == sample->width))
            refuse(reader, sample, r,
                   "\"%s\" has one name too few or too many for the rows; correct it, say -x 1 if "
                   "the first column holds row names, or begin a title with \"#\"");
    }
    /* No row has the empty first cell of a header from pandas. */
    reader->dialect.header_is_like_row =
        reader->selection.header == PLA_HEADER_YES && has_header &&
        cell_at(sample, sample->first, 0).size &&
        pla_has_numeric_features(&reader->columns, &sample->cells, first);
    if (reader->dialect.header_is_like_row && sample->first)
        refuse(reader, sample, sample->first - 1,
               "\"%s\" does not fit the rows, so --header yes would take the numbers below it for "
               "names; correct it, or begin a title with \"#\"");
    if (reader->dialect.header_is_like_row)
        check_commented_header(reader, sample);
    return sample->first + has_header;
}
