/* Which spellings of a category are one level, and which levels are worth a feature. */
#include "encode/survey.h"
#include "encode/words.h"

enum { COMMON_SHARE = 20 }; /* where most values differ, a level must be in one row of so many */

struct level {
    char *key;
    struct pla_span spelling;
    uint64_t count;
};

/* By key, and then with the commonest spelling first, so the order of the rows does not matter. */
static int by_key(const void *left, const void *right)
{
    const struct level *const a = left, *const b = right;
    int order = strcmp(a->key, b->key);
    if (!order)
        order = (a->count < b->count) - (a->count > b->count);
    if (!order)
        order = (a->spelling.size > b->spelling.size) - (a->spelling.size < b->spelling.size);
    return order ? order : memcmp(a->spelling.bytes, b->spelling.bytes, a->spelling.size);
}

/* Lists the levels in order, each under its commonest spelling. Returns how many there are. */
static size_t list_levels(struct level *levels, const struct pla_tally *tally, bool are_words)
{
    struct pla_text text = {};
    size_t listed = 0, count = 0;
    for (size_t s = 0; s < tally->spellings.count; s++) {
        const struct pla_span word = pla_word(&tally->spellings, s);
        const struct pla_span cell =
            !are_words && pla_is_gap(word) ? pla_span_of("?") : pla_trim(word);
        if (!tally->usages[s].rows)
            continue;
        char *const key = pla_string_of(are_words ? cell : pla_level_key(&text, cell));
        /* A name must fit on one line. */
        levels[listed++] = (struct level){key, pla_holds(cell, '\n') ? pla_span_of(key) : cell,
                                          tally->usages[s].rows};
    }
    qsort(levels, listed, sizeof *levels, by_key);
    for (size_t s = 0; s < listed; s++) {
        if (count && strcmp(levels[s].key, levels[count - 1].key) == 0) {
            levels[count - 1].count += levels[s].count;
            free(levels[s].key);
        } else {
            levels[count++] = levels[s];
        }
    }
    free(text.bytes);
    return count;
}

/* A value that hardly recurs says nothing about another row. */
size_t pla_keep_levels(struct pla_field *field, const struct pla_tally *tally, uint64_t rows)
{
    struct level *const levels = pla_allocate(tally->spellings.count, sizeof *levels);
    const size_t count = list_levels(levels, tally, field->kind == PLA_TEXT);
    uint64_t filled = rows, rare = 0;
    for (size_t s = 0; s < count; s++)
        filled -= strcmp(levels[s].key, "?") == 0 ? levels[s].count : 0;
    const bool mostly_differ = !tally->was_named && count > PLA_FEW_LEVELS && 2 * count > filled;
    for (size_t s = 0; s < count; s++) {
        const bool is_kept =
            filled &&
            (!mostly_differ || (levels[s].count > 2 && levels[s].count * COMMON_SHARE >= rows));
        if (is_kept)
            pla_add_level(field, levels[s].spelling);
        if ((!is_kept || levels[s].count == 1) && strcmp(levels[s].key, "?") != 0)
            rare += levels[s].count;
        free(levels[s].key);
    }
    free(levels);
    if (!field->levels.count)
        field->kind = PLA_UNUSED;
    if (field->kind == PLA_CATEGORY) {
        field->rows = (double)filled;
        field->rare = (double)rare;
    }
    return filled ? count : 0;
}
