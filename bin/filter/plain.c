/* Most lines need only be checked and copied, which takes neither splitting nor converting. */
#include "filter/filter.h"

/* True if a line of plain numbers and a label is sure to be a row, with its cells in order. */
static bool may_copy_lines(const struct pla_reader *reader)
{
    const struct pla_names *const titles = &reader->dialect.titles;
    bool may = !reader->schema.sparse && reader->columns.features &&
               reader->columns.features == reader->columns.label &&
               reader->columns.count == reader->columns.label + 1;
    for (size_t i = 0; i < titles->count; i++)
        may &= !pla_is_digit(*titles->items[i]) && *titles->items[i] != '-';
    return may;
}

/* A label that is a word must have been checked in an earlier block. */
size_t pla_copy_plain_lines(const struct pla_reader *reader, struct pla_block *block,
                            struct pla_span text, const struct pla_prefix *prefix)
{
    const struct pla_dictionary *const known = &pla_workspace_for(block->worker, 0)->plain_labels;
    const char separator = reader->dialect.syntax.separator;
    size_t rows = 0;
    for (; text.size && (rows || may_copy_lines(reader)); rows++) {
        const char *const end = memchr(text.bytes, '\n', text.size), *label = end;
        while (end[-1] > '9' && label > text.bytes && label[-1] != separator)
            label--;
        const struct pla_span word = {label, (size_t)(end - label)};
        if (label == text.bytes || (word.size && pla_look_up(known, word) == PLA_NONE))
            return 0;
        pla_put_prefix(&block->output, prefix);
        const size_t has_word = word.size > 0;
        const struct pla_span numbers = {text.bytes, (size_t)(label - text.bytes) - has_word};
        if (PLA_KERNEL(pla_copy_plain_numbers)(&block->output, numbers, separator,
                                               block->mark == '.') +
                has_word !=
            reader->columns.count)
            return 0;
        if (has_word)
            pla_put(&block->output, (struct pla_span){label, word.size + 1});
        text = pla_after(text, (size_t)(end + 1 - text.bytes));
    }
    return rows;
}
