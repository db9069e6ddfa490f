/*
 * Stage 1: how is this file written? A sample of its first lines is split by each separator, and
 * the one under which most lines have the same width wins. The sample ends early at a line that is
 * plainly a row, so a live stream is answered at once. Only the text decides that, never its
 * timing. heading.c then finds the titles and the header.
 */
#include "dialect.h"

#include "arff.h"
#include "comments.h"
#include "heading.h"
#include "messages.h"

enum { MOST_LINES = 200, MOST_BYTES = 1 << 20 };

/* Quotes may be just text, so a separator is tried in two ways. The first wins a tie. */
static const struct pla_syntax candidates[] = {
    {'\t', .spans = false},      {'\t', .spans = true, .plain_apostrophes = true},
    {';', .spans = true},        {';', .spans = true, .plain_apostrophes = true},
    {'|', .spans = true},        {'|', .spans = true, .plain_apostrophes = true},
    {',', .spans = true},        {',', .spans = true, .plain_apostrophes = true},
    {PLA_BLANKS, .spans = false}};
enum { CANDIDATES = PLA_COUNT(candidates), BY_BLANKS = CANDIDATES - 1 };

struct search {
    struct pla_reader *reader;
    struct pla_sample samples[CANDIDATES];
    size_t first_byte, last_byte; /* where the first and the last line of the sample begin */
    size_t lines;                 /* that cannot be comments */
    bool has_quotes;
};

/* Takes what a comment above the rows says about them. */
static void read_comment(struct pla_reader *reader, struct pla_span line)
{
    struct pla_dialect *const dialect = &reader->dialect;
    struct pla_span value;
    if (pla_comment_value(line, "columns", &value))
        dialect->unlabelled = pla_parse_columns(value, &dialect->header, &dialect->history);
    dialect->labelled |= pla_comment_value(line, "label", &value) && pla_among(value, "last");
}

/* A line such as "#f00,1,no" begins as a comment does, but may be a row. */
static bool is_surely_comment(const struct pla_dialect *dialect, struct pla_span line)
{
    return pla_is_comment(line) &&
           (dialect->syntax.comment == '%' || !pla_begins_as_comment(line) || line.size == 1 ||
            line.bytes[1] == ' ');
}

/* Adds the text through the next line that may be a row. Returns false at the end. */
static bool read_line(struct search *search)
{
    struct pla_reader *const reader = search->reader;
    struct pla_input *const input = &reader->input;
    for (struct pla_span line; search->last_byte = input->passed, pla_next_line(input, &line);) {
        if (input->passed > PLA_LONGEST_LINE + MOST_BYTES)
            pla_die_at(input->name, input->line, "there is no row within the limit of 256 MiB");
        if (pla_is_failure(line))
            pla_die_of_failure(input, input->line, line);
        line = pla_trim(line);
        if (!search->lines)
            pla_read_arff_line(&reader->dialect, input, line);
        if (!is_surely_comment(&reader->dialect, line)) {
            search->first_byte = search->lines ? search->first_byte : search->last_byte;
            search->lines += !pla_begins_as_comment(line) || reader->selection.expected;
            search->has_quotes |=
                !reader->dialect.declared && (pla_holds(line, '"') || pla_holds(line, '\''));
            return true;
        }
        read_comment(reader, line);
    }
    if (input->fault)
        pla_input_close(input, input->line);
    return false;
}

/* Splits the sample from this byte on. Returns false if it ends within quotes. */
static bool split(struct search *search, struct pla_sample *sample, size_t from, bool more_to_come)
{
    const struct pla_reader *const reader = search->reader;
    const struct pla_span text = {pla_input_lines(&reader->input).bytes + from,
                                  reader->input.passed - from};
    struct pla_cells *const cells = &sample->cells;
    struct pla_syntax syntax = sample->syntax;
    syntax.comment = reader->dialect.syntax.comment;
    syntax.more_to_come = more_to_come;
    const size_t size = PLA_KERNEL(pla_split)(cells, text, syntax);
    size_t kept = 0;
    for (size_t r = 0; r < cells->record_count; r++)
        if (!is_surely_comment(&reader->dialect, pla_line_at(sample, r)))
            cells->records[kept++] = cells->records[r];
    cells->record_count = kept;
    return size == text.size;
}

static bool is_allowed(const struct search *search, const struct pla_sample *sample)
{
    const char given = search->reader->selection.separator;
    return (!given || given == sample->syntax.separator) &&
           (search->has_quotes || !sample->syntax.plain_apostrophes);
}

/*
 * Splits only the last two records, so that the work for a line does not grow with the sample.
 * Returns false if the last line may lie within quotes. Sets *is_row if it is a row by any
 * separator.
 */
static bool look_at_last_line(struct search *search, bool *is_row)
{
    bool is_whole = true;
    for (struct pla_sample *sample = search->samples; sample < search->samples + CANDIDATES;
         sample++) {
        if (!is_allowed(search, sample))
            continue;
        const bool is_closed = split(search, sample, sample->window, true);
        const size_t count = sample->cells.record_count;
        is_whole &= is_closed;
        sample->row_width = is_closed && count ? pla_width_if_row(search->reader, sample) : 0;
        sample->window += count ? sample->cells.records[count - 1].start : 0;
        *is_row |= sample->row_width > 0;
    }
    /* In 1 2 "a," the last quote closes the label, though after a comma it might open a cell. */
    const struct pla_sample *const blanks = &search->samples[BY_BLANKS];
    return is_whole ||
           (search->lines == 1 && blanks->row_width && !blanks->cells.records->open_quote);
}

/* A line gives its width two votes, or one if the separator breaks its quotes. */
static size_t count_votes(const struct pla_sample *sample, size_t width, const size_t *votes,
                          const size_t *filled)
{
    size_t sum = 0;
    for (size_t r = 0; r < sample->cells.record_count; r++)
        sum += filled[r] <= width && width <= sample->cells.records[r].count ? votes[r] : 0;
    return sum;
}

static size_t votes_of(const struct pla_sample *sample, const struct pla_record *record)
{
    const struct pla_span line = pla_record_text(&sample->cells, record);
    bool is_broken = record->open_quote;
    for (size_t k = record->first; k < record->first + record->count; k++) {
        const struct pla_span cell = pla_cell(&sample->cells, k);
        is_broken |= !pla_quote_of(cell) && (pla_count_of(cell, '"') % 2 || pla_begins(cell, "\""));
    }
    /* A line that holds any separator is no evidence for a table of one column. */
    if (record->count == 1 && !sample->row_width && pla_holds_separator(line))
        return 0;
    return (1 + pla_count_of(line, '\n')) * (is_broken && sample->syntax.separator != '\t' ? 1 : 2);
}

/* Sets the commonest width, and its votes. Titles come first, so later lines win a tie. */
static void hold_vote(struct pla_sample *sample, bool may_be_lone)
{
    const struct pla_cells *const cells = &sample->cells;
    const size_t count = cells->record_count;
    size_t *const votes = pla_allocate(2 * count, sizeof *votes), *const filled = votes + count;
    for (size_t r = 0; r < count; r++) {
        const bool may_be_comment = pla_begins_as_comment(pla_line_at(sample, r));
        votes[r] = may_be_comment && r + 1 < count ? 0 : votes_of(sample, &cells->records[r]);
        filled[r] = pla_filled_at(sample, r);
    }
    sample->votes = sample->width = sample->numbers = 0;
    for (size_t r = 0; r < count; r++) {
        const size_t width = r + 1 == count && sample->row_width ? sample->row_width : filled[r];
        const size_t sum = votes[r] ? count_votes(sample, width, votes, filled) : 0;
        if ((width > 1 || may_be_lone || width == sample->row_width) && sum &&
            sum >= sample->votes) {
            sample->votes = sum;
            sample->width = width;
        }
    }
    sample->row_width = sample->width == sample->row_width ? sample->width : 0;
    free(votes);
    size_t rows = 0;
    sample->has_stray = false;
    for (size_t r = 0; r < count && sample->votes; r++) {
        if (!pla_fits(sample, r))
            continue;
        rows++;
        sample->numbers += pla_count_kind(sample, r, PLA_NUMBER);
        sample->has_stray |= pla_has_stray_separator(sample, r);
    }
    /* This is about how many columns hold numbers, allowing for a header. */
    sample->numbers = (sample->numbers + 1) / PLA_MAX(rows, 1);
}

/* A few ragged rows must not hand the file to another separator. */
static size_t leeway(const struct pla_sample *sample)
{
    return pla_fits(sample, 0) ? sample->votes / 10 : 0;
}

/*
 * Blanks occur within cells and titles too, as in "36 months,paid". So where the rows hold another
 * separator, a title cannot win it for blanks. But "1<tab>3 stars" leaves real doubt.
 */
static int compare_with_blanks(const struct pla_sample *a, const struct pla_sample *blanks,
                               bool is_expected)
{
    const bool is_tab = a->syntax.separator == '\t';
    size_t titles = 0;
    while (titles < 2 && a->cells.records[titles].count == 1 && !pla_fits(a, titles))
        titles++;
    const bool is_suspect = is_tab ? a->width == blanks->width : blanks->has_stray;
    if (a->votes > blanks->votes ||
        blanks->votes > a->votes + leeway(a) + (is_suspect ? 2 * titles : 0))
        return a->votes > blanks->votes ? 1 : -1;
    if (!a->row_width != !blanks->row_width)
        return a->row_width ? 1 : -1;
    if (is_tab)
        return is_expected || !a->row_width || a->width == blanks->width;
    if (blanks->has_stray)
        return blanks->numbers > a->numbers && blanks->width > a->width ? -1 : 1;
    return a->numbers > blanks->numbers ? 1 : -1;
}

/* Above 0 if `a` is the better reading, and 0 if nothing tells them apart. `a` is the earlier. */
static int compare(const struct pla_sample *a, const struct pla_sample *b, bool is_expected)
{
    if (b->syntax.separator == PLA_BLANKS)
        return compare_with_blanks(a, b, is_expected);
    if (a->syntax.separator == b->syntax.separator)
        return a->votes >= b->votes ? 1 : -1;
    if (a->votes > b->votes + leeway(b) || b->votes > a->votes + leeway(a))
        return a->votes > b->votes ? 1 : -1;
    const size_t ranks[][2] = {{a->row_width > 0, b->row_width > 0},
                               {a->numbers, b->numbers},
                               {a->votes, b->votes},
                               {!a->has_stray, !b->has_stray}};
    for (size_t i = 0; i < PLA_COUNT(ranks); i++)
        if (ranks[i][0] != ranks[i][1])
            return ranks[i][0] > ranks[i][1] ? 1 : -1;
    return a->syntax.separator == '\t';
}

/* Returns the best reading, or null if there are only comments. Sets *rival if one is as good. */
static struct pla_sample *elect(struct search *search, bool may_be_lone, struct pla_sample **rival)
{
    const struct pla_reader *const reader = search->reader;
    struct pla_sample *best = nullptr, *some = nullptr;
    *rival = nullptr;
    for (struct pla_sample *sample = search->samples; sample < search->samples + CANDIDATES;
         sample++) {
        if (!is_allowed(search, sample))
            continue;
        split(search, some = sample, 0, false);
        hold_vote(sample, may_be_lone && (sample->syntax.separator == PLA_BLANKS ||
                                          reader->selection.separator));
        if (!sample->votes)
            continue;
        const int order = best ? compare(best, sample, reader->selection.expected) : -1;
        *rival = order < 0 ? nullptr : order == 0 ? sample : *rival;
        best = order < 0 ? sample : best;
    }
    if (!best && some->cells.record_count)
        (best = some)->width = 1;
    return best;
}

/* Only a title or bare labels can stand above the first row that has pairs. */
static bool is_sparse(struct search *search)
{
    struct pla_sample *const blanks = &search->samples[BY_BLANKS];
    const size_t count = blanks->cells.record_count;
    if (!is_allowed(search, blanks) || !count || !pla_is_sparse_row(blanks, count - 1))
        return false;
    split(search, blanks, 0, false);
    for (size_t r = 1; r + 1 < blanks->cells.record_count; r++)
        if (blanks->cells.records[r].count > 1 && !pla_begins_as_comment(pla_line_at(blanks, r)))
            return false;
    return true;
}

/* Two tabs together may align the columns, or leave a cell empty. Later lines will show which. */
static bool may_have_gap(const struct search *search)
{
    const struct pla_input *const input = &search->reader->input;
    const char *const line = pla_input_lines(input).bytes + search->last_byte;
    return *line == '\t' || memmem(line, input->passed - search->last_byte, "\t\t", 2);
}

/* Returns the sample that shows the dialect, or null if there are only comments. */
static struct pla_sample *choose(struct search *search)
{
    struct pla_reader *const reader = search->reader;
    struct pla_input *const input = &reader->input;
    struct pla_sample *best, *rival;
    bool is_whole = true, is_row = false;
    /* The sample does not end within a quoted cell, unless that is past the limit. */
    for (size_t limit = MOST_LINES; read_line(search);) {
        const size_t size = input->passed - search->first_byte;
        is_row = false;
        if (reader->dialect.declared && search->lines)
            reader->selection.separator = pla_arff_separator(reader, search->last_byte);
        if (search->lines <= MOST_LINES || search->lines == limit)
            is_whole = look_at_last_line(search, &is_row);
        if (is_whole && !(is_row && reader->selection.expected) && is_sparse(search)) {
            search->samples[BY_BLANKS].syntax.separator = PLA_PAIRS;
            return &search->samples[BY_BLANKS];
        }
        best = is_whole && is_row ? elect(search, false, &rival) : nullptr;
        if (best && best->row_width && !rival &&
            !(best->syntax.separator == PLA_BLANKS && may_have_gap(search)))
            return best;
        if ((search->lines > 2 && size > (is_whole ? MOST_BYTES : PLA_LONGEST_QUOTED)) ||
            (is_whole && search->lines == limit) || reader->dialect.declared)
            break;
        limit *= search->lines == limit ? 2 : 1;
    }
    best = elect(search, !is_row, &rival);
    if (rival)
        pla_die_at(input->name, best->cells.records->line + 1,
                   "cannot tell whether the separator is %s or %s; say which with --separator",
                   pla_separator_name(best->syntax.separator),
                   pla_separator_name(rival->syntax.separator));
    return best;
}

size_t pla_settle_dialect(struct pla_reader *reader)
{
    struct pla_dialect *const dialect = &reader->dialect;
    struct search search = {.reader = reader};
    const char given = reader->selection.separator;
    pla_names_free(&dialect->header);
    pla_names_free(&dialect->titles);
    free(dialect->history);
    free(dialect->declared);
    free(dialect->ambiguous);
    *dialect = (struct pla_dialect){.syntax.comment = '#'};
    for (size_t s = 0; s < CANDIDATES; s++)
        search.samples[s].syntax = candidates[s];

    struct pla_sample *const sample = choose(&search);
    reader->selection.separator = given;
    size_t size = 0;
    if (sample) {
        dialect->syntax.separator = sample->syntax.separator;
        dialect->syntax.spans = sample->syntax.spans && !dialect->declared;
        dialect->syntax.plain_apostrophes = sample->syntax.plain_apostrophes;
        dialect->mark = sample->syntax.separator == ',' ? '.' : '\0';
        size = pla_take_heading(reader, sample);
    }
    for (size_t s = 0; s < CANDIDATES; s++)
        pla_cells_free(&search.samples[s].cells);
    return size;
}
