/* Writes the rows of a table as the features that an encoding makes of them. */
#include <math.h>

#include "encode/encoding.h"

/* Each thread's own. */
static struct scratch {
    _Alignas(128) struct pla_text unquoted, key;
    struct pla_words words;
} scratches[PLA_MOST_THREADS];

/* The number of a cell's level, or PLA_NONE. Most cells are spelled as their level is named. */
static size_t level_of(const struct pla_field *field, const struct pla_block *block, size_t k)
{
    struct scratch *const scratch = &scratches[block->worker];
    const struct pla_span cell = pla_content_of(&scratch->unquoted, pla_cell(&block->cells, k));
    const size_t level = pla_look_up(&field->levels, cell);
    return level != PLA_NONE ? level
                             : pla_look_up(&field->keys, pla_level_key(&scratch->key, cell));
}

/* For a cell that is not a number, in a column of them. */
static bool check_gap(struct pla_block *block, const struct pla_record *row, size_t place)
{
    return pla_is_gap(pla_cell(&block->cells, row->first + place)) ||
           pla_refuse(block, row,
                      "column %zu: \"%s\" is not a number, in a column of numbers; correct it, or "
                      "write NA for a gap",
                      place + 1, PLA_SHOW(pla_cell(&block->cells, row->first + place)));
}

static void put_one_hot(struct pla_text *text, size_t count, size_t one)
{
    char *const out = pla_text_room(text, 2 * count);
    for (size_t k = 0; k < count; k++)
        memcpy(out + 2 * k, (char[]){'0', ' '}, 2);
    if (one < count)
        out[2 * one] = '1';
    text->size += 2 * count;
}

static bool put_dense(const struct pla_encoding *encoding, struct pla_block *block,
                      const struct pla_record *row)
{
    const double *const numbers = block->numbers + row->first;
    const struct pla_field *const end = encoding->fields + encoding->count;
    for (const struct pla_field *field = encoding->fields; field < end; field++) {
        const size_t place = field->place;
        if (field->kind == PLA_CATEGORY)
            put_one_hot(&block->output, field->levels.count,
                        level_of(field, block, row->first + place));
        if (field->kind != PLA_NUMBERS)
            continue;
        const bool is_gap = isnan(numbers[place]);
        if (is_gap && !check_gap(block, row, place))
            return false;
        /* Neighbouring numbers are copied together. */
        while (!is_gap && !field->flagged && field + 1 < end && field[1].kind == PLA_NUMBERS &&
               field[1].place == field->place + 1 && !isnan(numbers[field[1].place]))
            field++;
        if (is_gap)
            (void)pla_put_values(&block->output, (struct pla_row){&field->mean, NULL, 1});
        else
            pla_copy_numbers(block, row, row->first + place, row->first + field->place);
        put_one_hot(&block->output, field->flagged, !is_gap);
    }
    return true;
}

/* Sorts the indexes and drops repeats. Returns how many are left. */
static size_t sort_indexes(uint32_t *indexes, size_t count)
{
    /* A sentence has so few words that an insertion sort is several times quicker than qsort. */
    if (count > 64)
        qsort(indexes, count, sizeof *indexes, pla_by_index);
    for (size_t i = 1; i < count; i++) {
        const uint32_t index = indexes[i];
        size_t k = i;
        for (; k && indexes[k - 1] > index; k--)
            indexes[k] = indexes[k - 1];
        indexes[k] = index;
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

static bool put_sparse(const struct pla_encoding *encoding, struct pla_block *block,
                       const struct pla_record *row)
{
    const struct pla_workspace *const space = pla_workspace_for(block->worker, 2 * encoding->count);
    size_t size = 0;
    for (size_t f = 0; f < encoding->count; f++) {
        const struct pla_field *const field = &encoding->fields[f];
        const size_t k = row->first + field->place;
        size_t one = PLA_NONE;
        if (field->kind == PLA_TEXT) {
            size = add_words(field, block, k, size);
            pla_workspace_for(block->worker, size + 2 * encoding->count);
        } else if (field->kind == PLA_CATEGORY) {
            one = level_of(field, block, k);
        } else if (field->kind == PLA_NUMBERS) {
            const bool is_gap = isnan(block->numbers[k]);
            if (is_gap && !check_gap(block, row, field->place))
                return false;
            space->indexes[size] = (uint32_t)field->first + 1;
            space->values[size] = is_gap ? field->mean : block->numbers[k];
            size += space->values[size] != 0;
            one = is_gap && field->flagged ? 1 : PLA_NONE;
        }
        space->indexes[size] = (uint32_t)(field->first + 1 + one);
        space->values[size] = 1;
        size += one != PLA_NONE;
    }
    return pla_put_values(&block->output, (struct pla_row){space->values, space->indexes, size});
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

void pla_encode_rows(struct pla_reader *reader, struct pla_block *block)
{
    const struct pla_encoding *const encoding = reader->context;
    for (size_t i = 0; i < block->matrix.count; i++) {
        const size_t start = block->output.size;
        if (check_not_header(encoding, block, &block->rows[i]) &&
            pla_begin_row(reader, block, i, encoding->sparse) &&
            (encoding->sparse ? put_sparse : put_dense)(encoding, block, &block->rows[i]))
            (void)pla_end_row(reader, block, i, encoding->sparse, start);
        else
            block->output.size = start;
    }
}
