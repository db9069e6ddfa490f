/* Fits an encoding: a field for each column, and as many passes over the rows as they need. */
#include "encode/survey.h"

#include <ctype.h>
#include <inttypes.h>

#include "data/dataset.h"
#include "filter/filter.h"
#include "perceptron.h"
#include "reader.h"

static struct pla_survey survey;

static void give_kind(const struct pla_reader *reader, const struct pla_names *items,
                      enum pla_field_kind kind)
{
    const struct pla_name_index names = pla_index_names(&reader->dialect.header);
    struct pla_range found;
    for (size_t i = 0; i < items->count; i++) {
        const char *const fault =
            pla_find_columns(items->items[i], survey.encoding->count, &names, &found);
        if (fault)
            PLA_DIE_HERE(reader, "%s", fault);
        for (size_t f = found.first; f <= found.last; f++) {
            struct pla_field *const field = &survey.encoding->fields[f];
            const bool is_label = field->kind == PLA_THE_LABEL;
            if (field->kind != kind && !(is_label && kind == PLA_CATEGORY) &&
                (survey.tallies[f].was_named || !pla_makes_features(field)))
                PLA_DIE_HERE(reader, "column %zu cannot be both %s and %s%s", f + 1,
                             PLA_SHOW(pla_choice_at(PLA_FIELD_KINDS, kind)),
                             PLA_SHOW(pla_choice_at(PLA_FIELD_KINDS, field->kind)),
                             is_label ? "; name the label's column with -l" : "");
            field->kind = is_label ? PLA_THE_LABEL : kind;
            survey.tallies[f].was_named = survey.tallies[f].was_declared = true;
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
    survey.tallies = pla_allocate(columns->count, sizeof *survey.tallies);
    survey.labels = &survey.tallies[columns->label];
    survey.encoding->separator = reader->dialect.syntax.separator;
    for (size_t k = 0; k < columns->count; k++) {
        const char *const name = header->count ? header->items[k] : "";
        pla_add_field(survey.encoding, pla_span_of(name),
                      k == columns->label                   ? PLA_THE_LABEL
                      : k == columns->id                    ? PLA_THE_ID
                      : k == columns->weight                ? PLA_THE_WEIGHT
                      : columns->roles[k] != PLA_FEATURE    ? PLA_UNUSED
                      : declared && declared[k] == PLA_WORD ? PLA_CATEGORY
                                                            : PLA_NUMBERS);
        survey.tallies[k].was_declared = declared && declared[k] != PLA_NUMBERLIKE;
        survey.tallies[k].is_named_id = ends_in_id(name);
    }
    give_kind(reader, &survey.options->numbers, PLA_NUMBERS);
    give_kind(reader, &survey.options->categories, PLA_CATEGORY);
    give_kind(reader, &survey.options->texts, PLA_TEXT);
}

static void begin(struct pla_reader *reader)
{
    if (reader->dialect.unlabelled)
        PLA_DIE_HERE(reader, "these rows have no labels, so they cannot be training rows");
    if (!survey.tallies && !reader->schema.sparse) {
        /* In free text, a line such as "# 1 fan,ham" is a row. */
        if (!survey.options->texts.count)
            pla_look_for_header(survey.encoding, reader);
        add_fields(reader);
    }
    pla_place_fields(survey.encoding, reader);
    if (reader->columns.label == PLA_NONE)
        PLA_DIE_HERE(reader, "these rows lack the label that those of the first file have");
}

/* NA is North America beside AF and EU, so then it is left for the learner to ask about. */
static bool may_na_be_a_class(void)
{
    bool has_na = false, are_codes = true;
    for (size_t s = 0; s < survey.labels->spellings.count; s++) {
        const struct pla_span label = pla_word(&survey.labels->spellings, s);
        has_na |= pla_same(label, pla_span_of("NA"));
        are_codes &=
            pla_is_gap(label) || (label.size == 2 && isupper((unsigned char)label.bytes[0]) &&
                                  isupper((unsigned char)label.bytes[1]));
    }
    return has_na && (survey.labels->was_named || (are_codes && survey.counted));
}

static void check_first_and_last_rows(void)
{
    struct pla_names names = {};
    uint64_t *const sizes = pla_allocate(survey.labels->spellings.count, sizeof *sizes);
    struct pla_label_at ends[2] = {};
    for (size_t s = 0; s < survey.labels->spellings.count; s++) {
        const struct pla_usage *const usage = &survey.labels->usages[s];
        if (!usage->rows)
            continue;
        const struct pla_label_at at = {names.count, usage->file, usage->line};
        ends[0] = names.count ? ends[0] : at;
        ends[1] = s == survey.last_label ? at : ends[1];
        sizes[names.count] = usage->rows;
        pla_names_add(&names, pla_word(&survey.labels->spellings, s));
    }
    pla_check_lone_classes(&names, sizes, ends, "name the label's column with --category too");
    pla_names_free(&names);
    free(sizes);
}

/* Numbers were only added up and times were merged, so a category with either is counted again. */
static bool find_words(struct pla_encoding *encoding)
{
    bool again = false;
    for (size_t f = 0; f < encoding->count; f++) {
        struct pla_field *const field = &encoding->fields[f];
        if (field->kind != PLA_NUMBERS)
            continue;
        field->kind = pla_kind_of_column(&survey.tallies[f], encoding->separator);
        again |= (field->kind != PLA_NUMBERS && survey.tallies[f].numbers) ||
                 (field->kind == PLA_CATEGORY && survey.tallies[f].has_days);
    }
    return again;
}

void pla_fit_encoding(struct pla_encoding *encoding, const struct pla_reader *reader,
                      const struct pla_survey_options *options)
{
    static struct pla_reader pass;
    survey.encoding = encoding;
    survey.options = options;
    pass = *reader;
    pass.begin = begin;
    pla_count_rows(&survey, &pass);
    if (!pass.total)
        pla_die_of_no_rows(&pass);
    encoding->na_is_a_class = may_na_be_a_class();
    if (encoding->na_is_a_class)
        pla_count_rows(&survey, &pass);
    if (find_words(encoding))
        pla_count_rows(&survey, &pass);
    encoding->has_decimal_comma = pass.dialect.mark == ',';
    const char *const file = PLA_SHOW_STRING(pass.input.name);
    if (encoding->count == 1)
        pla_die(
            "%s: there is only one column; separate the cells by commas, semicolons, tabs, bars "
            "or blanks",
            file);
    if (!survey.counted)
        pla_die("%s: no row has both a label and a weight above 0; name the label's column with -l",
                file);
    if (!survey.labels->was_named && survey.labels->spellings.count <= PLA_MOST_CLASSES)
        check_first_and_last_rows();
    pla_decide_fields(encoding, survey.tallies, survey.counted, options);
    if (survey.unlabelled)
        pla_say("left out %" PRIu64 " row%s with no label", survey.unlabelled,
                survey.unlabelled > 1 ? "s" : "");
    pla_clear_tallies(&survey);
    if (!encoding->width)
        pla_die("%s: no column is left to learn from; name the label's with -l, and any that holds "
                "sentences with --text",
                file);
    if (encoding->width > PLA_MOST_FEATURES)
        pla_die("%s: there would be %zu features, over the limit of %d; leave out some columns",
                file, encoding->width, PLA_MOST_FEATURES);
}
