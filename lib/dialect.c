/*
 * Stage 1: how is this file written? Lines are read until one is a row by some separator, and never
 * further, so a live stream is answered at once and timing cannot change the result. The table
 * begins at the first line that splits as that row does. That line is the header or a row, and only
 * the lines above it can be titles. This file finds the separator, and detect.c judges lines.
 */
#include "table.h"

enum { MOST_LINES = 100, MOST_BYTES = 1 << 20 };

/* In order of preference. Blanks come before commas, which may be decimal: "1,5 a" is two cells. */
static const char separators[] = {';', '\t', PLA_BLANKS, ','};
enum { BY_TABS = 1, BY_BLANKS = 2, SEPARATORS = sizeof separators };

struct search {
    struct pla_reader *reader;
    struct pla_sample samples[SEPARATORS];
    struct pla_names commented; /* from "# columns:", or from ARFF's attributes */
    size_t size, lines;         /* of the text looked at */
    size_t last_line;           /* where that begins */
};

/* Takes what a comment above the rows says about them. */
static void read_comment(struct search *search, struct pla_span line)
{
    struct pla_dialect *const dialect = &search->reader->dialect;
    struct pla_names words = {0};
    struct pla_span value;
    if (pla_comment_value(line, "columns", &value))
        pla_parse_columns(value, &search->commented, &dialect->history);
    dialect->labelled |= pla_comment_value(line, "label", &value) && pla_among(value, "last");
    if (pla_begins(line, "@"))
        pla_names_parse(&words, line, PLA_BLANKS);
    const struct pla_span keyword = pla_span_of(words.count ? words.items[0] : "");
    if (pla_among(keyword, "@relation @attribute @data"))
        dialect->syntax.comment = '%';
    if (pla_among(keyword, "@attribute") && words.count > 1)
        pla_names_add(&search->commented, pla_span_of(words.items[1]));
    if (pla_among(keyword, "@data") && words.count > 1 && *words.items[1] != '%')
        pla_die_at(search->reader->input.name, search->lines, "put the row on a line after @data");
    pla_names_free(&words);
}

/* Among words, "#win" and "@ann" may begin a row or a header. ARFF has keywords of that form. */
static bool is_comment(const struct pla_reader *reader, struct pla_span line)
{
    line = pla_trim(line);
    const struct pla_span word = {line.bytes, strcspn(line.bytes, " \t\n")};
    return pla_is_comment(line) &&
           (reader->wants != PLA_WORDS || word.size < 2 || !strchr("#%@", *line.bytes) ||
            reader->dialect.syntax.comment == '%' || pla_among(word, "@relation"));
}

/* Adds the text through the next line that is not a comment. Returns false at the end. */
static bool read_line(struct search *search)
{
    struct pla_input *const input = &search->reader->input;
    char failure[PLA_MESSAGE_ROOM];
    while (search->size < pla_input_lines(input).size || pla_input_more(input)) {
        struct pla_span line = pla_after(pla_input_lines(input), search->size);
        line.size = (size_t)((const char *)memchr(line.bytes, '\n', line.size) - line.bytes);
        search->last_line = search->size;
        search->size += line.size + 1;
        search->lines++;
        if (search->size > PLA_LONGEST_LINE + MOST_BYTES)
            pla_die_at(input->name, search->lines, "there is no row within the limit of 256 MiB");
        if (pla_is_failure(line, failure))
            pla_die_at(input->name, search->lines, "%s", failure);
        if (!is_comment(search->reader, line))
            return true;
        read_comment(search, pla_trim(line));
    }
    return false;
}

/* A table of words has no comments after its rows, since its text may hold a "#". */
static struct pla_syntax syntax_for(const struct pla_reader *reader, char separator)
{
    const char comment = reader->dialect.syntax.comment;
    const bool has_text = reader->wants == PLA_WORDS && separator != PLA_BLANKS && comment == '#';
    return (struct pla_syntax){.separator = separator,
                               .comment = (char)(has_text ? '\0' : comment)};
}

/* Returns false if the last line may lie within quotes that an earlier one opened. */
static bool split_samples(struct search *search, bool more_to_come)
{
    const struct pla_span text = {pla_input_lines(&search->reader->input).bytes, search->size};
    bool whole = true;
    for (size_t s = 0; s < SEPARATORS; s++) {
        struct pla_cells *const cells = &search->samples[s].cells;
        struct pla_syntax syntax = syntax_for(search->reader, separators[s]);
        syntax.more_to_come = more_to_come;
        whole &= PLA_KERNEL(pla_split)(cells, text, syntax) >= search->last_line;
        size_t kept = 0;
        for (size_t r = 0; r < cells->record_count; r++)
            if (!is_comment(search->reader, pla_record_text(cells, &cells->records[r])))
                cells->records[kept++] = cells->records[r];
        cells->record_count = kept;
        search->samples[s].separator = separators[s];
        search->samples[s].row = kept - 1;
    }
    return whole;
}

/* A header sets the width where the row ends in empty cells: those are missing, not padding. */
static void find_table(const struct pla_reader *reader, struct pla_sample *sample)
{
    const struct pla_record *const records = sample->cells.records, *row = &records[sample->row];
    const size_t filled = pla_filled(&sample->cells, row);
    for (sample->first = 0;; sample->first++) {
        sample->width = pla_filled(&sample->cells, &records[sample->first]);
        if (sample->width >= filled && sample->width <= row->count)
            break;
    }
    if (reader->detector->ends_in_gaps && sample->first == sample->row)
        sample->width = row->count;
    sample->lacks_corner = pla_lacks_corner(&reader->selection, sample);
    sample->first -= sample->lacks_corner;
}

/* Names the columns and gives them roles. Returns NULL, or why the user's options do not fit. */
static const char *lay_out(struct search *search, const struct pla_sample *sample, bool has_header)
{
    struct pla_reader *const reader = search->reader;
    struct pla_names *const header = &reader->dialect.header;
    const struct pla_record *const first = &sample->cells.records[sample->first];
    pla_names_free(header);
    if (has_header && sample->lacks_corner)
        pla_names_add(header, pla_span_of(""));
    for (size_t k = first->first; has_header && header->count < sample->width; k++)
        pla_names_add_cell(header, pla_cell(&sample->cells, k));
    if (!has_header && search->commented.count == sample->width)
        pla_names_copy(header, &search->commented);
    return pla_assign_roles(&reader->columns, sample->width, &reader->selection, header);
}

static bool has_grouped_number(const struct pla_sample *sample)
{
    const struct pla_record *const row = &sample->cells.records[sample->row];
    for (size_t k = row->first; k < row->first + row->count; k++)
        if (pla_holds(pla_trim(pla_cell(&sample->cells, k)), ' ') &&
            pla_kind_of(pla_cell(&sample->cells, k)) == PLA_NUMBER)
            return true;
    return false;
}

/*
 * If the last line is a row by some separator, returns the best sample. Each scores 1 if the line
 * is a row by it, and 2 if an earlier line splits into as many cells.
 */
static struct pla_sample *choose_by_row(struct search *search)
{
    const struct pla_reader *const reader = search->reader;
    struct pla_sample *const samples = search->samples;
    size_t scores[SEPARATORS] = {0}, best = 0;
    bool found = false;
    for (size_t s = 0; s < SEPARATORS; s++) {
        struct pla_sample *const sample = &samples[s];
        if (!sample->cells.record_count ||
            sample->cells.records[sample->row].end + 1 != search->size ||
            (s != BY_BLANKS && sample->cells.records[sample->row].count < 2 &&
             reader->wants != PLA_WORDS))
            continue;
        find_table(reader, sample);
        const bool has_earlier = sample->first < sample->row;
        const bool is_row =
            !lay_out(search, sample, has_earlier) && reader->detector->is_row(reader, sample);
        /* Above rows that have tabs, a line that has none is a title. */
        const bool is_title =
            s == BY_BLANKS && scores[BY_TABS] == 1 && samples[BY_TABS].width == sample->width &&
            !pla_holds(pla_record_text(&sample->cells, &sample->cells.records[sample->first]),
                       '\t');
        const bool is_alike =
            has_earlier && sample->width > 1 && (is_row || s != BY_BLANKS) && !is_title;
        found |= is_row && (has_earlier || reader->selection.header != PLA_HEADER_YES ||
                            reader->dialect.header.count);
        scores[s] = 2 * (size_t)is_alike + is_row;
        best = scores[s] > scores[best] ? s : best;
    }
    /* "1<tab>3 stars" and "120 000<tab>a" are rows both ways. The next line may tell which. */
    const struct pla_sample *const tabs = &samples[BY_TABS];
    const bool is_grouped = scores[BY_TABS] && has_grouped_number(tabs);
    const bool is_ambiguous = found && best == BY_TABS && scores[BY_BLANKS] == scores[best] &&
                              samples[BY_BLANKS].width != tabs->width &&
                              (is_grouped || pla_count_numbers(tabs, tabs->first));
    if (is_ambiguous && (is_grouped || tabs->first < tabs->row))
        pla_die_at(reader->input.name, tabs->cells.records[tabs->first].line + 1,
                   "cannot tell whether tabs alone separate the cells, or spaces too; use one of "
                   "them, quote the cells that hold a space, or add a header that shows which");
    return found && !is_ambiguous ? &samples[best] : NULL;
}

/* Returns how many records have the commonest number of cells, and picks one as the row. */
static size_t count_votes(struct pla_sample *sample)
{
    const struct pla_cells *const cells = &sample->cells;
    const size_t count = PLA_MIN(cells->record_count, MOST_LINES);
    size_t most = 0;
    for (size_t r = 0; r < count; r++) {
        size_t votes = 0, row = r;
        for (size_t other = r; other < count; other++) {
            if (cells->records[other].count != cells->records[r].count)
                continue;
            /* The fullest one shows the width, but the first may be a header. */
            if (++votes == 2 ||
                pla_filled(cells, &cells->records[other]) > pla_filled(cells, &cells->records[row]))
                row = other;
        }
        if (votes >= most && (cells->records[r].count > 1 || sample->separator == PLA_BLANKS)) {
            most = votes;
            sample->row = row;
        }
    }
    return most;
}

/* With no row to go by, takes the separator by which the greatest share of lines split alike. */
static struct pla_sample *choose_by_vote(struct search *search)
{
    struct pla_sample *best = NULL;
    double best_share = 0;
    for (size_t s = 0; s < SEPARATORS; s++) {
        struct pla_sample *const sample = &search->samples[s];
        /* Blanks occur within cells too, so their votes count for less. */
        const double share = (double)count_votes(sample) * (s == BY_BLANKS ? 0.49 : 1) /
                             (double)(PLA_MIN(sample->cells.record_count, MOST_LINES) + 1);
        if (share > best_share) {
            best = sample;
            best_share = share;
        }
    }
    if (best)
        find_table(search->reader, best);
    return best;
}

/* Returns the sample that shows the dialect, or NULL if there are only comments. */
static struct pla_sample *choose(struct search *search)
{
    const struct pla_detector *const detector = search->reader->detector;
    struct pla_sample *const blanks = &search->samples[BY_BLANKS], *chosen;
    for (size_t count = 1, limit = MOST_LINES; read_line(search); count++) {
        if (detector->is_row && count <= MOST_LINES && split_samples(search, true)) {
            if (search->reader->wants != PLA_WORDS && pla_is_sparse_row(blanks)) {
                blanks->separator = PLA_PAIRS;
                return blanks;
            }
            if ((chosen = choose_by_row(search)))
                return chosen;
        }
        if (count == limit || (count > 2 && count < MOST_LINES && search->size > MOST_BYTES)) {
            split_samples(search, search->size < PLA_LONGEST_QUOTED);
            if ((chosen = choose_by_vote(search)) && chosen->cells.record_count > 1)
                return chosen;
            limit = 2 * PLA_MAX(count, MOST_LINES);
        }
    }
    split_samples(search, false);
    if (search->reader->input.fault)
        pla_input_close(&search->reader->input, search->lines);
    return choose_by_vote(search);
}

/* Decides on the header, and returns the record of the first row. */
static size_t settle_dense(struct search *search, const struct pla_sample *sample)
{
    struct pla_reader *const reader = search->reader;
    const enum pla_header_choice choice = reader->selection.header;
    reader->line = sample->cells.records[sample->first].line + 1;
    const char *fault =
        lay_out(search, sample, choice != PLA_HEADER_NO && sample->first < sample->row);
    if (fault && sample->cells.record_count == 1 && choice != PLA_HEADER_NO)
        fault = lay_out(search, sample, true);
    if (fault)
        PLA_DIE_HERE(reader, "%s", fault);
    const bool is_named = search->commented.count == sample->width && sample->first == sample->row;
    const bool has_header = choice != PLA_HEADER_NO && !is_named &&
                            (choice == PLA_HEADER_YES || sample->lacks_corner ||
                             reader->detector->is_header(reader, sample));
    if ((fault = lay_out(search, sample, has_header)))
        PLA_DIE_HERE(reader, "%s", fault);
    if (has_header) {
        free(reader->dialect.history);
        reader->dialect.history = NULL;
    }
    return choice == PLA_HEADER_NO ? 0 : pla_check_titles(reader, sample, has_header);
}

/* ARFF puts sparse rows and the weights of rows in braces. */
static void check_arff(const struct pla_reader *reader, const struct pla_sample *sample,
                       size_t first)
{
    const struct pla_record *const row = &sample->cells.records[first];
    if (reader->dialect.syntax.comment == '%' && row->count &&
        pla_holds(pla_cell(&sample->cells, row->first + row->count - 1), '}'))
        pla_die_at(reader->input.name, row->line + 1,
                   "sparse ARFF and its weights in braces are not read; save the rows as CSV");
}

size_t pla_settle_dialect(struct pla_reader *reader)
{
    struct pla_dialect *const dialect = &reader->dialect;
    struct search search = {.reader = reader};
    pla_names_free(&dialect->header);
    pla_names_free(&dialect->titles);
    free(dialect->history);
    free(dialect->ambiguous);
    *dialect = (struct pla_dialect){.syntax.comment = '#'};

    const struct pla_sample *const sample = choose(&search);
    size_t first = 0, taken = 0, size = 0;
    if (sample && sample->separator == PLA_PAIRS) {
        first = pla_check_sparse_title(reader, sample);
        pla_names_free(&dialect->header);
        pla_names_copy(&dialect->header, &search.commented);
    } else if (sample) {
        first = settle_dense(&search, sample);
    }
    /* Lines below a header are read even if all begin as comments do, since they may be rows. */
    const struct pla_record *const records = sample ? sample->cells.records : NULL;
    const bool has_row = sample && first < sample->cells.record_count;
    if (has_row || (first && records[first - 1].end + 1 < search.size)) {
        if (has_row)
            check_arff(reader, sample, first);
        for (size_t r = 0; r < first; r++)
            pla_names_add(&dialect->titles, pla_record_text(&sample->cells, &records[r]));
        taken = first ? records[first - 1].end + 1 : 0;
        for (size_t at = 0; at < taken; at++)
            reader->lines += sample->cells.text[at] == '\n';
        size = (has_row ? records[first].end + 1 : search.size) - taken;
        reader->line = records[first - !has_row].line + 1;
        dialect->first_line = records[sample->first].line + 1;
        dialect->syntax = syntax_for(reader, sample->separator);
        dialect->syntax.tab_cells = reader->wants == PLA_WORDS ? 0 : sample->width;
        dialect->mark_is_sure = sample->separator == ',';
        dialect->mark = dialect->mark_is_sure ? '.' : '\0';
    }
    struct pla_text titles = {0};
    if (taken)
        pla_input_take(&reader->input, taken, &titles);
    free(titles.bytes);
    pla_names_free(&search.commented);
    for (size_t s = 0; s < SEPARATORS; s++)
        pla_cells_free(&search.samples[s].cells);
    return size;
}
