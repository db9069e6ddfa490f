/* Finds the first row, looking ahead where one line alone could be a title, a header or a row. */
#include <math.h>
#include <stdlib.h>

#include "rows/finder.h"

enum { MOST_LOOKAHEAD = 1 << 16 };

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
static bool look_ahead(struct pla_finder *finder, size_t *ahead, struct pla_span *found)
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
static bool sparse_rows_follow(struct pla_finder *finder)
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
static bool is_dated_title(struct pla_finder *finder)
{
    const struct pla_census census = pla_census_of(&finder->row, NULL);
    size_t ahead = finder->line.size + 1;
    struct pla_span next;
    if (census.numbers || !census.years || !census.words || finder->header != PLA_NO_TITLE ||
        !look_ahead(finder, &ahead, &next))
        return false;
    pla_split(&finder->held, next, finder->layout->separator);
    return finder->held.filled != finder->row.filled ||
           pla_first_non_number(finder->layout, &finder->held) < finder->row.filled;
}

/* Rising or falling numbers, such as years or wavelengths, and a word that is unlike a label. */
static bool might_be_header(struct pla_finder *finder)
{
    const struct pla_layout *const layout = finder->layout;
    if (layout->separator != PLA_BLANKS && pla_counts_from_zero(&finder->row, 0))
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

/* Under a title that is one word short, do the first cells count up, as R and pandas name rows? */
static bool might_have_row_names(struct pla_finder *finder)
{
    const struct pla_layout *const layout = finder->layout;
    double first, value;
    if (!layout->titles.count || layout->header.count || layout->separator != PLA_BLANKS ||
        layout->roles[0] != PLA_FEATURE || !pla_cell_number(pla_cell(&finder->row, 0), &first) ||
        (first != 0 && first != 1))
        return false;
    pla_split_title(finder, layout->titles.count - 1);
    bool counting = finder->held.filled + 1 == layout->cells && layout->cells > 2;
    struct pla_span next;
    for (size_t k = 1, ahead = finder->line.size + 1; counting && k < 3; k++) {
        if (!look_ahead(finder, &ahead, &next))
            return false;
        pla_split(&finder->held, next, PLA_BLANKS);
        counting =
            pla_cell_number(pla_cell(&finder->held, 0), &value) && value == first + (double)k;
    }
    return counting;
}

enum verdict { TITLE, ROW, FAULT };

static enum verdict judge_line(struct pla_finder *finder)
{
    struct pla_layout *const layout = finder->layout;
    const struct pla_span line = pla_text_span(&finder->line);
    layout->separator = PLA_BLANKS;
    finder->header = PLA_NO_TITLE;
    layout->sparse = is_sparse(&finder->row, line) || sparse_rows_follow(finder);
    if (layout->sparse)
        return ROW;

    const bool automatic = finder->choice == PLA_HEADER_AUTO;
    if (!pla_find_separator(finder)) {
        struct pla_census census = {0};
        const char separator = pla_guess_separator(finder, line, &census);
        pla_split(&finder->row, line, separator);
        const bool unnamed_index =
            !pla_cell(&finder->row, 0).size && pla_counts_from_zero(&finder->row, 1);
        if (finder->choice != PLA_HEADER_NO && (census.numbers <= census.words || unnamed_index))
            return TITLE;
        if (finder->choice == PLA_HEADER_YES && !layout->titles.count)
            return TITLE;
        /* The reader will say what is wrong with it. */
        if (!pla_adopt(finder, separator))
            return FAULT;
    } else if (automatic && is_dated_title(finder)) {
        return TITLE;
    } else if (might_have_row_names(finder)) {
        pla_fail_at(finder->fault, finder->input->name, layout->first_line,
                    "the first column may hold row names, since the line above has one name too "
                    "few; say -x 1 if so, or else begin that line with \"#\"");
        return FAULT;
    } else if (automatic && !layout->header.count && might_be_header(finder)) {
        pla_fail_at(finder->fault, finder->input->name, layout->first_line,
                    "cannot tell whether \"%s\" is a header or a row; say --header yes or "
                    "--header no",
                    PLA_SHOW(line));
        return FAULT;
    }
    return finder->choice == PLA_HEADER_YES && !layout->header.count ? TITLE : ROW;
}

static bool find(struct pla_finder *finder)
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
        layout->labelled |= pla_comment_value(line, "label", &names) && pla_among(names, "last");
        if (pla_is_skipped(line)) {
            if (finder->comments.count < PLA_MOST_TITLES) {
                finder->comment_lines[finder->comments.count] = layout->first_line;
                pla_names_add(&finder->comments, line);
            }
            continue;
        }
        finder->line.size = 0;
        pla_put(&finder->line, line);
        const enum verdict verdict = judge_line(finder);
        if (verdict != TITLE) {
            layout->has_rows = true;
            return verdict == ROW && pla_judge_titles(finder) && pla_judge_comments(finder);
        }
        layout->title_lines[layout->titles.count] = layout->first_line;
        pla_names_add(&layout->titles, pla_text_span(&finder->line));
    }
    return pla_judge_rowless(finder);
}

bool pla_find_layout(struct pla_layout *layout, struct pla_input *input,
                     const struct pla_selection *selection, enum pla_header_choice choice,
                     struct pla_fault *fault)
{
    struct pla_finder finder = {
        .layout = layout, .input = input, .selection = selection, .choice = choice, .fault = fault};
    *layout = (struct pla_layout){.told_of_header = choice == PLA_HEADER_YES};
    const bool found = find(&finder);
    free(finder.line.bytes);
    pla_cells_free(&finder.row);
    pla_cells_free(&finder.held);
    pla_names_free(&finder.commented);
    pla_names_free(&finder.comments);
    return found;
}

void pla_layout_free(struct pla_layout *layout)
{
    free(layout->roles);
    pla_names_free(&layout->header);
    pla_names_free(&layout->titles);
    *layout = (struct pla_layout){0};
}
