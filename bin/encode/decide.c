/* The rule for columns: each holds numbers if its cells do, and otherwise dates or levels. */
#include <inttypes.h>

#include "encode/amount.h"
#include "encode/survey.h"
#include "messages.h"

enum {
    FEW_NUMBERS = 32,    /* so many distinct ones may be levels beside a word such as "3+" */
    FEWEST_COUNTED = 50, /* a first column must rise for so many rows to be their numbers */
    WIDE = 100,          /* so many features may be written as sparse rows */
};

/* The cells of a column that are not plain numbers, in rows. */
struct census {
    uint64_t gaps, amounts, words, codes;
    size_t distinct_words, distinct_codes;
    struct pla_span unit; /* its bytes are null unless the amounts count as numbers */
    char mark;
    bool is_mark_shown;
    size_t stray; /* the first word, or PLA_NONE */
    bool has_recurring_word, has_recurring_amount;
};

/* Returns each spelling as an amount, for the caller to free. Any other has no digits. */
static struct pla_amount *read_amounts(const struct pla_tally *tally)
{
    struct pla_amount *const amounts = pla_allocate(tally->spellings.count, sizeof *amounts),
                             amount;
    for (size_t s = 0; s < tally->spellings.count; s++)
        if (pla_read_amount(pla_word(&tally->spellings, s), &amount))
            amounts[s] = amount;
    return amounts;
}

/* Finds the unit that most amounts have, by Boyer and Moore's majority vote. */
static struct pla_amount find_usual_amount(const struct pla_tally *tally,
                                           const struct pla_amount *amounts)
{
    struct pla_amount usual = {.unit = pla_span_of("")};
    uint64_t lead = 0;
    for (size_t s = 0; s < tally->spellings.count; s++) {
        if (!amounts[s].unit.size)
            continue;
        /* Amounts that were counted as numbers have the first unit, and vote for it. */
        const uint64_t rows = tally->usages[s].rows + (usual.unit.size ? 0 : tally->in_unit);
        const bool agrees = pla_same_unit(amounts[s].unit, usual.unit);
        usual = !agrees && rows > lead ? amounts[s] : usual;
        lead = agrees ? lead + rows : rows > lead ? rows - lead : lead - rows;
    }
    return usual;
}

/* Sets the unit and the decimal mark, if the column has amounts. "5more" among numbers is none. */
static void find_unit(struct census *census, const struct pla_tally *tally,
                      const struct pla_amount *amounts, char separator)
{
    const struct pla_amount usual = find_usual_amount(tally, amounts);
    const bool is_money = usual.has_symbol && *usual.unit.bytes != '%';
    uint64_t rows = 0, distinct = 0;
    char shown = '\0', assumed = '.';
    for (size_t s = 0; s < tally->spellings.count; s++) {
        const struct pla_number number = amounts[s].number;
        if (isnan(pla_amount_in(&amounts[s], usual.unit, '.')))
            continue;
        rows += tally->usages[s].rows;
        distinct++;
        /* Semicolons suggest a decimal comma, but money seldom has three decimals. */
        if (number.ambiguous)
            assumed = separator == ';' && (number.mark == ',') != is_money ? ',' : '.';
        else if (!shown)
            shown = number.mark;
    }
    census->mark = (char)(shown ? shown : assumed);
    census->is_mark_shown = shown;
    if (rows && (usual.has_symbol || !usual.unit.size || tally->was_declared || distinct > 2 ||
                 (rows > tally->numbers && (distinct > 1 || !tally->numbers))))
        census->unit = usual.unit;
}

static double value_of(const struct census *census, const struct pla_amount *amount)
{
    return census->unit.bytes ? pla_amount_in(amount, census->unit, census->mark) : NAN;
}

static struct census take_census(const struct pla_tally *tally, const struct pla_amount *amounts,
                                 char separator)
{
    struct census census = {.stray = PLA_NONE};
    find_unit(&census, tally, amounts, separator);
    for (size_t s = 0; s < tally->spellings.count; s++) {
        const struct pla_span cell = pla_word(&tally->spellings, s);
        const uint64_t rows = tally->usages[s].rows;
        if (!isnan(value_of(&census, &amounts[s]))) {
            census.amounts += rows;
            census.has_recurring_amount |= rows > 1;
        } else if (pla_is_gap_among_numbers(cell)) {
            census.gaps += rows;
        } else {
            const bool is_code = rows && pla_has_letter(cell) && pla_has_digit(cell);
            census.words += rows;
            census.distinct_words += rows > 0;
            census.codes += is_code ? rows : 0;
            census.distinct_codes += is_code;
            census.has_recurring_word |= rows > 1;
            census.stray = PLA_MIN(census.stray, s);
        }
    }
    return census;
}

void pla_settle_unit(struct pla_field *field, const struct pla_tally *tally, char separator)
{
    struct pla_amount *const amounts = read_amounts(tally);
    const struct census census = take_census(tally, amounts, separator);
    free(amounts);
    if (census.amounts && !census.words && census.is_mark_shown) {
        field->mark = census.mark;
        field->unit = pla_string_of(census.unit);
    }
}

[[noreturn]] static void refuse_word(const struct pla_field *field, size_t f, struct pla_span word,
                                     struct pla_usage usage)
{
    pla_die_at(usage.file, usage.line,
               "%s: \"%s\" is not a number%s, in a column of numbers; correct it, write NA for a "
               "gap, or say --category %zu if the column holds codes%s",
               PLA_SHOW_FIELD(field, f), PLA_SHOW(word),
               pla_has_digit(word) ? " like the others" : "", f + 1,
               usage.line == 1 ? ", or --header yes if this line names the columns" : "");
}

enum pla_field_kind pla_kind_of_column(struct pla_tally *tally, char separator)
{
    if (tally->was_declared || pla_holds_dates(tally))
        return tally->was_declared ? PLA_NUMBERS : PLA_DATES;
    struct pla_amount *const amounts = read_amounts(tally);
    const struct census census = take_census(tally, amounts, separator);
    free(amounts);
    const uint64_t numbers = tally->numbers + census.amounts;
    /* Many codes like "PC 17599" show that the numbers beside them are codes too. */
    if (!numbers || (census.words > numbers && census.distinct_words > 1) ||
        (census.distinct_codes > 2 && 10 * census.codes > numbers) ||
        (tally->has_leading_zero && !tally->has_fraction && !census.amounts))
        return PLA_CATEGORY;
    /* 64GB, 64GB and 1TB are levels too, though only one of the units is usual. */
    const bool has_levels =
        census.has_recurring_word || (census.has_recurring_amount && !tally->numbers &&
                                      census.codes && census.codes == census.words);
    if (has_levels) {
        tally->stray = tally->usages[census.stray];
        tally->stray_word = pla_string_of(pla_word(&tally->spellings, census.stray));
    }
    return has_levels ? PLA_CATEGORY : PLA_NUMBERS;
}

/* A word that recurs makes a category only of a few distinct numbers. */
static void check_few_numbers(const struct pla_field *field, const struct pla_tally *tally,
                              size_t f)
{
    struct pla_amount amount;
    size_t numbers = 0;
    for (size_t s = 0; s < tally->spellings.count; s++)
        numbers += pla_kind_of(pla_word(&tally->spellings, s)) == PLA_NUMBER ||
                   pla_read_amount(pla_word(&tally->spellings, s), &amount);
    if (numbers > FEW_NUMBERS)
        refuse_word(field, f, pla_span_of(tally->stray_word), tally->stray);
}

static void decide_numbers(struct pla_encoding *encoding, size_t f, struct pla_tally *tally,
                           uint64_t bins, struct pla_text *remark)
{
    struct pla_field *const field = &encoding->fields[f];
    struct pla_amount *const amounts = read_amounts(tally);
    const struct census census = take_census(tally, amounts, encoding->separator);
    if (census.stray != PLA_NONE)
        refuse_word(field, f, pla_word(&tally->spellings, census.stray),
                    tally->usages[census.stray]);
    for (size_t s = 0; census.amounts && s < tally->spellings.count; s++) {
        const double value = value_of(&census, &amounts[s]);
        if (isnan(value) || !tally->usages[s].rows)
            continue;
        pla_add_to_sums(&tally->moments, value, tally->usages[s].weight);
        if (bins)
            pla_sample_value(&tally->reservoir, value, tally->usages[s].weight);
    }
    free(amounts);
    if (!tally->numbers && !census.amounts) {
        field->kind = PLA_UNUSED;
        return;
    }
    field->unit = census.amounts ? pla_string_of(census.unit) : nullptr;
    field->mark = census.mark;
    field->mean = pla_mean_of_sums(&tally->moments);
    field->flagged = census.gaps > 0;
    if (!isfinite(field->mean))
        pla_die("overflow: the numbers of column %zu add up to more than a double can hold", f + 1);
    if (field->unit && *field->unit)
        pla_put_format(remark, ", in %s", PLA_SHOW_STRING(field->unit));
    if (field->flagged)
        pla_put_format(remark, ", with %" PRIu64 " gaps filled with %g and flagged", census.gaps,
                       field->mean);
}

static void decide_words(struct pla_field *field, size_t f, const struct pla_tally *tally,
                         uint64_t rows, struct pla_text *remark)
{
    if (tally->stray_word)
        check_few_numbers(field, tally, f);
    const bool is_text = field->kind == PLA_TEXT;
    const size_t found = pla_keep_levels(field, tally, rows), kept = field->levels.count;
    if (kept)
        pla_put_format(remark, ", with %zu %s%s", kept, is_text ? "word" : "level",
                       kept > 1 ? "s" : "");
    if (found > kept)
        pla_put_format(remark, "; %zu values that hardly recur are left out", found - kept);
}

/* Numbers that only name the rows say nothing about another row, and may give away the label. */
static bool is_id(const struct pla_encoding *encoding, const struct pla_tally *tally, size_t f)
{
    const struct pla_field *const field = &encoding->fields[f];
    if (field->kind != PLA_NUMBERS || field->unit || tally->has_fraction || tally->was_named)
        return false;
    if (tally->ids.count > PLA_FEW_LEVELS &&
        2 * tally->ids.count > PLA_MIN(tally->numbers, PLA_IDS_COMPARED))
        return true;
    /* Row names with no name of their own may come first. */
    const bool is_first =
        f == 0 || (f == 1 && encoding->fields->kind == PLA_UNUSED && !*encoding->fields->name);
    size_t others = 0;
    for (size_t g = f + 1; is_first && g < encoding->count; g++)
        others += pla_makes_features(&encoding->fields[g]);
    return others && tally->numbers >= FEWEST_COUNTED && !tally->has_fallen;
}

void pla_decide_fields(struct pla_encoding *encoding, struct pla_tally *tallies, uint64_t rows,
                       const struct pla_survey_options *options)
{
    struct pla_text *const remarks = pla_allocate(encoding->count, sizeof *remarks);
    size_t cuts = 0;
    for (size_t f = 0; f < encoding->count; f++) {
        if (encoding->fields[f].kind == PLA_NUMBERS)
            decide_numbers(encoding, f, &tallies[f], options->bins, &remarks[f]);
        else if (encoding->fields[f].kind == PLA_DATES)
            pla_fit_dates(&encoding->fields[f], &tallies[f], options->bins, &remarks[f]);
        else if (pla_makes_features(&encoding->fields[f]))
            decide_words(&encoding->fields[f], f, &tallies[f], rows, &remarks[f]);
    }
    /* Whether the first column is the only feature depends on the later ones. */
    for (size_t f = encoding->count; f-- > 0;) {
        struct pla_field *const field = &encoding->fields[f];
        if (is_id(encoding, &tallies[f], f)) {
            *field = (struct pla_field){.name = field->name, .kind = PLA_UNUSED};
            remarks[f].size = 0;
            pla_put_string(&remarks[f], "; its numbers seem to name the rows, so they are left out "
                                        "unless you say --number");
        }
        if (field->kind == PLA_NUMBERS)
            pla_find_cuts(field, &tallies[f].reservoir, options->bins);
        cuts += field->cut_count;
    }
    for (size_t f = 0; f < encoding->count; f++) {
        const struct pla_field *const field = &encoding->fields[f];
        if (options->verbose || (field->kind == PLA_UNUSED && remarks[f].size))
            pla_say("%s: %s%s", PLA_SHOW_FIELD(field, f),
                    PLA_SHOW(pla_choice_at(PLA_FIELD_KINDS, field->kind)),
                    pla_text_string(&remarks[f]));
        free(remarks[f].bytes);
    }
    free(remarks);
    pla_number_features(encoding);
    /* About half of the columns for cuts are 1, so sparse rows would not shorten those. */
    const size_t width = encoding->width - cuts;
    encoding->sparse = options->sparse || options->texts.count ||
                       (width > WIDE && width > 4 * (encoding->source_count + cuts / 2));
}
