/* One pass over the training rows, which counts what each column holds. */
#include "data/fields.h"
#include "encode/survey.h"
#include "encode/words.h"
#include "perceptron.h"
#include "reader.h"

enum { MANY_SPELLINGS = 1000 };

static struct pla_survey *survey;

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
    if (survey->options->texts.count && !worker->texts)
        worker->texts = pla_allocate(survey->encoding->count, sizeof *worker->texts);
    for (size_t f = 0; f < survey->encoding->count; f++) {
        const struct pla_field *const field = &survey->encoding->fields[f];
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
    for (size_t f = 0; worker->texts && f < survey->encoding->count; f++) {
        struct pla_tally *const text = &worker->texts[f];
        for (size_t s = 0; s < text->spellings.count; s++)
            usage_of(&survey->tallies[f], pla_word(&text->spellings, s))->rows +=
                text->usages[s].rows;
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
 * blank keeps that key apart from a date with no time. Returns false for any other cell.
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
        pla_settle_unit(field, tally, survey->encoding->separator);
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
            if (survey->options->bins)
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
    survey->unlabelled += worker->unlabelled;
    for (size_t i = 0; i < block->matrix.count; i++) {
        survey->counted += worker->weights[i] > 0;
        /* More labels than there can be classes are for a learner to refuse. */
        if (survey->labels->spellings.count > PLA_MOST_CLASSES)
            continue;
        const size_t label =
            count_spelling(survey->labels, pla_label_cell(reader, block, i), reader, block, i);
        if (worker->weights[i] > 0)
            survey->last_label = label;
    }
    for (size_t f = 0; f < survey->encoding->count; f++)
        if (pla_makes_features(&survey->encoding->fields[f]) &&
            survey->encoding->fields[f].kind != PLA_TEXT)
            count_column(&survey->encoding->fields[f], &survey->tallies[f], reader, block);
}

void pla_clear_tallies(struct pla_survey *counts)
{
    for (size_t f = 0; f < counts->encoding->count; f++) {
        struct pla_tally *const tally = &counts->tallies[f];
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
    counts->counted = counts->unlabelled = 0;
}

void pla_count_rows(struct pla_survey *counts, struct pla_reader *pass)
{
    survey = counts;
    pass->work = weigh_rows_and_count_words;
    pass->deliver = count_cells;
    pla_clear_tallies(survey);
    pla_read(pass);
    for (size_t w = 0; w < PLA_MOST_THREADS; w++)
        add_up_words(&workers[w]);
    /* The units that were settled early are found again, from the spellings that were kept. */
    for (size_t f = 0; f < survey->encoding->count; f++) {
        free(survey->encoding->fields[f].unit);
        survey->encoding->fields[f].unit = nullptr;
    }
}
