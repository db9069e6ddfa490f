/*
 * Which of a sample's lines are titles, and which is the header. The table begins at the first line
 * that has its width. That line is the header if an option names one of its cells, or if its cells
 * do not fit the kinds of their columns. An unsafe guess is refused.
 */
#include "heading.h"

#include <math.h>

#include "comments.h"
#include "messages.h"

[[noreturn]] static void refuse(const struct pla_reader *reader, const struct pla_sample *sample,
                                size_t r, const char *format)
{
    pla_die_at(reader->input.name, pla_record_at(sample, r)->line + 1, format,
               PLA_SHOW(pla_line_at(sample, r)));
}

/* True if the tool knows record r for a header, or an option names one of its cells. */
static bool is_named(const struct pla_selection *selection, const struct pla_sample *sample,
                     size_t r)
{
    if (selection->header == PLA_HEADER_NO || (!selection->expected && !selection->name))
        return false;
    if (selection->expected)
        return selection->expected->is_header(sample, r);
    struct pla_names names = {};
    pla_read_names(&names, sample, r, pla_record_at(sample, r)->count);
    bool found = false;
    for (size_t k = 0; k < names.count; k++)
        found |= pla_same_name(pla_span_of(names.items[k]), pla_span_of(selection->name));
    pla_names_free(&names);
    return found;
}

/* Years are common in titles and names, so they do not count as numbers there. */
static bool is_year(struct pla_span cell)
{
    double value;
    return cell.size == 4 && pla_cell_number(cell, &value) && value >= 1800 && value <= 2100;
}

/* What the rows below a line hold in one column, gaps aside. */
struct column {
    size_t filled, numbers, years, booleans, with_digits, phrases, repeats;
    bool recurs; /* the line's own cell is among them */
};

static struct column look_below(const struct pla_sample *sample, size_t top, size_t k,
                                struct pla_span sought)
{
    struct column column = {};
    for (size_t r = top + 1; r < sample->cells.record_count; r++) {
        /* Joined files repeat the whole header. */
        if (!pla_fits(sample, r) || pla_is_gap(pla_cell_at(sample, r, k)) ||
            pla_same(pla_line_at(sample, r), pla_line_at(sample, top)))
            continue;
        const struct pla_span cell = pla_cell_at(sample, r, k);
        const bool is_number = pla_kind_of(cell) == PLA_NUMBER;
        size_t earlier = is_number ? r : top + 1;
        while (earlier < r && (k >= pla_record_at(sample, earlier)->count ||
                               !pla_same_name(cell, pla_cell_at(sample, earlier, k))))
            earlier++;
        column.filled++;
        column.numbers += is_number;
        column.years += is_year(cell);
        column.booleans += pla_among(cell, "true false");
        column.with_digits += pla_has_digit(cell);
        column.phrases += pla_holds(cell, ' ');
        column.repeats += earlier < r;
        column.recurs |= pla_same_name(cell, sought);
    }
    return column;
}

/* How many columns speak for each reading of a line. Hints of a header are weak one by one. */
struct evidence {
    size_t header, row, hints, gaps;
    bool is_odd_row;      /* as a row it would pass without an error, though it does not fit */
    struct pla_span word; /* the latest above numbers; names differ, but "unknown" repeats */
};

static void weigh_column(struct evidence *evidence, const struct pla_sample *sample, size_t r,
                         size_t k, bool is_label)
{
    const struct pla_span top = pla_trim(pla_cell_at(sample, r, k));
    const struct column below = look_below(sample, r, k, top);
    const bool are_numbers = below.numbers && 2 * below.numbers >= below.filled;
    const enum pla_cell_kind kind = pla_among(top, "true false") && below.filled && !below.booleans
                                        ? PLA_WORD
                                        : pla_kind_of(top);
    const bool is_class = is_label && kind == PLA_WORD && !below.recurs;
    evidence->is_odd_row |= is_class && (are_numbers || pla_is_usual_name(top) ||
                                         (below.repeats && 5 * below.repeats >= 4 * below.filled));
    if ((is_year(top) && below.filled && !below.years) || (kind == PLA_EMPTY && k == 0)) {
        evidence->hints++;
    } else if (below.recurs || kind == PLA_MISSING ||
               (pla_has_digit(top) && !pla_has_letter(top)) || kind == PLA_NUMBER ||
               (are_numbers && top.size &&
                (pla_among(top, "none") || pla_same(top, evidence->word)))) {
        evidence->row++;
    } else if (are_numbers && (kind == PLA_NUMBERLIKE || !pla_has_letter(top))) {
        /* "400nm" may be a name and "5kg" a value, and a column may have no name. */
        evidence->hints += kind == PLA_NUMBERLIKE;
        evidence->gaps += !pla_begins_as_comment(top);
    } else if (are_numbers || (below.filled && 2 * below.with_digits > below.filled &&
                               !pla_has_digit(top) && pla_has_letter(top))) {
        evidence->header++;
        evidence->word = top;
        evidence->is_odd_row |= !are_numbers;
    } else if (top.size) {
        evidence->hints += (size_t)(2 * below.repeats >= below.filled && below.repeats) +
                           (2 * below.phrases > below.filled && !pla_holds(top, ' ')) +
                           pla_is_usual_name(top);
    }
}

enum line_kind { UNCLEAR, NAMES, VALUES };

static enum line_kind judge(struct pla_reader *reader, const struct pla_sample *sample, size_t r)
{
    const struct pla_selection *const selection = &reader->selection;
    const bool is_last = r + 1 == sample->cells.record_count;
    if (is_named(selection, sample, r) ||
        (!pla_cell_at(sample, r, 0).size && pla_counts_from_zero(sample, r, 1)))
        return NAMES;
    if (is_last && sample->row_width)
        return VALUES;
    /* Options that name columns fail either way, since this line does not have those names. */
    const bool has_roles =
        !pla_assign_roles(&reader->columns, sample->width, selection, &(struct pla_names){}, false);
    struct evidence evidence = {.word = pla_span_of("")};
    for (size_t k = 0; k < sample->width; k++)
        weigh_column(&evidence, sample, r, k, has_roles && k == reader->columns.label);
    if (evidence.header > 2 * evidence.row ||
        (!evidence.row && evidence.hints > 1 && (!evidence.gaps || evidence.is_odd_row)))
        return NAMES;
    if (is_last && !evidence.row && !selection->expected)
        return sample->syntax.separator == PLA_BLANKS ? VALUES : NAMES;
    const bool is_row = evidence.row + evidence.gaps >= PLA_MAX(evidence.header, 1) &&
                        !evidence.is_odd_row && !pla_counts_from_zero(sample, r, 0);
    return is_row || !has_roles ? VALUES : UNCLEAR;
}

/* Notes whether the first column holds numbers, and drops the comments that were left in doubt. */
static void drop_comments(struct pla_dialect *dialect, struct pla_sample *sample)
{
    const size_t count = sample->cells.record_count;
    size_t rows = 0, numbers = 0, kept = 0;
    for (size_t r = 0; r < count; r++) {
        if (pla_fits(sample, r) && !pla_begins_as_comment(pla_line_at(sample, r)) &&
            !pla_is_gap(pla_cell_at(sample, r, 0))) {
            rows++;
            numbers += pla_kind_of(pla_cell_at(sample, r, 0)) == PLA_NUMBER;
        }
    }
    dialect->begins_with_number = numbers && 2 * numbers >= rows;
    for (size_t r = 0; r < count; r++) {
        /* Even above numbers, "#,name,type" is a header. */
        const bool may_be_header = r + 1 < count && !pla_count_kind(sample, r, PLA_NUMBER) &&
                                   pla_count_kind(sample, r + 1, PLA_NUMBER) && !kept;
        if (!pla_begins_as_comment(pla_line_at(sample, r)) ||
            (r + 1 == count && sample->row_width) ||
            (pla_fits(sample, r) && sample->syntax.separator != PLA_BLANKS &&
             (!dialect->begins_with_number || may_be_header)))
            sample->cells.records[kept++] = sample->cells.records[r];
    }
    sample->cells.record_count = kept;
}

static bool is_column_1(const char *item)
{
    return item && strcmp(item, "1") == 0;
}

/* R's write.table gives the row names no cell in the header. It quotes them, unless told not to. */
static bool lacks_corner(const struct pla_selection *selection, const struct pla_sample *sample,
                         size_t r)
{
    const size_t names = sample->width - 1;
    if (!names || pla_record_at(sample, r)->count != names || pla_filled_at(sample, r) != names)
        return false;
    if (is_column_1(selection->label) || is_column_1(selection->id) ||
        pla_names_find(&selection->excluded, "1", 0) != PLA_NONE)
        return names > 1 && pla_count_kind(sample, r, PLA_WORD) == names;
    return (names > 1 && is_named(selection, sample, r)) ||
           (pla_quote_of(pla_cell_at(sample, r, 0)) &&
            pla_quote_of(pla_cell_at(sample, r, names - 1)) &&
            pla_quote_of(pla_cell_at(sample, r + 1, 0)));
}

/* Returns the record at which the table begins, and says whether that is the header. */
static size_t find_table(struct pla_reader *reader, const struct pla_sample *sample,
                         bool *has_header)
{
    const enum pla_header_choice choice = reader->selection.header;
    const size_t last = sample->cells.record_count - 1;
    size_t first = 0;
    while (first < last && !pla_fits(sample, first))
        first++;
    size_t full = first;
    while (full < last && (pla_filled_at(sample, full) < sample->width || !pla_fits(sample, full)))
        full++;
    *has_header = choice != PLA_HEADER_NO && pla_fits(sample, first) &&
                  !(reader->dialect.header.count == sample->width &&
                    (reader->dialect.declared || (first == last && sample->row_width)));
    if (!*has_header)
        return choice == PLA_HEADER_NO || reader->dialect.declared ? 0 : first;
    /* A spreadsheet pads a title with separators, but a row's last cells may be gaps too. */
    if (full > first && pla_fits(sample, full) && judge(reader, sample, full) == NAMES)
        return full;
    while (first < full && pla_filled_at(sample, first) == 1 && pla_fits(sample, first + 1) &&
           (choice == PLA_HEADER_YES ||
            (reader->dialect.begins_with_number && pla_count_kind(sample, first, PLA_WORD))))
        first++;
    const enum line_kind kind = judge(reader, sample, first);
    if (kind != NAMES && first && lacks_corner(&reader->selection, sample, first - 1))
        return first - 1;
    if (kind == UNCLEAR && choice == PLA_HEADER_DETECT)
        refuse(reader, sample, first,
               "cannot tell whether \"%s\" is a header or a row; say --header yes or --header no");
    *has_header = kind == NAMES || choice == PLA_HEADER_YES;
    return first;
}

/* Exits unless line r, which is above the table, could not be a damaged row or header. */
static void check_title(const struct pla_reader *reader, const struct pla_sample *sample, size_t r,
                        bool has_header)
{
    const size_t filled = pla_filled_at(sample, r), words = pla_count_kind(sample, r, PLA_WORD);
    const bool is_prose = sample->syntax.separator == PLA_BLANKS;
    size_t numbers = 0;
    bool is_like_row = !is_prose && filled > sample->width;
    for (size_t k = 0; k < filled; k++) {
        const struct pla_span cell = pla_cell_at(sample, r, k);
        const bool is_number = pla_kind_of(cell) == PLA_NUMBER && !is_year(cell);
        numbers += is_number;
        is_like_row |= is_number ? k == 0 || !is_prose
                                 : (k == 0 && look_below(sample, r, 0, cell).recurs) ||
                                       (k + 1 == filled &&
                                        look_below(sample, r, sample->width - 1, cell).recurs);
    }
    if (numbers > words || (!has_header && is_like_row))
        refuse(reader, sample, r,
               "\"%s\" is neither a title nor a row like those after it; correct it, or begin it "
               "with \"# \"");
    /* Taking a header that is one name out for a title would shift every column's meaning. */
    if (!has_header && filled > 1 && pla_fits(sample, r + 1) &&
        (filled == sample->width + 1 || filled + 1 == sample->width))
        refuse(reader, sample, r,
               "\"%s\" has one name too few or too many for the rows; correct it, say -x 1 if the "
               "first column holds row names, or begin a title with \"# \"");
}

/* --header yes must not cost the first row, where the real header is damaged or in a comment. */
static void check_numeric_header(const struct pla_reader *reader, const struct pla_sample *sample,
                                 size_t r)
{
    const char *const end = sample->cells.text + pla_record_at(sample, r)->start, *line = end;
    while (line > sample->cells.text && (line == end || line[-1] != '\n'))
        line--;
    struct pla_names above = {};
    if (line < end && pla_begins_as_comment((struct pla_span){line, 1}))
        pla_names_parse(&above, (struct pla_span){line + 1, (size_t)(end - line) - 2},
                        sample->syntax.separator);
    if (r || above.count == sample->width)
        pla_die_at(reader->input.name,
                   r ? pla_record_at(sample, r - 1)->line + 1 : pla_record_at(sample, r)->line,
                   "this line %s, so --header yes would take the numbers below it for names; "
                   "%s if it is the header, and otherwise remove it",
                   r ? "does not fit the rows" : "is a comment",
                   r ? "correct it" : "quote its first cell");
    pla_names_free(&above);
}

/* A last column with no name that most rows leave empty is only a trailing separator. */
static void trim_width(struct pla_sample *sample, size_t header)
{
    while (sample->width > PLA_MAX(pla_filled_at(sample, header), 1) &&
           2 * look_below(sample, header, sample->width - 1, pla_span_of("")).filled + 1 <
               sample->cells.record_count - header - 1)
        sample->width--;
}

/* Names the columns and gives them roles. Returns how many records stand above the first row. */
static size_t settle_dense(struct pla_reader *reader, struct pla_sample *sample)
{
    struct pla_dialect *const dialect = &reader->dialect;
    bool has_header;
    sample->width = dialect->declared ? dialect->header.count : sample->width;
    drop_comments(dialect, sample);
    if (!sample->cells.record_count)
        return 0;
    const size_t first = find_table(reader, sample, &has_header);
    for (size_t r = 0; r < first; r++)
        check_title(reader, sample, r, has_header);
    if (has_header || dialect->header.count != sample->width) {
        pla_names_free(&dialect->header);
        dialect->unlabelled = false;
    }
    if (has_header) {
        trim_width(sample, first);
        pla_read_names(&dialect->header, sample, first, sample->width);
        free(dialect->history);
        dialect->history = nullptr;
    }
    dialect->first_line = pla_record_at(sample, first)->line + 1;
    const char *const fault = pla_assign_roles(&reader->columns, sample->width, &reader->selection,
                                               &dialect->header, has_header);
    if (fault)
        pla_die_at(reader->input.name, dialect->first_line, "%s", fault);
    /* No row has the empty first cell of a header from pandas. */
    dialect->header_is_like_row =
        has_header && reader->selection.header == PLA_HEADER_YES &&
        pla_cell_at(sample, first, 0).size && reader->columns.features &&
        pla_has_numeric_features(&reader->columns, &sample->cells, pla_record_at(sample, first));
    if (dialect->header_is_like_row)
        check_numeric_header(reader, sample, first);
    return first + has_header;
}

static size_t settle_sparse(struct pla_reader *reader, struct pla_sample *sample)
{
    sample->width = SIZE_MAX;
    drop_comments(&reader->dialect, sample);
    const bool is_lone = pla_record_at(sample, 0)->count == 1;
    if (sample->cells.record_count == 1 || reader->selection.header == PLA_HEADER_NO)
        return 0;
    if (reader->selection.header == PLA_HEADER_YES) {
        reader->dialect.header_is_like_row = is_lone;
        return 1;
    }
    if (is_lone && pla_kind_of(pla_cell_at(sample, 0, 0)) != PLA_NUMBER)
        refuse(reader, sample, 0,
               "cannot tell whether \"%s\" is a title or a row with no features; if a title, begin "
               "it with \"#\", and if a row, add the pair 1:0");
    return 0;
}

/* Numeric names, such as wavelengths, only rise or only fall, and the label's name is a word. */
static bool may_be_numeric_names(const struct pla_columns *columns, const struct pla_sample *sample)
{
    bool rises = false, falls = false;
    double previous = NAN, value;
    for (size_t k = 0; k < columns->count; k++) {
        if (columns->roles[k] == PLA_FEATURE &&
            pla_cell_number(pla_cell_at(sample, 0, k), &value)) {
            rises |= value >= previous;
            falls |= value <= previous;
            previous = value;
        }
    }
    return !(rises && falls) && pla_kind_of(pla_cell_at(sample, 0, columns->label)) == PLA_WORD;
}

size_t pla_take_heading(struct pla_reader *reader, struct pla_sample *sample)
{
    struct pla_dialect *const dialect = &reader->dialect;
    struct pla_input *const input = &reader->input;
    const bool sparse = sample->syntax.separator == PLA_PAIRS;
    const size_t above = (sparse ? settle_sparse : settle_dense)(reader, sample);
    const size_t count = sample->cells.record_count, end = input->passed;
    if (!count)
        return 0;
    const struct pla_record *const row = pla_record_at(sample, PLA_MIN(above, count - 1));
    /* Where cells may be text, "#" is text too, and a space is never a slip for a tab. */
    dialect->is_numeric =
        sparse || (reader->columns.features &&
                   pla_has_numeric_features(&reader->columns, &sample->cells, row));
    if (dialect->is_numeric && !sparse)
        dialect->syntax.tab_cells = dialect->syntax.spans ? 0 : sample->width;
    else if (!sparse && dialect->syntax.separator != PLA_BLANKS && dialect->syntax.comment == '#')
        dialect->syntax.comment = '\0';
    dialect->first_may_be_header =
        count == 1 && !above && !sparse && dialect->is_numeric && !dialect->header.count &&
        !reader->selection.expected && reader->selection.header == PLA_HEADER_DETECT &&
        dialect->syntax.separator != PLA_BLANKS && may_be_numeric_names(&reader->columns, sample);
    for (size_t r = 0; r < above; r++)
        pla_names_add(&dialect->titles, pla_line_at(sample, r));
    const size_t taken = above ? pla_record_at(sample, above - 1)->end + 1 : 0;
    reader->lines = pla_count_of((struct pla_span){sample->cells.text, taken}, '\n');
    reader->line = row->line + 1;
    pla_input_skip(input, taken);
    /* Lines below a header are read even if all begin as comments do, since they may be rows. */
    return (above < count ? row->end + 1 : end) - taken;
}
