/* Writes the rows of a table as the features that an encoding makes of them. */
#include <inttypes.h>
#include <math.h>

#include "data/sort.h"
#include "encode/amount.h"
#include "encode/encoding.h"
#include "encode/words.h"
#include "filter/filter.h"
#include "lines.h"
#include "reader.h"
#include "rows.h"

/* Each thread's own. */
static struct scratch {
    alignas(128) struct pla_text unquoted, key;
    struct pla_words words;
} scratches[PLA_MOST_THREADS];

double pla_amount_of(const struct pla_field *field, struct pla_span cell)
{
    const struct pla_span unit = pla_span_of(field->unit);
    struct pla_amount amount;
    return pla_read_amount(cell, &amount) ? pla_amount_in(&amount, unit, field->mark) : NAN;
}

static bool convert_row(struct pla_reader *reader, struct pla_block *block, struct pla_record *row)
{
    const struct pla_encoding *const encoding = reader->context;
    for (size_t k; (k = pla_next_miss(block, row->first, reader->columns.count)) != PLA_NONE;) {
        const struct pla_field *const field = encoding->field_at[k - row->first];
        row->numeric_label &= k - row->first != reader->columns.label;
        if (!field || field->kind != PLA_NUMBERS)
            continue;
        if (!pla_convert_miss(reader, block, row, k))
            return false;
        if (field->unit && isnan(block->numbers[k]))
            block->numbers[k] = pla_amount_of(field, pla_cell(&block->cells, k));
    }
    return true;
}

void pla_convert_fields(struct pla_reader *reader, struct pla_block *block)
{
    const struct pla_encoding *const encoding = reader->context;
    pla_convert_cells(block, true);
    for (size_t i = 0; i < block->matrix.count && convert_row(reader, block, &block->rows[i]); i++)
        continue;
    for (const struct pla_field *field = encoding->fields;
         field < encoding->fields + encoding->count; field++) {
        for (size_t i = 0; field->kind == PLA_DATES && i < block->matrix.count; i++) {
            const size_t k = block->rows[i].first + field->place;
            block->numbers[k] = pla_read_date(pla_cell(&block->cells, k), field->calendar);
        }
    }
}

bool pla_lacks_label(const struct pla_reader *reader, const struct pla_block *block, size_t i)
{
    const struct pla_encoding *const encoding = reader->context;
    if (block->rows[i].numeric_label || reader->columns.label == PLA_NONE)
        return false;
    const struct pla_span label = pla_label_cell(reader, block, i);
    return pla_is_gap(label) && !(encoding->na_is_a_class && pla_same(label, pla_span_of("NA")));
}

static size_t cell_of(const struct pla_field *source, const struct pla_record *row)
{
    return row->first + (source->date ? source->date : source)->place;
}

/* Refuses a cell of numbers or dates that has no value, unless it is a gap. */
static bool check_gap(struct pla_block *block, const struct pla_record *row,
                      const struct pla_field *source)
{
    const size_t k = cell_of(source, row);
    return (source->date ? pla_is_gap_among_dates
                         : pla_is_gap_among_numbers)(pla_cell(&block->cells, k)) ||
           pla_refuse(block, row,
                      "column %zu: \"%s\" is not a %s like those in training; correct it, or write "
                      "NA for a gap",
                      k - row->first + 1, PLA_SHOW(pla_cell(&block->cells, k)),
                      source->date ? "date" : "number");
}

/* The value of a field of numbers or of a part of a date, or NaN. */
static inline double value_of(const struct pla_field *source, const struct pla_block *block,
                              const struct pla_record *row)
{
    const double value = block->numbers[cell_of(source, row)];
    return source->date && !isnan(value)
               ? pla_part_of(value, (enum pla_date_part)(source - source->date->parts))
               : value;
}

/* The number of a cell's level, or PLA_NONE. */
static size_t level_of(const struct pla_encoding *encoding, struct pla_field *source,
                       struct pla_block *block, const struct pla_record *row)
{
    struct scratch *const scratch = &scratches[block->worker];
    if (source->date) {
        const double value = value_of(source, block, row);
        char name[PLA_PART_ROOM];
        if (!isnan(value))
            return pla_look_up(&source->levels,
                               pla_name_part(name,
                                             (enum pla_date_part)(source - source->date->parts),
                                             (int)value));
        (void)check_gap(block, row, source);
        return PLA_NONE;
    }
    const struct pla_span cell =
        pla_content_of(&scratch->unquoted, pla_cell(&block->cells, row->first + source->place));
    const size_t level = pla_level_of(encoding, source, cell, &scratch->key);
    if (level == PLA_NONE && !encoding->is_training)
        source->unseen += !pla_is_gap(cell);
    return level;
}

/* How many of the cuts a value is above. */
static size_t cuts_below(const struct pla_field *source, double value)
{
    size_t count = 0;
    for (size_t k = 0; k < source->cut_count; k++)
        count += value > source->cuts[k];
    return count;
}

/* Writes `count` columns, of which those in [from, to) are 1 and the others 0. */
static void put_indicators(struct pla_text *text, size_t count, size_t from, size_t to)
{
    char *const out = pla_text_room(text, 2 * count + 8);
    for (size_t k = 0; k < count; k += 4)
        memcpy(out + 2 * k, (char[]){'0', ' ', '0', ' ', '0', ' ', '0', ' '}, 8);
    for (size_t k = from; k < PLA_MIN(to, count); k++)
        out[2 * k] = '1';
    text->size += 2 * count;
}

/* True if nothing comes between this number and the next, so that they can be copied together. */
static bool joins_next(struct pla_field *const *source, const double *numbers)
{
    const struct pla_field *const next = source[1];
    return !source[0]->flagged && !source[0]->cut_count && next->kind == PLA_NUMBERS &&
           !next->date && next->place == source[0]->place + 1 && !isnan(numbers[next->place]);
}

static bool put_dense(const struct pla_encoding *encoding, struct pla_block *block,
                      const struct pla_record *row)
{
    struct pla_field *const *const end = encoding->sources + encoding->source_count;
    for (struct pla_field *const *source = encoding->sources; source < end; source++) {
        if ((*source)->kind == PLA_CATEGORY) {
            const size_t level = level_of(encoding, *source, block, row);
            put_indicators(&block->output, (*source)->levels.count, level, level + 1);
            continue;
        }
        double value = value_of(*source, block, row);
        const bool is_gap = isnan(value);
        if (is_gap && !check_gap(block, row, *source))
            return false;
        if (is_gap || (*source)->date) {
            value = is_gap ? (*source)->mean : value;
            (void)pla_put_values(&block->output, (struct pla_row){&value, nullptr, 1});
        } else {
            /* The text is copied, unless pla_convert_miss has marked the row for respelling. */
            const size_t first = cell_of(*source, row);
            while (source + 1 < end && joins_next(source, block->numbers + row->first))
                source++;
            pla_copy_numbers(block, row, first, cell_of(*source, row));
            value = value_of(*source, block, row);
        }
        put_indicators(&block->output, (*source)->flagged, 0, is_gap);
        put_indicators(&block->output, (*source)->cut_count, 0, cuts_below(*source, value));
    }
    return block->faulty != row;
}

/* Sorts the indexes and drops repeats. Returns how many are left. */
static size_t sort_indexes(uint32_t *indexes, size_t count)
{
    /* A sentence has so few words that an insertion sort is several times quicker than qsort. */
    if (count > 64)
        qsort(indexes, count, sizeof *indexes, pla_by_index);
    for (size_t i = 1; i < count && count <= 64; i++) {
        /* Going the whole way costs less than mispredicting where to stop. */
        uint32_t least = indexes[i];
        for (size_t k = i; k > 0; k--) {
            indexes[k] = PLA_MAX(indexes[k - 1], least);
            least = PLA_MIN(indexes[k - 1], least);
        }
        indexes[0] = least;
    }
    size_t kept = count > 0;
    for (size_t i = 1; i < count; i++) {
        indexes[kept] = indexes[i];
        kept += indexes[i] != indexes[kept - 1];
    }
    return kept;
}

/* Adds a pair for each known word of a cell to the `size` pairs so far. Returns the new size. */
static size_t add_words(const struct pla_field *field, const struct pla_block *block, size_t k,
                        size_t size)
{
    struct pla_words *const words = &scratches[block->worker].words;
    pla_split_words(words, pla_cell(&block->cells, k));
    const struct pla_workspace *const space = pla_workspace_for(block->worker, size + words->count);
    size_t count = 0;
    for (size_t w = 0; w < words->count; w++) {
        const size_t word = pla_look_up(&field->levels, words->items[w]);
        space->values[size + count] = 1;
        space->indexes[size + count] = (uint32_t)(field->first + 1 + word);
        count += word != PLA_NONE;
    }
    return size + sort_indexes(space->indexes + size, count);
}

/* Adds a pair to the `size` so far, unless its value is 0. Returns the new size. */
static size_t add_pair(const struct pla_workspace *space, size_t size, size_t index, double value)
{
    space->indexes[size] = (uint32_t)index;
    space->values[size] = value;
    return size + (value != 0);
}

static bool put_sparse(const struct pla_encoding *encoding, struct pla_block *block,
                       const struct pla_record *row)
{
    size_t size = 0;
    const struct pla_workspace *const space = pla_workspace_for(block->worker, 0);
    for (size_t s = 0; s < encoding->source_count; s++) {
        struct pla_field *const source = encoding->sources[s];
        const uint32_t first = (uint32_t)source->first + 1;
        if (PLA_MIN(space->values_room, space->indexes_room) < size + source->cut_count + 2)
            pla_workspace_for(block->worker, size + source->cut_count + 2);
        if (source->kind == PLA_TEXT) {
            size = add_words(source, block, cell_of(source, row), size);
        } else if (source->kind == PLA_CATEGORY) {
            const size_t level = level_of(encoding, source, block, row);
            size = add_pair(space, size, first + level, level != PLA_NONE);
        } else {
            const double given = value_of(source, block, row),
                         value = isnan(given) ? source->mean : given;
            if (isnan(given) && !check_gap(block, row, source))
                return false;
            size = add_pair(space, size, first, value);
            if (isnan(given))
                size = add_pair(space, size, first + 1, source->flagged);
            for (size_t k = 0, count = cuts_below(source, value); k < count; k++)
                size = add_pair(space, size, first + 1 + source->flagged + k, 1);
        }
    }
    return block->faulty != row &&
           pla_put_values(&block->output, (struct pla_row){space->values, space->indexes, size});
}

/*
 * Files that were joined may each bring a header, and only an exact repeat has been skipped.
 * Another is a line of the columns' names, each once, unless they are numbers.
 */
static bool check_not_header(const struct pla_encoding *encoding, struct pla_block *block,
                             const struct pla_record *row)
{
    for (size_t k = row->first; k < row->first + PLA_MIN(row->count, encoding->count); k++) {
        const struct pla_span cell = pla_cell(&block->cells, k);
        if (pla_look_up(&encoding->names, cell) == PLA_NONE || pla_kind_of(cell) == PLA_NUMBER)
            return true;
        for (size_t earlier = row->first; earlier < k; earlier++)
            if (pla_same(cell, pla_cell(&block->cells, earlier)))
                return true;
    }
    return row->count < 2 ||
           pla_refuse(
               block, row,
               "this line is another header; name the files one by one instead of joining them");
}

/* Where each column of numbers makes just one feature, in its own place, there is nothing to do. */
size_t pla_encode_plain_lines(const struct pla_reader *reader, struct pla_block *block,
                              struct pla_span text)
{
    const struct pla_encoding *const encoding = reader->context;
    bool is_plain = !encoding->sparse && encoding->width == reader->columns.features;
    for (size_t s = 0; s < encoding->source_count; s++)
        is_plain &= encoding->sources[s]->place == s;
    return is_plain ? pla_copy_plain_lines(reader, block, text, &(struct pla_prefix){}) : 0;
}

void pla_encode_rows(struct pla_reader *reader, struct pla_block *block)
{
    const struct pla_encoding *const encoding = reader->context;
    for (size_t i = 0; i < block->matrix.count; i++) {
        const size_t start = block->output.size;
        if (encoding->is_training && pla_lacks_label(reader, block, i))
            continue;
        if (check_not_header(encoding, block, &block->rows[i]) &&
            pla_begin_row(reader, block, i, encoding->sparse) &&
            (encoding->sparse ? put_sparse : put_dense)(encoding, block, &block->rows[i]))
            (void)pla_end_row(reader, block, i, encoding->sparse, start);
        else
            block->output.size = start;
    }
}

static double log_beta(double a, double b)
{
    return lgamma(a) + lgamma(b) - lgamma(a + b);
}

/*
 * After Good and Turing, a new row has an unseen value about as often as a training row had a rare
 * one. This is the beta-binomial chance of so many unseen, which allows for the doubt in that
 * share.
 */
static double chance_of_unseen(const struct pla_field *field, double unseen, double rows)
{
    const double a = field->rare + 1, b = field->rows - field->rare + 1, seen = rows - unseen;
    if (unseen / rows <= a / (a + b))
        return 1;
    return exp(log_beta(a + unseen, b + seen) - log_beta(a, b) - log_beta(unseen + 1, seen + 1)) /
           (rows + 1);
}

void pla_report_unseen(const struct pla_encoding *encoding, uint64_t rows, bool allows_any)
{
    enum { FEWEST_TO_JUDGE = 5 };
    for (size_t f = 0; f < encoding->count; f++) {
        const struct pla_field *const field = &encoding->fields[f];
        const uint64_t unseen = field->unseen;
        if (!allows_any && field->rows > 0 && field->levels.count && unseen >= FEWEST_TO_JUDGE &&
            2 * unseen > rows && chance_of_unseen(field, (double)unseen, (double)rows) < 1e-6)
            pla_die("%s: %" PRIu64 " of %" PRIu64
                    " values are not among training's levels, of which one is \"%s\"; "
                    "spell them as training did, or say --allow-unseen",
                    PLA_SHOW_FIELD(field, field->place), unseen, rows,
                    PLA_SHOW(pla_word(&field->levels, field->levels.count - 1)));
        if (unseen)
            pla_say("%s: %" PRIu64 " of %" PRIu64 " values %s not among training's levels",
                    PLA_SHOW_FIELD(field, field->place), unseen, rows, unseen > 1 ? "are" : "is");
    }
}
