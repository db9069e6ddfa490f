/*
 * Lines are held as titles until one reads as a row. That row fixes the separator and the width,
 * and only then are the held lines judged, so that a broken first row is never lost as a title.
 */
#include "rows/layout.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_LOOKAHEAD = 1 << 16 };
#define NO_TITLE SIZE_MAX

static const char maybe_header[] =
    "correct it, leave the column out with -x, or say --header yes if this line names the columns";

struct finder {
    struct pla_layout *layout;
    struct pla_input *input;
    const struct pla_selection *selection;
    enum pla_header_choice choice;
    struct pla_fault *fault;
    struct pla_text line;       /* the one being tried as the first row */
    struct pla_cells row, held; /* its cells, and a title's or a later line's */
    struct pla_names commented; /* from "# columns:" */
    size_t header;              /* which title is as wide as the row */
    size_t label;               /* which cell is the label */
};

struct census {
    size_t numbers, years, words;
};

static bool is_year(struct pla_span cell)
{
    double value;
    return pla_bare(cell).size == 4 && pla_cell_number(cell, &value) && value >= 1800 &&
           value <= 2100;
}

/* Counts the cells that have the role, or all of them if there are no roles. */
static struct census census_of(const struct pla_cells *cells, const uint8_t *roles)
{
    struct census census = {0};
    for (size_t k = 0; k < cells->filled; k++) {
        if (roles && roles[k] != PLA_FEATURE)
            continue;
        const enum pla_cell_kind kind = pla_kind_of(pla_cell(cells, k));
        census.words += kind == PLA_WORD;
        if (kind == PLA_NUMBER)
            ++*(is_year(pla_cell(cells, k)) ? &census.years : &census.numbers);
    }
    return census;
}

static void split_title(struct finder *finder, size_t title)
{
    pla_split(&finder->held, pla_span_of(finder->layout->titles.items[title]),
              finder->layout->separator);
}

/* R's write.table quotes the row names, and gives their column no cell in the header. */
static bool lacks_corner(const struct finder *finder)
{
    return finder->held.filled && finder->held.filled + 1 == finder->row.filled &&
           pla_is_quoted(pla_cell(&finder->held, 0)) && pla_is_quoted(pla_cell(&finder->row, 0)) &&
           pla_is_quoted(pla_cell(&finder->held, finder->held.filled - 1));
}

/* A header sets the width where the row ends in empty cells: those are missing, not padding. */
static void find_header(struct finder *finder)
{
    struct pla_layout *const layout = finder->layout;
    pla_names_free(&layout->header);
    layout->cells = finder->row.filled;
    for (finder->header = layout->titles.count; finder->header-- > 0;) {
        split_title(finder, finder->header);
        const size_t width = finder->held.filled;
        if (lacks_corner(finder))
            pla_names_add(&layout->header, pla_span_of(""));
        else if (width >= finder->row.filled && width <= finder->row.count)
            layout->cells = width;
        else
            continue;
        for (size_t k = 0; k < width; k++)
            pla_names_add_cell(&layout->header, pla_cell(&finder->held, k));
        return;
    }
    if (finder->commented.count == layout->cells)
        pla_names_copy(&layout->header, &finder->commented);
}

static bool adopt(struct finder *finder, char separator)
{
    struct pla_layout *const layout = finder->layout;
    layout->separator = separator;
    pla_split(&finder->row, pla_text_span(&finder->line), separator);
    find_header(finder);
    free(layout->roles);
    layout->roles = pla_allocate(layout->cells, 1);
    struct pla_fault cause;
    if (!pla_assign_roles(layout->roles, layout->cells, finder->selection, &layout->header, true,
                          &cause))
        return pla_fail_at(finder->fault, finder->input->name, layout->first_line, "%s",
                           cause.message);
    finder->label =
        (size_t)((uint8_t *)memchr(layout->roles, PLA_LABEL, layout->cells) - layout->roles);
    return true;
}

/* The first feature cell that is not a number, or the width. */
static size_t first_non_number(const struct pla_layout *layout, const struct pla_cells *cells)
{
    size_t k = 0;
    while (k < layout->cells &&
           (layout->roles[k] != PLA_FEATURE || pla_kind_of(pla_cell(cells, k)) == PLA_NUMBER))
        k++;
    return k;
}

static bool reads_as_row(struct finder *finder, char separator)
{
    const struct pla_layout *const layout = finder->layout;
    if (!adopt(finder, separator) || first_non_number(layout, &finder->row) < layout->cells)
        return false;
    return memchr(layout->roles, PLA_FEATURE, layout->cells) ||
           pla_kind_of(pla_cell(&finder->row, finder->label)) == PLA_NUMBER;
}

/*
 * A lone tab more often comes before the label of a blank-separated row than between two cells.
 * Blanks come before commas, which may be decimal: "1,5 2" is two numbers.
 */
static bool find_separator(struct finder *finder)
{
    const char *const line = pla_text_string(&finder->line);
    const bool tabs = strchr(line, '\t') != strrchr(line, '\t');
    const bool by_tabs_first = tabs || finder->layout->titles.count;
    for (const char *separator = by_tabs_first ? ";\t ," : "; \t,"; *separator; separator++) {
        if (*separator != PLA_BLANKS && !strchr(line, *separator))
            continue;
        if (!reads_as_row(finder, *separator))
            continue;
        const struct pla_span label = pla_cell(&finder->row, finder->label);
        const bool splits =
            finder->row.count > 1 || (*separator == PLA_BLANKS && !strchr(line, ','));
        if (splits && (*separator != '\t' || finder->header != NO_TITLE ||
                       pla_kind_of(label) != PLA_NUMBERLIKE ||
                       (pla_split(&finder->held, label, PLA_BLANKS),
                        census_of(&finder->held, NULL).words || finder->held.count == 1)))
            return true;
    }
    return false;
}

/* For a line that is no row: the separator that makes the most sense of it. */
static char guess_separator(struct finder *finder, struct pla_span line, struct census *census)
{
    char best = PLA_BLANKS;
    size_t best_merit = 0;
    for (const char *separator = ";\t, "; *separator; separator++) {
        pla_split(&finder->held, line, *separator);
        const struct census found = census_of(&finder->held, NULL);
        const size_t merit = 2 * (found.numbers + found.years) + finder->held.count;
        if (merit > best_merit) {
            best = finder->held.count > 1 ? *separator : PLA_BLANKS;
            best_merit = merit;
            *census = found;
        }
    }
    return best;
}

static bool is_sparse(struct pla_cells *cells, struct pla_span line)
{
    pla_split(cells, line, PLA_BLANKS);
    bool pairs = cells->count > 0;
    for (size_t k = cells->count > 1; pairs && k < cells->count; k++)
        pairs = pla_is_pair(pla_cell(cells, k)) && !pla_begins(pla_cell(cells, k), "\"");
    /* "Exported 10:30:15" is a title, and "10:30,5,1" a dense row. */
    for (size_t k = 0; pairs && k < cells->count; k++) {
        const struct pla_span cell = pla_cell(cells, k);
        const char *const colon = memchr(cell.bytes, ':', cell.size);
        if (pla_is_pair(cell))
            pairs =
                cells->count > 2 ||
                pla_kind_of(pla_after(cell, (size_t)(colon + 1 - cell.bytes))) != PLA_NUMBERLIKE;
    }
    return pairs;
}

/*
 * Gives the next line that is not skipped, `*ahead` bytes or more into the input. It gives up on
 * one that is slow to come, because a filter must answer a line as it arrives.
 */
static bool look_ahead(struct finder *finder, size_t *ahead, struct pla_span *found)
{
    struct pla_line line;
    struct pla_fault later;
    while (*ahead < MOST_LOOKAHEAD + finder->line.size &&
           pla_input_is_prompt(finder->input, *ahead) &&
           pla_input_peek(finder->input, *ahead, &line, &later) && line.bytes) {
        *ahead += line.size + 1;
        *found = pla_tidy(line);
        if (!pla_is_skipped(*found))
            return true;
    }
    return false;
}

/* A sparse row with no features is only a label. The lines after it tell. */
static bool sparse_rows_follow(struct finder *finder)
{
    struct pla_span line = pla_text_span(&finder->line);
    double value;
    if (!pla_cell_number(line, &value) || value != floor(value))
        return false;
    for (size_t ahead = finder->line.size + 1; look_ahead(finder, &ahead, &line);) {
        if (is_sparse(&finder->held, line))
            return true;
        if (finder->held.count > 1)
            break;
    }
    return false;
}

/* "2024 results" could be a feature and a label, unless the next line is unlike it. */
static bool is_dated_title(struct finder *finder)
{
    const struct census census = census_of(&finder->row, NULL);
    size_t ahead = finder->line.size + 1;
    struct pla_span next;
    if (census.numbers || !census.years || !census.words || finder->header != NO_TITLE ||
        !look_ahead(finder, &ahead, &next))
        return false;
    pla_split(&finder->held, next, finder->layout->separator);
    return finder->held.filled != finder->row.filled ||
           first_non_number(finder->layout, &finder->held) < finder->row.filled;
}

/* Do the cells from `first` count 0, 1, 2 ..., as pandas names columns? A word may end them. */
static bool counts_from_zero(const struct pla_cells *cells, size_t first)
{
    size_t k = first;
    double value;
    while (k < cells->filled && pla_cell_number(pla_cell(cells, k), &value) &&
           value == (double)(k - first) && !pla_holds(pla_cell(cells, k), '.'))
        k++;
    return k - first >= 3 && (k == cells->filled || (first && k + 1 == cells->filled &&
                                                     pla_kind_of(pla_cell(cells, k)) == PLA_WORD));
}

/* Rising or falling numbers, such as years or wavelengths, and a word that is unlike a label. */
static bool might_be_header(struct finder *finder)
{
    const struct pla_layout *const layout = finder->layout;
    if (layout->separator != PLA_BLANKS && counts_from_zero(&finder->row, 0))
        return true;
    const struct pla_span label = pla_bare(pla_cell(&finder->row, finder->label));
    /* A row from plaaug has been through this test already. */
    if (pla_kind_of(label) != PLA_WORD || pla_begins(pla_text_span(&finder->line), "1 "))
        return false;
    bool rises = false, falls = false;
    double previous = NAN, value;
    for (size_t k = 0; k < layout->cells; k++) {
        if (layout->roles[k] != PLA_FEATURE || !pla_cell_number(pla_cell(&finder->row, k), &value))
            continue;
        rises |= value >= previous;
        falls |= value <= previous;
        previous = value;
    }
    if (rises && falls)
        return false;
    if (pla_among(label, "class label labels target species category outcome diagnosis type"))
        return true;
    size_t ahead = finder->line.size + 1;
    struct pla_span next;
    if (!look_ahead(finder, &ahead, &next))
        return false;
    pla_split(&finder->held, next, layout->separator);
    return finder->held.filled == layout->cells &&
           pla_kind_of(pla_cell(&finder->held, finder->label)) == PLA_NUMBER;
}

/* Is the title in finder->held, which is as wide as the row, really a row with a fault in it? */
static bool is_broken_row(struct finder *finder)
{
    const struct pla_cells *const held = &finder->held;
    if (held->filled != finder->layout->cells ||
        (!pla_cell(held, 0).size && counts_from_zero(held, 1)))
        return false;
    const struct census census = census_of(held, finder->layout->roles);
    const struct pla_span label = pla_bare(pla_cell(held, finder->label));
    if (held->filled == 1)
        return pla_kind_of(label) != PLA_WORD;
    bool broken = census.numbers || (pla_kind_of(label) == PLA_NUMBER && !is_year(label)) ||
                  pla_same(label, pla_bare(pla_cell(&finder->row, finder->label))) ||
                  (!census.words && memchr(finder->layout->roles, PLA_FEATURE, held->filled));
    for (size_t k = 0; k < held->filled; k++)
        broken |= is_year(pla_cell(held, k)) && is_year(pla_cell(&finder->row, k));
    return broken;
}

static bool fail_title(struct finder *finder, size_t title, const uint8_t *roles)
{
    size_t k = 0;
    while (k + 1 < finder->held.filled && ((roles && roles[k] != PLA_FEATURE) ||
                                           pla_kind_of(pla_cell(&finder->held, k)) == PLA_NUMBER))
        k++;
    if (pla_kind_of(pla_cell(&finder->held, k)) == PLA_NUMBER || (roles && roles[k] != PLA_FEATURE))
        return pla_fail_at(finder->fault, finder->input->name, finder->layout->title_lines[title],
                           "\"%s\" is neither a title nor a row like those after it; correct it, "
                           "or begin it with \"#\"",
                           PLA_SHOW_STRING(finder->layout->titles.items[title]));
    return pla_fail_number(finder->fault, finder->input->name, finder->layout->title_lines[title],
                           k + 1, pla_cell(&finder->held, k), maybe_header);
}

static bool judge_titles(struct finder *finder)
{
    const struct pla_layout *const layout = finder->layout;
    const size_t count = layout->titles.count;
    if (finder->header != NO_TITLE && finder->choice == PLA_HEADER_AUTO) {
        split_title(finder, finder->header);
        if (is_broken_row(finder))
            return fail_title(finder, finder->header, layout->roles);
    }
    for (size_t title = 0; title < count; title++) {
        split_title(finder, title);
        const struct census census = census_of(&finder->held, NULL);
        const bool after_header = finder->header != NO_TITLE && title > finder->header;
        if (title != finder->header && census.numbers > (after_header ? 0 : census.words))
            return fail_title(finder, title, NULL);
    }
    /* Taking a header that is one name out for a title would shift every column's meaning. */
    const size_t names = finder->held.filled;
    if (count && finder->header == NO_TITLE && layout->separator != PLA_BLANKS && names > 1 &&
        (names == layout->cells + 1 || names + 1 == layout->cells) &&
        census_of(&finder->held, NULL).words == names &&
        !strstr(layout->titles.items[count - 1], ", "))
        return pla_fail_at(finder->fault, finder->input->name, layout->first_line,
                           "the row has %zu columns, but line %llu names %zu; correct one of them, "
                           "or begin that line with \"#\"",
                           layout->cells, (unsigned long long)layout->title_lines[count - 1],
                           names);
    return true;
}

/* No row came. A lone header is an empty table; anything else was meant as rows. */
static bool judge_rowless(struct finder *finder)
{
    struct pla_layout *const layout = finder->layout;
    const size_t count = layout->titles.count;
    struct census census = {0};
    size_t title = 0;
    for (; title < count; title++) {
        layout->separator =
            guess_separator(finder, pla_span_of(layout->titles.items[title]), &census);
        if (census.numbers || title + 1 == count)
            break;
    }
    if (count == 0 || (count == 1 && (finder->choice == PLA_HEADER_YES ||
                                      (layout->separator != PLA_BLANKS && !census.numbers))))
        return true;
    title = census.numbers ? title : count > 1;
    /* As a row, with the title before it as its header, it shows which cell is at fault. */
    struct pla_names titles = layout->titles;
    finder->line.size = 0;
    pla_put_string(&finder->line, titles.items[title]);
    layout->first_line = layout->title_lines[title];
    layout->titles.count = title;
    const bool adopted =
        adopt(finder, guess_separator(finder, pla_text_span(&finder->line), &census));
    layout->titles = titles;
    split_title(finder, title);
    return adopted && fail_title(finder, title, layout->cells > 1 ? layout->roles : NULL);
}

enum verdict { TITLE, ROW, FAULT };

static enum verdict judge_line(struct finder *finder)
{
    struct pla_layout *const layout = finder->layout;
    const struct pla_span line = pla_text_span(&finder->line);
    layout->separator = PLA_BLANKS;
    finder->header = NO_TITLE;
    layout->sparse = is_sparse(&finder->row, line) || sparse_rows_follow(finder);
    if (layout->sparse)
        return ROW;

    const bool automatic = finder->choice == PLA_HEADER_AUTO;
    if (!find_separator(finder)) {
        struct census census = {0};
        const char separator = guess_separator(finder, line, &census);
        pla_split(&finder->row, line, separator);
        const bool unnamed_index =
            !pla_cell(&finder->row, 0).size && counts_from_zero(&finder->row, 1);
        if (finder->choice != PLA_HEADER_NO && (census.numbers <= census.words || unnamed_index))
            return TITLE;
        if (finder->choice == PLA_HEADER_YES && !layout->titles.count)
            return TITLE;
        /* The reader will say what is wrong with it. */
        if (!adopt(finder, separator))
            return FAULT;
    } else if (automatic && is_dated_title(finder)) {
        return TITLE;
    } else if (automatic && !layout->header.count && might_be_header(finder)) {
        pla_fail_at(finder->fault, finder->input->name, layout->first_line,
                    "cannot tell whether \"%s\" is a header or a row; say --header yes or "
                    "--header no",
                    PLA_SHOW(line));
        return FAULT;
    }
    return finder->choice == PLA_HEADER_YES && !layout->header.count ? TITLE : ROW;
}

static bool find(struct finder *finder)
{
    struct pla_layout *const layout = finder->layout;
    struct pla_input *const input = finder->input;
    for (struct pla_line raw; layout->titles.count < PLA_MOST_TITLES; pla_input_pass(input, raw)) {
        if (!pla_input_peek(input, 0, &raw, finder->fault))
            return false;
        if (!raw.bytes)
            break;
        struct pla_span line = pla_tidy(raw), names;
        layout->first_line = input->lines_used + 1;
        if (!pla_check_line(line, input->name, layout->first_line, finder->fault))
            return false;
        if (pla_comment_value(line, "columns", &names)) {
            pla_names_free(&finder->commented);
            pla_names_parse(&finder->commented, names, PLA_BLANKS);
        }
        if (pla_is_skipped(line))
            continue;
        finder->line.size = 0;
        pla_put(&finder->line, line);
        const enum verdict verdict = judge_line(finder);
        if (verdict != TITLE) {
            layout->has_rows = true;
            return verdict == ROW && judge_titles(finder);
        }
        layout->title_lines[layout->titles.count] = layout->first_line;
        pla_names_add(&layout->titles, pla_text_span(&finder->line));
    }
    return judge_rowless(finder);
}

bool pla_find_layout(struct pla_layout *layout, struct pla_input *input,
                     const struct pla_selection *selection, enum pla_header_choice choice,
                     struct pla_fault *fault)
{
    struct finder finder = {
        .layout = layout, .input = input, .selection = selection, .choice = choice, .fault = fault};
    *layout = (struct pla_layout){0};
    const bool found = find(&finder);
    free(finder.line.bytes);
    pla_cells_free(&finder.row);
    pla_cells_free(&finder.held);
    pla_names_free(&finder.commented);
    return found;
}

void pla_layout_free(struct pla_layout *layout)
{
    free(layout->roles);
    pla_names_free(&layout->header);
    pla_names_free(&layout->titles);
    *layout = (struct pla_layout){0};
}
