/* The first pass over the training rows, which counts what each column holds. */
#include "encode/survey.h"

#include <ctype.h>
#include <inttypes.h>

#include "data/dataset.h"
#include "encode/words.h"
#include "filter/filter.h"
#include "perceptron.h"
#include "reader.h"

enum { MANY_SPELLINGS = 1000 };

static struct pla_encoding *encoding;
static const struct pla_survey_options *options;
static struct pla_tally *tallies;
static struct pla_tally *labels;
static uint64_t counted, unlabelled; /* rows */
static size_t last_label;            /* its spelling */

static void give_kind(const struct pla_reader *reader, const struct pla_names *items,
                      enum pla_field_kind kind)
{
    const struct pla_name_index names = pla_index_names(&reader->dialect.header);
    struct pla_range found;
    for (size_t i = 0; i < items->count; i++) {
        const char *const fault =
            pla_find_columns(items->items[i], encoding->count, &names, &found);
        if (fault)
            PLA_DIE_HERE(reader, "%s", fault);
        for (size_t f = found.first; f <= found.last; f++) {
            struct pla_field *const field = &encoding->fields[f];
            const bool is_label = field->kind == PLA_THE_LABEL;
            if (field->kind != kind && !(is_label && kind == PLA_CATEGORY) &&
                (tallies[f].was_named || !pla_makes_features(field)))
                PLA_DIE_HERE(reader, "column %zu cannot be both %s and %s%s", f + 1,
                             PLA_SHOW(pla_choice_at(PLA_FIELD_KINDS, kind)),
                             PLA_SHOW(pla_choice_at(PLA_FIELD_KINDS, field->kind)),
                             is_label ? "; name the label's column with -l" : "");
            field->kind = is_label ? PLA_THE_LABEL : kind;
            tallies[f].was_named = tallies[f].was_declared = true;
        }
    }
    free(names.sorted);
}

/* The last word is "id" in "User ID", "RespondentID" and "userid", but not in "paid" or "lipid". */
static bool ends_in_id(const char *name)
{
    const struct pla_span whole = pla_span_of(name);
    bool found = whole.size >= 2 && pla_among(pla_after(whole, whole.size - 2), "id");
    if (found && whole.size > 2 && islower((unsigned char)name[whole.size - 3]) &&
        name[whole.size - 2] == 'I')
        return true;
    for (size_t size = 3; size <= PLA_MIN(whole.size, 6); size++) {
        const struct pla_span ending = pla_after(whole, whole.size - size);
        const bool is_word =
            size == whole.size || !isalpha((unsigned char)ending.bytes[-1]) ||
            (islower((unsigned char)ending.bytes[-1]) && isupper((unsigned char)*ending.bytes));
        found &=
            !(is_word && pla_among(ending, "aid bid mid")) &&
            !pla_among(
                ending,
                "paid void roid acid grid humid valid solid lipid rapid fluid covid liquid hybrid");
    }
    return found;
}

/* Each field is taken for numbers until its cells have been counted, unless ARFF says otherwise. */
static void add_fields(const struct pla_reader *reader)
{
    const struct pla_columns *const columns = &reader->columns;
    const struct pla_names *const header = &reader->dialect.header;
    const uint8_t *const declared = reader->dialect.declared;
    tallies = pla_allocate(columns->count, sizeof *tallies);
    labels = &tallies[columns->label];
    encoding->separator = reader->dialect.syntax.separator;
    for (size_t k = 0; k < columns->count; k++) {
        const char *const name = header->count ? header->items[k] : "";
        pla_add_field(encoding, pla_span_of(name),
                      k == columns->label                   ? PLA_THE_LABEL
                      : k == columns->id                    ? PLA_THE_ID
                      : k == columns->weight                ? PLA_THE_WEIGHT
                      : columns->roles[k] != PLA_FEATURE    ? PLA_UNUSED
                      : declared && declared[k] == PLA_WORD ? PLA_CATEGORY
                                                            : PLA_NUMBERS);
        tallies[k].was_declared = declared && declared[k] != PLA_NUMBERLIKE;
        tallies[k].is_named_id = ends_in_id(name);
    }
    give_kind(reader, &options->numbers, PLA_NUMBERS);
    give_kind(reader, &options->categories, PLA_CATEGORY);
    give_kind(reader, &options->texts, PLA_TEXT);
}

static void begin(struct pla_reader *reader)
{
    if (reader->dialect.unlabelled)
        PLA_DIE_HERE(reader, "these rows have no labels, so they cannot be training rows");
    if (!tallies && !reader->schema.sparse)
        add_fields(reader);
    pla_place_fields(encoding, reader);
    if (reader->columns.label == PLA_NONE)
        PLA_DIE_HERE(reader, "these rows lack the label that those of the first file have");
}

/* What each thread finds in its block before that block's turn. */
static struct worker {
    alignas(128) struct pla_row_weights given;
    double *weights; /* of the rows; 0 for one with no label */
    size_t room, unlabelled;
    struct pla_words words;
    struct pla_tally *texts; /* by field; counts of words can be added up in any order */
} workers[PLA_MOST_THREADS];

static inline struct pla_usage *usage_of(struct pla_tally *tally, struct pla_span spelling)
{
    size_t number = pla_look_up(&tally->spellings, spelling);
    if (number == PLA_NONE) {
        number = pla_add_word(&tally->spellings, spelling);
        PLA_RESERVE(tally->usages, tally->usages_room, number + 1);
        tally->usages[number] = (struct pla_usage){};
    }
    return &tally->usages[number];
}

static void weigh_rows_and_count_words(struct pla_reader *reader, struct pla_block *block)
{
    struct worker *const worker = &workers[block->worker];
    pla_take_weights(&worker->given, 0, reader, block);
    PLA_RESERVE(worker->weights, worker->room, block->matrix.count);
    worker->unlabelled = 0;
    for (size_t i = 0; i < block->matrix.count; i++) {
        const bool lacks_label = pla_lacks_label(reader, block, i);
        worker->weights[i] = lacks_label ? 0 : worker->given.values ? worker->given.values[i] : 1;
        worker->unlabelled += lacks_label;
    }
    if (options->texts.count && !worker->texts)
        worker->texts = pla_allocate(encoding->count, sizeof *worker->texts);
    for (size_t f = 0; f < encoding->count; f++) {
        const struct pla_field *const field = &encoding->fields[f];
        for (size_t i = 0; field->kind == PLA_TEXT && i < block->matrix.count; i++) {
            pla_split_words(&worker->words,
                            pla_cell(&block->cells, block->rows[i].first + field->place));
            for (size_t w = 0; w < worker->words.count && worker->weights[i] > 0; w++)
                usage_of(&worker->texts[f], worker->words.items[w])->rows++;
        }
    }
}

static void add_up_words(struct worker *worker)
{
    for (size_t f = 0; worker->texts && f < encoding->count; f++) {
        struct pla_tally *const text = &worker->texts[f];
        for (size_t s = 0; s < text->spellings.count; s++)
            usage_of(&tallies[f], pla_word(&text->spellings, s))->rows += text->usages[s].rows;
        pla_dictionary_free(&text->spellings);
    }
}

/* Returns the spelling's number. */
static inline size_t count_spelling(struct pla_tally *tally, struct pla_span spelling,
                                    const struct pla_reader *reader, const struct pla_block *block,
                                    size_t i)
{
    const double weight = workers[block->worker].weights[i];
    struct pla_usage *const usage = usage_of(tally, spelling);
    if (!usage->file)
        *usage = (struct pla_usage){0, 0, reader->input.name,
                                    reader->lines + block->rows[i].line + 1, 0};
    usage->rows += weight > 0;
    usage->weight += weight;
    return (size_t)(usage - tally->usages);
}

/*
 * Times hardly recur, so a date with a time is counted under its day, and its hour is noted. A
 * blank keeps that key apart from a cell that has no time. Returns false if the cell is no such
 * date.
 */
static bool count_day(struct pla_tally *tally, struct pla_span cell,
                      const struct pla_reader *reader, const struct pla_block *block, size_t i)
{
    static struct pla_text key;
    const char *end = memchr(cell.bytes, ':', cell.size);
    const double date = end ? pla_read_either_date(cell) : NAN;
    if (isnan(date))
        return false;
    /* The day ends one byte before the hour's digits. */
    while (end > cell.bytes && (*end == ':' || pla_is_digit(*end)))
        end--;
    key.size = 0;
    pla_put(&key, (struct pla_span){cell.bytes, (size_t)(end - cell.bytes)});
    pla_put_char(&key, ' ');
    const struct pla_span day = pla_padded_span(&key);
    if (pla_look_up(&tally->spellings, day) == PLA_NONE && isnan(pla_read_either_date(day)))
        return false;
    const size_t s = count_spelling(tally, day, reader, block, i);
    tally->usages[s].hours |= (uint32_t)(workers[block->worker].weights[i] > 0)
                              << pla_part_of(date, PLA_HOUR);
    return tally->has_days = true;
}

/* Only the first spellings of a column are kept, if later ones are dates or amounts like them. */
static void count_word(struct pla_field *field, struct pla_tally *tally,
                       const struct pla_reader *reader, const struct pla_block *block, size_t i)
{
    static struct pla_text unquoted;
    const struct pla_span cell =
        pla_content_of(&unquoted, pla_cell(&block->cells, block->rows[i].first + field->place));
    const size_t before = tally->spellings.count;
    if (before < MANY_SPELLINGS || field->kind == PLA_CATEGORY ||
        !count_day(tally, cell, reader, block, i))
        count_spelling(tally, cell, reader, block, i);
    if (before + 1 == MANY_SPELLINGS && tally->spellings.count > before &&
        field->kind == PLA_NUMBERS && !field->unit)
        pla_settle_unit(field, tally, encoding->separator);
}

/* Whole numbers may be codes or ids. Call it before the value is added to the moments. */
static void watch_whole_number(struct pla_tally *tally, struct pla_span cell, double value,
                               double greatest)
{
    tally->has_fraction = value != floor(value);
    tally->has_leading_zero |= cell.size > 1 && *cell.bytes == '0' && pla_is_digit(cell.bytes[1]);
    tally->has_fallen |= tally->numbers && value <= greatest;
    const struct pla_span bits = {(const char *)&value, sizeof value};
    if (tally->is_named_id && tally->numbers < PLA_IDS_COMPARED &&
        pla_look_up(&tally->ids, bits) == PLA_NONE)
        pla_add_word(&tally->ids, bits);
}

static void count_column(struct pla_field *field, struct pla_tally *tally,
                         const struct pla_reader *reader, const struct pla_block *block)
{
    const double *const weights = workers[block->worker].weights;
    struct pla_column_moments moments = tally->moments; /* a copy, which can stay in registers */
    for (size_t i = 0; i < block->matrix.count; i++) {
        const size_t k = block->rows[i].first + field->place;
        const bool has_unit = field->unit;
        /* The block may have been converted before the unit was settled. */
        if (has_unit && isnan(block->numbers[k]))
            block->numbers[k] = pla_amount_of(field, pla_cell(&block->cells, k));
        if (field->kind != PLA_NUMBERS || isnan(block->numbers[k])) {
            count_word(field, tally, reader, block, i);
        } else if (weights[i] > 0) {
            if (!tally->has_fraction)
                watch_whole_number(tally, pla_cell(&block->cells, k), block->numbers[k],
                                   moments.greatest);
            if (options->bins)
                pla_sample_value(&tally->reservoir, block->numbers[k], weights[i]);
            pla_add_to_sums(&moments, block->numbers[k], weights[i]);
            tally->numbers++;
            tally->in_unit += has_unit;
        }
    }
    tally->moments = moments;
}

/* Sums run in the order of the rows, so that the means do not depend on the blocks. */
static void count_cells(struct pla_reader *reader, struct pla_block *block)
{
    const struct worker *const worker = &workers[block->worker];
    unlabelled += worker->unlabelled;
    for (size_t i = 0; i < block->matrix.count; i++) {
        counted += worker->weights[i] > 0;
        /* More labels than there can be classes are for a learner to refuse. */
        if (labels->spellings.count > PLA_MOST_CLASSES)
            continue;
        const size_t label =
            count_spelling(labels, pla_label_cell(reader, block, i), reader, block, i);
        if (worker->weights[i] > 0)
            last_label = label;
    }
    for (size_t f = 0; f < encoding->count; f++)
        if (pla_makes_features(&encoding->fields[f]) && encoding->fields[f].kind != PLA_TEXT)
            count_column(&encoding->fields[f], &tallies[f], reader, block);
}

/* NA is North America beside AF and EU, so then it is left for the learner to ask about. */
static bool may_na_be_a_class(void)
{
    bool has_na = false, are_codes = true;
    for (size_t s = 0; s < labels->spellings.count; s++) {
        const struct pla_span label = pla_word(&labels->spellings, s);
        has_na |= pla_same(label, pla_span_of("NA"));
        are_codes &=
            pla_is_gap(label) || (label.size == 2 && isupper((unsigned char)label.bytes[0]) &&
                                  isupper((unsigned char)label.bytes[1]));
    }
    return has_na && (labels->was_named || (are_codes && counted));
}

static void check_first_and_last_rows(void)
{
    struct pla_names names = {};
    uint64_t *const sizes = pla_allocate(labels->spellings.count, sizeof *sizes);
    struct pla_label_at ends[2] = {};
    for (size_t s = 0; s < labels->spellings.count; s++) {
        const struct pla_usage *const usage = &labels->usages[s];
        if (!usage->rows)
            continue;
        const struct pla_label_at at = {names.count, usage->file, usage->line};
        ends[0] = names.count ? ends[0] : at;
        ends[1] = s == last_label ? at : ends[1];
        sizes[names.count] = usage->rows;
        pla_names_add(&names, pla_word(&labels->spellings, s));
    }
    pla_check_lone_classes(&names, sizes, ends, "name the label's column with --category too");
    pla_names_free(&names);
    free(sizes);
}

static void clear_tallies(void)
{
    for (size_t f = 0; f < encoding->count; f++) {
        struct pla_tally *const tally = &tallies[f];
        pla_dictionary_free(&tally->spellings);
        pla_dictionary_free(&tally->ids);
        free(tally->usages);
        free(tally->reservoir.draws);
        *tally = (struct pla_tally){.was_named = tally->was_named,
                                    .was_declared = tally->was_declared,
                                    .is_named_id = tally->is_named_id,
                                    .stray = tally->stray,
                                    .stray_word = tally->stray_word};
    }
    counted = unlabelled = 0;
}

static void count_rows(struct pla_reader *pass)
{
    clear_tallies();
    pla_read(pass);
    for (size_t w = 0; w < PLA_MOST_THREADS; w++)
        add_up_words(&workers[w]);
    /* The units that were settled early are found again, from the spellings that were kept. */
    for (size_t f = 0; f < encoding->count; f++) {
        free(encoding->fields[f].unit);
        encoding->fields[f].unit = nullptr;
    }
}

/* Numbers were only added up and times were merged, so a category with either is counted again. */
static bool find_words(void)
{
    bool again = false;
    for (size_t f = 0; f < encoding->count; f++) {
        struct pla_field *const field = &encoding->fields[f];
        if (field->kind != PLA_NUMBERS)
            continue;
        field->kind = pla_kind_of_column(&tallies[f], encoding->separator);
        again |= (field->kind != PLA_NUMBERS && tallies[f].numbers) ||
                 (field->kind == PLA_CATEGORY && tallies[f].has_days);
    }
    return again;
}

void pla_fit_encoding(struct pla_encoding *fitted, const struct pla_reader *reader,
                      const struct pla_survey_options *given)
{
    static struct pla_reader pass;
    encoding = fitted;
    options = given;
    pass = *reader;
    pass.begin = begin;
    pass.work = weigh_rows_and_count_words;
    pass.deliver = count_cells;
    count_rows(&pass);
    if (!pass.total)
        pla_die_of_no_rows(&pass);
    encoding->na_is_a_class = may_na_be_a_class();
    if (encoding->na_is_a_class)
        count_rows(&pass);
    if (find_words())
        count_rows(&pass);
    encoding->has_decimal_comma = pass.dialect.mark == ',';
    const char *const file = PLA_SHOW_STRING(pass.input.name);
    if (encoding->count == 1)
        pla_die(
            "%s: there is only one column; separate the cells by commas, semicolons, tabs, bars "
            "or blanks",
            file);
    if (!counted)
        pla_die("%s: no row has both a label and a weight above 0; name the label's column with -l",
                file);
    if (!labels->was_named && labels->spellings.count <= PLA_MOST_CLASSES)
        check_first_and_last_rows();
    pla_decide_fields(encoding, tallies, counted, options);
    if (unlabelled)
        pla_say("left out %" PRIu64 " row%s with no label", unlabelled, unlabelled > 1 ? "s" : "");
    clear_tallies();
    if (!encoding->width)
        pla_die("%s: no column is left to learn from; name the label's with -l, and any that holds "
                "sentences with --text",
                file);
    if (encoding->width > PLA_MOST_FEATURES)
        pla_die("%s: there would be %zu features, over the limit of %d; leave out some columns",
                file, encoding->width, PLA_MOST_FEATURES);
}
