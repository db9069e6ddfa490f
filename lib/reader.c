/*
 * Runs the stages over each file. Once the dialect is settled, blocks of lines are independent:
 * each thread takes the next, converts it, lets the tool work on it, and delivers it in its turn.
 */
#include "reader.h"

#include <inttypes.h>

#include "arff.h"
#include "comments.h"
#include "dialect.h"
#include "files.h"
#include "kinds.h"
#include "lines.h"
#include "rows.h"

enum { USUAL_BLOCK = 1 << 18, FIRST_BLOCKS = 1 << 14, WORTH_THREADS = 1 << 18 };

/* Keeps the names of the features, or checks them against those that came before. */
static void take_names(struct pla_reader *reader, const struct pla_names *header,
                       const char *history)
{
    struct pla_schema *const schema = &reader->schema;
    const struct pla_columns *const columns = &reader->columns;
    /* A line that no longer fits the rows, as after cut or awk, says nothing about them. */
    if (header->count ? !schema->sparse && header->count != columns->count : !history)
        return;
    if (history && reader->selection.zero_based && schema->sparse)
        PLA_DIE_HERE(reader, "these rows have been through a filter, so their indexes begin at 1; "
                             "leave out --zero-based");
    struct pla_names names = {};
    for (size_t k = 0; k < header->count; k++)
        if (schema->sparse || columns->roles[k] == PLA_FEATURE)
            pla_names_add(&names, pla_span_of(header->items[k]));
    history = history ? history : "";
    if (!schema->history) {
        schema->names = names;
        schema->history = pla_string_of(pla_span_of(history));
        if (header->count && !schema->sparse && columns->label != PLA_NONE)
            reader->label_name = pla_string_of(pla_span_of(header->items[columns->label]));
        if (reader->named)
            reader->named(reader);
        return;
    }
    const size_t k = pla_names_differ(&names, &schema->names);
    if (k != PLA_NONE)
        PLA_DIE_HERE(reader,
                     "the columns differ: \"%s\" stands where earlier rows had \"%s\"; put them in "
                     "the same order, with the same names",
                     PLA_SHOW_STRING(names.items[k]), PLA_SHOW_STRING(schema->names.items[k]));
    if (strcmp(history, schema->history) != 0)
        PLA_DIE_HERE(reader, "these rows went through %s, but the earlier ones through %s",
                     PLA_SHOW_HISTORY(history), PLA_SHOW_HISTORY(schema->history));
    pla_names_free(&names);
}

static void check_unlabelled(const struct pla_reader *reader)
{
    if (reader->needs_labels)
        PLA_DIE_HERE(reader,
                     "these rows have no labels; give the first tool a table that has them");
}

/* A "# columns:" line counts wherever it is, since shuf and sort move it. */
static void take_names_line(struct pla_reader *reader, const struct pla_block *block,
                            const struct pla_record *record)
{
    struct pla_span list;
    struct pla_names names = {};
    char *history = nullptr;
    pla_comment_value(pla_record_text(&block->cells, record), "columns", &list);
    reader->line = reader->lines + record->line + 1;
    if (pla_parse_columns(list, &names, &history) && names.count == reader->columns.count)
        check_unlabelled(reader);
    take_names(reader, &names, history);
    pla_names_free(&names);
    free(history);
}

/*
 * Moves about `wanted` bytes of whole records to the block. Where a quoted cell may span lines,
 * only splitting shows where a record ends, so it is done here. Returns their size, which is 0 at
 * the end.
 */
static size_t take_text(struct pla_reader *reader, struct pla_block *block, size_t wanted,
                        bool *is_split)
{
    struct pla_input *const input = &reader->input;
    struct pla_syntax syntax = reader->dialect.syntax;
    if (!pla_input_lines(input).size && !pla_input_more(input))
        return 0;
    for (;; wanted = SIZE_MAX) {
        struct pla_span text = pla_input_lines(input);
        const size_t all = text.size, least = PLA_MIN(wanted, all) - 1;
        text.size =
            (size_t)((const char *)memchr(text.bytes + least, '\n', all - least) + 1 - text.bytes);
        syntax.more_to_come = (text.size < all || !input->ended) && text.size < PLA_LONGEST_QUOTED;
        *is_split = syntax.spans && pla_holds(text, '"');
        const size_t size =
            *is_split ? PLA_KERNEL(pla_split)(&block->cells, text, syntax) : text.size;
        if (size) {
            pla_input_take(input, size, &block->text);
            return size;
        }
        if (text.size == all)
            (void)pla_input_more(input);
    }
}

/* A word above a column of numbers was probably the label's name. */
static void check_second_row(struct pla_reader *reader, const struct pla_block *block)
{
    reader->dialect.first_may_be_header = false;
    if (reader->columns.label != PLA_NONE &&
        pla_kind_of(pla_label_cell(reader, block, 0)) == PLA_NUMBER)
        PLA_DIE_HERE(
            reader,
            "cannot tell whether this line is a header or a row; say --header yes or --header no");
}

/* Takes the block's rows up to a fault or a line of names. Returns true if more may follow. */
static bool pass_on_rows(struct pla_reader *reader, struct pla_block *block)
{
    const struct pla_record *const names = pla_gather_rows(reader, block);
    (reader->convert ? reader->convert : pla_convert_rows)(reader, block);
    if (reader->dialect.first_may_be_header && block->number && block->matrix.count)
        check_second_row(reader, block);
    if (reader->work && block->matrix.count)
        reader->work(reader, block);
    pla_await_turn(&reader->turn, block->number);
    if (reader->deliver && block->matrix.count)
        reader->deliver(reader, block);
    reader->total += block->matrix.count;
    pla_write(&pla_stdout, pla_text_span(&block->output));
    block->output.size = 0;
    if (block->faulty) {
        const struct pla_span text = pla_record_text(&block->cells, block->faulty);
        const uint64_t line = reader->lines + block->faulty->line + 1;
        if (pla_is_failure(text))
            pla_die_of_failure(&reader->input, line, text);
        pla_die_at(reader->input.name, line, "%s", block->fault);
    }
    if (names)
        take_names_line(reader, block, names);
    return names;
}

static bool take_shortcut(struct pla_reader *reader, struct pla_block *block, struct pla_span text)
{
    const size_t rows = reader->shortcut && block->number && !reader->dialect.first_may_be_header
                            ? reader->shortcut(reader, block, text)
                            : 0;
    if (rows) {
        pla_await_turn(&reader->turn, block->number);
        reader->total += block->matrix.count = block->cells.lines = rows;
        pla_write(&pla_stdout, pla_text_span(&block->output));
    }
    block->output.size = 0;
    return rows;
}

/* Returns false at the end of the file. */
static bool read_block(struct pla_reader *reader, struct pla_block *block, size_t wanted)
{
    const struct pla_dialect *const dialect = &reader->dialect;
    bool is_split;
    pthread_mutex_lock(&reader->reading);
    size_t size = take_text(reader, block, wanted, &is_split);
    block->number = reader->blocks;
    reader->blocks += size > 0;
    /* No number holds a newline, so until the mark is sure every fraction goes to the fallback. */
    block->mark = (char)(dialect->mark ? dialect->mark : '\n');
    pthread_mutex_unlock(&reader->reading);
    if (!size)
        return false;

    char *const text = block->text.bytes + PLA_PADDING;
    if (dialect->declared && memchr(text, '\\', size))
        size = pla_unescape_arff(text, size);
    if (is_split || !take_shortcut(reader, block, (struct pla_span){text, size})) {
        if (!is_split)
            PLA_KERNEL(pla_split)(&block->cells, (struct pla_span){text, size}, dialect->syntax);
        block->has_turn = false;
        block->next_miss = nullptr;
        block->next_record = 0;
        while (pass_on_rows(reader, block))
            continue;
    }
    reader->lines += block->cells.lines;
    /* Rows that are being typed come one at a time, and must not be written over. */
    if (block->matrix.count > 1)
        pla_progress("%" PRIu64 " rows read", reader->total);
    pla_pass_turn(&reader->turn);
    return true;
}

static void read_rest(void *context, size_t, size_t worker)
{
    struct pla_reader *const reader = context;
    struct pla_block block = {.worker = worker};
    while (read_block(reader, &block, reader->block_size))
        continue;
    pla_block_free(&block);
}

static void begin_sparse(struct pla_reader *reader)
{
    const struct pla_selection *const selection = &reader->selection;
    struct pla_columns *const columns = &reader->columns;
    if ((selection->label && strcmp(selection->label, "1") != 0) || selection->id ||
        selection->weight)
        PLA_DIE_HERE(reader,
                     "a sparse row is a label and then pairs; leave out -l, --id and --weight");
    free(columns->roles);
    free(columns->runs);
    *columns = (struct pla_columns){
        .id = PLA_NONE, .weight = PLA_NONE, .run_count = selection->excluded.count};
    columns->runs = pla_allocate(columns->run_count, sizeof *columns->runs);
    for (size_t i = 0; i < columns->run_count; i++)
        if (!pla_parse_range(selection->excluded.items[i], &columns->runs[i]))
            PLA_DIE_HERE(reader, "sparse rows have no column named \"%s\"; give -x an index",
                         PLA_SHOW_STRING(selection->excluded.items[i]));
}

void pla_make_label_a_feature(struct pla_reader *reader)
{
    struct pla_columns *const columns = &reader->columns;
    if (!reader->schema.sparse && columns->label != PLA_NONE) {
        columns->roles[columns->label] = PLA_FEATURE;
        pla_list_features(columns);
    }
    columns->label = PLA_NONE;
}

static void begin_file(struct pla_reader *reader)
{
    struct pla_schema *const schema = &reader->schema;
    const bool sparse = reader->dialect.syntax.separator == PLA_PAIRS;
    if (reader->total && schema->sparse != sparse)
        PLA_DIE_HERE(reader, "sparse and dense files cannot be mixed");
    schema->sparse = sparse;
    if (sparse)
        begin_sparse(reader);
    reader->dialect.unlabelled &= !sparse && !reader->selection.label;
    if (reader->dialect.unlabelled) {
        check_unlabelled(reader);
        pla_make_label_a_feature(reader);
    }
    if (reader->begin)
        reader->begin(reader);
    if (!sparse) {
        if (!reader->columns.features && !reader->convert)
            PLA_DIE_HERE(reader,
                         "the row has one column, and needs at least a feature and a label; "
                         "columns are separated by blanks, tabs, commas, semicolons or bars");
        if (reader->total && reader->columns.features != schema->width)
            PLA_DIE_HERE(reader,
                         "the rows have %zu features, but those of the files before had %zu",
                         reader->columns.features, schema->width);
        schema->width = reader->columns.features;
    }
    take_names(reader, &reader->dialect.header, reader->dialect.history);
}

/*
 * The first row goes alone, so that it is answered whatever the second one shows. The next blocks
 * are small, since a short file takes less time to parse than fresh memory takes to get.
 */
static void read_file(struct pla_reader *reader, size_t first_size)
{
    struct pla_block block = {};
    reader->turn.job = reader->blocks = 0;
    begin_file(reader);
    bool more = read_block(reader, &block, first_size);
    while (more && (reader->input.total < WORTH_THREADS || reader->dialect.first_may_be_header))
        more = read_block(reader, &block, PLA_MIN(reader->block_size, FIRST_BLOCKS));
    pla_block_free(&block);
    reader->input.chunk = reader->block_size;
    if (more)
        pla_parallel(pla_threads(), read_rest, nullptr, reader);
    pla_check_marks(reader);
}

struct pla_reader pla_reader_for(struct pla_operands files)
{
    const struct pla_reader reader = {.files = files, .selection = pla_chosen_columns()};
    for (size_t i = 0; i < PLA_MAX(files.count, 1); i++)
        pla_declare_input(files.count ? files.items[i] : "-");
    return reader;
}

void pla_read(struct pla_reader *reader)
{
    reader->turn = PLA_FIRST_TURN;
    reader->reading = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    reader->total = 0;
    reader->block_size = reader->block_size ? reader->block_size : USUAL_BLOCK;
    for (size_t i = 0; i < PLA_MAX(reader->files.count, 1); i++) {
        const char *const path = reader->files.count ? reader->files.items[i] : "-";
        if (reader->open)
            reader->open(&reader->input, path, i);
        else
            pla_input_open(&reader->input, path);
        reader->lines = 0;
        const size_t first_size = pla_settle_dialect(reader);
        struct pla_span line;
        if (first_size)
            read_file(reader, first_size);
        else if (pla_next_line(&reader->input, &line))
            pla_die_at(
                reader->input.name, reader->input.line,
                "the lines above hold no row, so the form of the file is in doubt; look there for "
                "a stray quote, or for comments that lack a blank after the \"#\"");
        pla_input_close(&reader->input, first_size ? reader->lines : reader->input.line);
    }
}
