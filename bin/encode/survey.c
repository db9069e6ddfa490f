/* The first pass: count what each column holds, and decide what becomes of it. */
#include <ctype.h>
#include <inttypes.h>
#include <math.h>

#include "encode/encoding.h"

enum {
    FEW_LEVELS = 20,   /* so many are kept, however rare each is */
    COMMON_SHARE = 20, /* where most values differ, a level must be in one row of so many */
    LONGEST_GAP = 4,
    LONGEST_UNIT = 8,
    WIDE = 100, /* so many features may be written as sparse rows */
};

/* What has been seen in one column. */
struct tally {
    struct pla_dictionary spellings; /* of the cells that were not read as numbers; or the words */
    uint64_t *counts;
    size_t counts_room;
    uint64_t numbers;
    double sum;
    bool was_named;        /* by --category or --text */
    const char *word_file; /* where the first cell is that is neither a number nor a gap */
    uint64_t word_line;
    size_t word;
};

static struct pla_encoding *encoding;
static const struct pla_survey_options *options;
static struct tally *tallies;

static void give_kind(const struct pla_reader *reader, const struct pla_names *items,
                      enum pla_field_kind kind)
{
    struct pla_range found;
    for (size_t i = 0; i < items->count; i++) {
        const char *const fault =
            pla_find_columns(items->items[i], encoding->count, &reader->dialect.header, &found);
        if (fault)
            PLA_DIE_HERE(reader, "%s", fault);
        for (size_t f = found.first; f <= found.last; f++) {
            const enum pla_field_kind before = encoding->fields[f].kind;
            if (before != PLA_NUMBERS && before != kind)
                PLA_DIE_HERE(reader, "column %zu cannot be both %s and %s%s", f + 1,
                             PLA_SHOW(pla_choice_at(PLA_FIELD_KINDS, kind)),
                             PLA_SHOW(pla_choice_at(PLA_FIELD_KINDS, before)),
                             before == PLA_THE_LABEL ? "; name the label's column with -l" : "");
            encoding->fields[f].kind = kind;
            tallies[f].was_named = true;
        }
    }
}

/* The first file sets the fields. Each is taken for numbers until its cells have been counted. */
static void begin(struct pla_reader *reader)
{
    const struct pla_columns *const columns = &reader->columns;
    const struct pla_names *const header = &reader->dialect.header;
    if (!tallies) {
        tallies = pla_allocate(columns->count, sizeof *tallies);
        encoding->separator = reader->dialect.syntax.separator;
        for (size_t k = 0; k < columns->count; k++)
            pla_add_field(encoding, pla_span_of(header->count ? header->items[k] : ""),
                          k == columns->label                ? PLA_THE_LABEL
                          : k == columns->id                 ? PLA_THE_ID
                          : k == columns->weight             ? PLA_THE_WEIGHT
                          : columns->roles[k] == PLA_FEATURE ? PLA_NUMBERS
                                                             : PLA_UNUSED);
        give_kind(reader, &encoding->categories, PLA_CATEGORY);
        give_kind(reader, &encoding->texts, PLA_TEXT);
    }
    pla_place_fields(encoding, reader);
    if (columns->label == PLA_NONE)
        PLA_DIE_HERE(reader, "these rows lack the label that those of the first file have");
}

/* Returns true if the spelling is new. */
static inline bool count_spelling(struct tally *tally, struct pla_span spelling)
{
    size_t number = pla_look_up(&tally->spellings, spelling);
    if (number != PLA_NONE) {
        tally->counts[number]++;
        return false;
    }
    number = pla_add_word(&tally->spellings, spelling);
    PLA_RESERVE(tally->counts, tally->counts_room, number + 1);
    tally->counts[number] = 1;
    return true;
}

static void check_labels(struct pla_reader *reader, struct pla_block *block)
{
    for (size_t i = 0; i < block->matrix.count; i++) {
        const struct pla_span label = pla_label_cell(reader, block, i);
        if (!block->rows[i].numeric_label && label.size <= LONGEST_GAP &&
            pla_is_missing_label(label))
            pla_refuse(block, &block->rows[i],
                       "column %zu: the label \"%s\" is a gap; fill it in, or leave out the row",
                       reader->columns.label + 1, PLA_SHOW(label));
    }
}

/* Sums run in the order of the rows, so that the means do not depend on the blocks. */
static void count_cells(struct pla_reader *reader, struct pla_block *block)
{
    static struct pla_text unquoted;
    static struct pla_words words;
    for (size_t f = 0; f < encoding->count; f++) {
        const struct pla_field *const field = &encoding->fields[f];
        struct tally *const tally = &tallies[f];
        double sum = tally->sum;
        uint64_t numbers = tally->numbers;
        for (size_t i = 0; i < block->matrix.count && pla_makes_features(field); i++) {
            const size_t k = block->rows[i].first + field->place;
            if (field->kind == PLA_NUMBERS && !isnan(block->numbers[k])) {
                sum += block->numbers[k];
                numbers++;
            } else if (field->kind == PLA_TEXT) {
                pla_split_words(&words, pla_cell(&block->cells, k));
                for (size_t w = 0; w < words.count; w++)
                    count_spelling(tally, words.items[w]);
            } else {
                const struct pla_span cell = pla_content_of(&unquoted, pla_cell(&block->cells, k));
                if (count_spelling(tally, cell) && !tally->word_file && !pla_is_gap(cell)) {
                    tally->word_file = reader->input.name;
                    tally->word_line = reader->lines + block->rows[i].line + 1;
                    tally->word = tally->spellings.count - 1;
                }
            }
        }
        tally->sum = sum;
        tally->numbers = numbers;
    }
}

/* "$12" and "5%" are meant as numbers. */
static bool is_amount(struct pla_span cell)
{
    static const char *const signs[] = {"$", "%", "\xc2\xa3", "\xc2\xa5", "\xe2\x82\xac"};
    for (size_t i = 0; i < PLA_COUNT(signs); i++) {
        const size_t size = strlen(signs[i]);
        if (cell.size > size &&
            ((pla_begins(cell, signs[i]) && pla_kind_of(pla_after(cell, size)) == PLA_NUMBER) ||
             (pla_begins(pla_after(cell, cell.size - size), signs[i]) &&
              pla_kind_of((struct pla_span){cell.bytes, cell.size - size}) == PLA_NUMBER)))
            return true;
    }
    return false;
}

/* "PC 17599" is a code, and many of those show that the numbers beside them are codes too. */
static bool is_code(struct pla_span cell)
{
    return cell.size > 1 && isalpha((unsigned char)*cell.bytes) &&
           pla_is_digit(cell.bytes[cell.size - 1]);
}

/* "7 kg", "USD 7" and "(7)" may be amounts too, but "ID7" and "7 High Street" are not. */
static bool may_be_amount(struct pla_span cell)
{
    size_t start = 0;
    while (start < cell.size && !pla_is_digit(cell.bytes[start]))
        start++;
    size_t end = start;
    while (end < cell.size && strchr("0123456789.,' ", cell.bytes[end]))
        end++;
    bool is_unit = cell.size - end <= LONGEST_UNIT;
    for (size_t at = end; at < cell.size; at++)
        is_unit &= !pla_is_digit(cell.bytes[at]) && cell.bytes[at] != ' ';
    const unsigned char before = start ? (unsigned char)cell.bytes[start - 1] : '$';
    return start < end && start <= 4 && is_unit && !isalpha(before) && !strchr("_#-", before);
}

static _Noreturn void refuse_amount(const struct tally *tally, size_t f)
{
    const char *const name = encoding->fields[f].name;
    pla_die_at(tally->word_file, tally->word_line,
               "column %zu%s%s: \"%s\" is not a plain number; take off any sign or unit, or leave "
               "the column out with -x",
               f + 1, *name ? ", " : "", PLA_SHOW_STRING(name),
               PLA_SHOW(pla_word(&tally->spellings, tally->word)));
}

/* Decides between numbers and a category, and exits at a stray word among numbers. */
static void settle_kind(struct pla_field *field, const struct tally *tally, size_t f)
{
    uint64_t gaps = 0, words = 0, amounts = 0, codes = 0, distinct_codes = 0, distinct = 0;
    for (size_t s = 0; s < tally->spellings.count; s++) {
        const struct pla_span cell = pla_word(&tally->spellings, s);
        *(pla_is_gap(cell) ? &gaps : is_amount(cell) ? &amounts : &words) += tally->counts[s];
        codes += is_code(cell) ? tally->counts[s] : 0;
        distinct_codes += is_code(cell);
        distinct += !pla_is_gap(cell);
    }
    /* One word among numbers, such as "None", is a stray however often it comes. */
    if ((words > tally->numbers + amounts && (distinct > 1 || !tally->numbers)) ||
        (distinct_codes > 2 && 10 * codes > tally->numbers)) {
        field->kind = PLA_CATEGORY;
    } else if (amounts && !words) {
        refuse_amount(tally, f);
    } else if (tally->word_file) {
        pla_die_at(tally->word_file, tally->word_line,
                   "column %zu%s%s: \"%s\" is not a number, in a column of numbers; correct it, "
                   "write NA for a gap, or say --category %zu if the column holds codes",
                   f + 1, *field->name ? ", " : "", PLA_SHOW_STRING(field->name),
                   PLA_SHOW(pla_word(&tally->spellings, tally->word)), f + 1);
    } else if (!tally->numbers) {
        field->kind = PLA_UNUSED;
    } else {
        field->mean = tally->sum / (double)tally->numbers;
        field->flagged = gaps > 0;
    }
    if (!isfinite(field->mean))
        pla_die("overflow: the numbers of column %zu add up to more than a double can hold", f + 1);
}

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
static size_t list_levels(struct level *levels, const struct tally *tally, bool are_words)
{
    struct pla_text text = {0};
    size_t count = 0;
    for (size_t s = 0; s < tally->spellings.count; s++) {
        const struct pla_span cell = pla_word(&tally->spellings, s);
        levels[s] = (struct level){pla_string_of(are_words ? cell : pla_level_key(&text, cell)),
                                   pla_trim(cell), tally->counts[s]};
        /* Gaps and numbers go by their keys, as does a name that would not fit on one line. */
        if (pla_is_gap(cell) || pla_kind_of(cell) == PLA_NUMBER || pla_holds(cell, '\n'))
            levels[s].spelling = pla_span_of(levels[s].key);
    }
    qsort(levels, tally->spellings.count, sizeof *levels, by_key);
    for (size_t s = 0; s < tally->spellings.count; s++) {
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

/* A value that hardly recurs says nothing about another row. Returns how many levels were found. */
static size_t keep_levels(struct pla_field *field, const struct tally *tally, uint64_t rows)
{
    struct level *const levels = pla_allocate(tally->spellings.count, sizeof *levels);
    const size_t count = list_levels(levels, tally, field->kind == PLA_TEXT);
    uint64_t filled = rows, amounts = 0;
    for (size_t s = 0; s < count; s++) {
        filled -= strcmp(levels[s].key, "?") == 0 ? levels[s].count : 0;
        amounts +=
            may_be_amount(levels[s].spelling) && pla_kind_of(levels[s].spelling) != PLA_NUMBER
                ? levels[s].count
                : 0;
    }
    const bool mostly_differ = !tally->was_named && count > FEW_LEVELS && 2 * count > filled;
    if (mostly_differ && 2 * amounts > filled)
        refuse_amount(tally, (size_t)(field - encoding->fields));
    for (size_t s = 0; s < count; s++) {
        if (!mostly_differ || (levels[s].count > 2 && levels[s].count * COMMON_SHARE >= rows))
            pla_add_level(field, levels[s].spelling);
        free(levels[s].key);
    }
    free(levels);
    if (!field->levels.count)
        field->kind = PLA_UNUSED;
    return count;
}

static void describe(size_t f, size_t found, uint64_t rows)
{
    const struct pla_field *const field = &encoding->fields[f];
    struct pla_text text = {0};
    pla_put(&text, pla_choice_at(PLA_FIELD_KINDS, field->kind));
    if (field->flagged)
        pla_put_format(&text, ", with %" PRIu64 " gaps filled with %g and flagged",
                       rows - tallies[f].numbers, field->mean);
    if (field->levels.count)
        pla_put_format(&text, ", with %zu %s%s", field->levels.count,
                       field->kind == PLA_TEXT ? "word" : "level",
                       field->levels.count > 1 ? "s" : "");
    if (found > field->levels.count)
        pla_put_format(&text, "; %zu values that hardly recur are left out",
                       found - field->levels.count);
    pla_say("column %zu%s%s: %s", f + 1, *field->name ? ", " : "", PLA_SHOW_STRING(field->name),
            pla_text_string(&text));
    free(text.bytes);
}

static void clear_tallies(void)
{
    for (size_t f = 0; f < encoding->count; f++) {
        pla_dictionary_free(&tallies[f].spellings);
        free(tallies[f].counts);
        tallies[f] = (struct tally){.was_named = tallies[f].was_named};
    }
}

void pla_fit_encoding(struct pla_encoding *fitted, const struct pla_reader *reader,
                      const struct pla_survey_options *given)
{
    static struct pla_reader pass;
    encoding = fitted;
    options = given;
    pass = *reader;
    pass.begin = begin;
    pass.work = check_labels;
    pass.deliver = count_cells;
    pla_read(&pass);
    if (!pass.total)
        pla_die_of_no_rows(&pass);

    /* Numbers were only added up, so a category that has some must be counted again. */
    bool again = false;
    for (size_t f = 0; f < encoding->count; f++) {
        if (encoding->fields[f].kind == PLA_NUMBERS)
            settle_kind(&encoding->fields[f], &tallies[f], f);
        again |= encoding->fields[f].kind == PLA_CATEGORY && tallies[f].numbers;
    }
    if (again) {
        clear_tallies();
        pla_read(&pass);
    }

    size_t used = 0;
    encoding->sparse = options->sparse || encoding->texts.count;
    for (size_t f = 0; f < encoding->count; f++) {
        struct pla_field *const field = &encoding->fields[f];
        const bool has_levels = field->kind == PLA_CATEGORY || field->kind == PLA_TEXT;
        const size_t found = has_levels ? keep_levels(field, &tallies[f], pass.total) : 0;
        used += pla_makes_features(field);
        if (options->verbose || (has_levels && !field->levels.count))
            describe(f, found, pass.total);
    }
    clear_tallies();
    pla_number_features(encoding);
    encoding->sparse |= encoding->width > WIDE && encoding->width > 4 * used;
    if (encoding->count == 1)
        pla_die("%s: there is only one column; separate the cells by commas, semicolons, tabs or "
                "blanks",
                PLA_SHOW_STRING(pass.input.name));
    if (!encoding->width)
        pla_die("%s: no column is left to learn from; name the label's with -l, and any that holds "
                "sentences with --text",
                PLA_SHOW_STRING(pass.input.name));
    if (encoding->width > PLA_MOST_FEATURES)
        pla_die("%s: there would be %zu features, over the limit of %d; leave out some columns",
                PLA_SHOW_STRING(pass.input.name), encoding->width, PLA_MOST_FEATURES);
}
