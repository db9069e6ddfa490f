/* Whether the lines held before the first row really were titles and comments. */
#include <ctype.h>

#include "rows/finder.h"

bool pla_counts_from_zero(const struct pla_cells *cells, size_t first)
{
    size_t k = first;
    double value;
    while (k < cells->filled && pla_cell_number(pla_cell(cells, k), &value) &&
           value == (double)(k - first) && !pla_holds(pla_cell(cells, k), '.'))
        k++;
    return k - first >= 3 && (k == cells->filled || (first && k + 1 == cells->filled &&
                                                     pla_kind_of(pla_cell(cells, k)) == PLA_WORD));
}

/* Is the title in finder->held, which is as wide as the row, really a row with a fault in it? */
static bool is_broken_row(struct pla_finder *finder)
{
    const struct pla_cells *const held = &finder->held;
    if (held->filled != finder->layout->cells ||
        (!pla_cell(held, 0).size && pla_counts_from_zero(held, 1)))
        return false;
    const struct pla_census census = pla_census_of(held, finder->layout->roles);
    const struct pla_span label = pla_bare(pla_cell(held, finder->label));
    if (held->filled == 1)
        return pla_kind_of(label) != PLA_WORD;
    bool broken = census.numbers || (pla_kind_of(label) == PLA_NUMBER && !pla_is_year(label)) ||
                  pla_same(label, pla_bare(pla_cell(&finder->row, finder->label))) ||
                  (!census.words && memchr(finder->layout->roles, PLA_FEATURE, held->filled));
    for (size_t k = 0; k < held->filled; k++)
        broken |= pla_is_year(pla_cell(held, k)) && pla_is_year(pla_cell(&finder->row, k));
    return broken;
}

static bool fail_title(struct pla_finder *finder, size_t title, const uint8_t *roles)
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
                           k + 1, pla_cell(&finder->held, k), PLA_FIRST_ROW_ADVICE);
}

static bool has_letter(const char *name)
{
    while (*name && !isalpha((unsigned char)*name) && (unsigned char)*name < 0x80)
        name++;
    return *name;
}

/* Another line could be the header, or this one has a name such as "-". */
static bool is_doubtful_header(struct pla_finder *finder)
{
    const struct pla_layout *const layout = finder->layout;
    bool doubtful = false;
    for (size_t k = 0; k < layout->header.count; k++)
        doubtful |= layout->roles[k] == PLA_FEATURE && !has_letter(layout->header.items[k]);
    for (size_t title = 0; title < finder->header; title++) {
        pla_split_title(finder, title);
        doubtful |= finder->held.filled == layout->cells;
    }
    return doubtful;
}

static bool is_like_row(const struct pla_layout *layout, const struct pla_cells *cells)
{
    if (layout->sparse)
        return cells->filled == 1;
    return cells->filled <= layout->cells && cells->count >= layout->cells &&
           pla_first_non_number(layout, cells) == layout->cells;
}

bool pla_check_comment(const struct pla_layout *layout, struct pla_span line, const char *file,
                       uint64_t number, struct pla_fault *fault)
{
    line = pla_trim(line);
    if (layout->sparse || layout->roles[0] == PLA_FEATURE || line.size < 2 ||
        !strchr("#%@", line.bytes[0]) || !isalnum((unsigned char)line.bytes[1]))
        return true;
    struct pla_cells cells = {0};
    pla_split(&cells, line, layout->separator);
    const bool like_row = cells.filled == layout->cells && cells.filled > 1 &&
                          pla_first_non_number(layout, &cells) == layout->cells;
    pla_cells_free(&cells);
    return !like_row ||
           pla_fail_at(fault, file, number,
                       "cannot tell whether \"%s\" is a comment or a row; put a blank after the "
                       "\"%c\" of a comment, or quote the first cell of a row",
                       PLA_SHOW(line), line.bytes[0]);
}

bool pla_repeats_title(const struct pla_layout *layout, struct pla_span line)
{
    for (size_t i = 0; i < layout->titles.count; i++)
        if (pla_same(pla_trim(line), pla_trim(pla_span_of(layout->titles.items[i]))))
            return true;
    return false;
}

bool pla_check_repeat(const struct pla_layout *layout, struct pla_span line, const char *file,
                      uint64_t number, struct pla_fault *fault)
{
    struct pla_cells cells = {0};
    pla_split(&cells, line, layout->separator);
    /* No row has the empty first cell of a header from pandas. */
    const bool doubtful =
        layout->told_of_header && is_like_row(layout, &cells) && pla_cell(&cells, 0).size;
    pla_cells_free(&cells);
    return !doubtful ||
           pla_fail_at(
               fault, file, number,
               "cannot tell whether \"%s\" is the header again or a row; name files one by "
               "one instead of joining them, or remove the header and leave out --header yes",
               PLA_SHOW(pla_trim(line)));
}

/* With --header yes, a header in a comment must not cost the first row. */
static bool hides_header(struct pla_finder *finder, struct pla_span comment)
{
    if (finder->choice != PLA_HEADER_YES || finder->header == PLA_NO_TITLE ||
        !pla_begins(comment, "#"))
        return false;
    pla_split_title(finder, finder->header);
    if (pla_first_non_number(finder->layout, &finder->held) < finder->layout->cells)
        return false;
    pla_split(&finder->held, pla_after(comment, 1), finder->layout->separator);
    return finder->held.filled == finder->layout->cells;
}

bool pla_judge_comments(struct pla_finder *finder)
{
    for (size_t k = 0; k < finder->comments.count; k++) {
        const struct pla_span comment = pla_span_of(finder->comments.items[k]);
        const uint64_t line = finder->comment_lines[k];
        if (hides_header(finder, comment))
            return pla_fail_at(
                finder->fault, finder->input->name, line,
                "\"%s\" is a comment, so --header yes would take the numbers below it for names; "
                "remove the \"#\" if it is the header, and otherwise the line",
                PLA_SHOW(comment));
        if (!pla_check_comment(finder->layout, comment, finder->input->name, line, finder->fault))
            return false;
    }
    return true;
}

bool pla_judge_titles(struct pla_finder *finder)
{
    struct pla_layout *const layout = finder->layout;
    const size_t count = layout->titles.count;
    if (finder->header != PLA_NO_TITLE && finder->choice == PLA_HEADER_AUTO) {
        pla_split_title(finder, finder->header);
        if (is_broken_row(finder))
            return fail_title(finder, finder->header, layout->roles);
        if (is_doubtful_header(finder))
            layout->doubtful_header = layout->title_lines[finder->header];
    }
    for (size_t title = 0; title < count; title++) {
        pla_split_title(finder, title);
        const struct pla_census census = pla_census_of(&finder->held, NULL);
        const bool after_header = finder->header != PLA_NO_TITLE && title > finder->header;
        if (title != finder->header && census.numbers > (after_header ? 0 : census.words))
            return fail_title(finder, title, NULL);
        const bool like_row = is_like_row(layout, &finder->held);
        if (like_row && layout->sparse && !layout->told_of_header)
            return pla_fail_at(finder->fault, finder->input->name, layout->title_lines[title],
                               "cannot tell whether \"%s\" is a title or a row with no features; "
                               "if a title, begin it with \"#\", and if a row, add the pair 1:0",
                               PLA_SHOW_STRING(layout->titles.items[title]));
        layout->row_like_title |= like_row;
    }
    /* Taking a header that is one name out for a title would shift every column's meaning. */
    const size_t names = finder->held.filled;
    if (count && finder->header == PLA_NO_TITLE && layout->separator != PLA_BLANKS && names > 1 &&
        (names == layout->cells + 1 || names + 1 == layout->cells) &&
        pla_census_of(&finder->held, NULL).words == names &&
        !strstr(layout->titles.items[count - 1], ", "))
        return pla_fail_at(
            finder->fault, finder->input->name, layout->first_line,
            "the row has %zu columns, but line %llu names %zu; correct one of them, "
            "say -x 1 if the first column holds row names, or begin that line with \"#\"",
            layout->cells, (unsigned long long)layout->title_lines[count - 1], names);
    return true;
}

bool pla_judge_rowless(struct pla_finder *finder)
{
    struct pla_layout *const layout = finder->layout;
    const size_t count = layout->titles.count;
    struct pla_census census = {0};
    size_t title = 0;
    for (; title < count; title++) {
        layout->separator =
            pla_guess_separator(finder, pla_span_of(layout->titles.items[title]), &census);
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
        pla_adopt(finder, pla_guess_separator(finder, pla_text_span(&finder->line), &census));
    layout->titles = titles;
    pla_split_title(finder, title);
    return adopted && fail_title(finder, title, layout->cells > 1 ? layout->roles : NULL);
}
