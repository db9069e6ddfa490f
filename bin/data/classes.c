/* Gives each label a class number, and refuses labels that look like slips. */
#include "data/classes.h"

#include <inttypes.h>
#include <strings.h>

#include "data/fields.h"
#include "labels.h"
#include "lines.h"
#include "perceptron.h"
#include "reader.h"
#include "rows.h"
#include "sample.h"

static size_t size_before_stops(const char *label)
{
    size_t size = strlen(label);
    while (size && strchr(".,;:!", label[size - 1]))
        size--;
    return size;
}

/* Finds a label that differs only in case, or in a final stop. But "a" and "A" are distinct. */
static const char *find_lookalike(const struct pla_names *labels, const char *label)
{
    const size_t size = size_before_stops(label);
    for (size_t c = 0; size && c < labels->count; c++)
        if ((size > 1 ? strncasecmp : strncmp)(label, labels->items[c], size) == 0 &&
            size_before_stops(labels->items[c]) == size)
            return labels->items[c];
    return nullptr;
}

static bool may_add(const struct pla_classifier *classifier, const struct pla_reader *reader,
                    struct pla_block *block, const struct pla_record *row, const char *label)
{
    const struct pla_names *const labels = &reader->schema.labels;
    const char *const shown = PLA_SHOW_STRING(label);
    const size_t column = reader->columns.label + 1;
    if (strcmp(label, "?") == 0)
        return pla_refuse_cell(block, row, row->first + column - 1, column, nullptr);
    if (classifier->owner)
        return pla_refuse(block, row, "column %zu: the label \"%s\" is not one of %s (%s)%s%s",
                          column, shown, classifier->owner, PLA_SHOW_NAMES(labels),
                          classifier->may_be_unknown ? "; write \"?\" where it is unknown" : "",
                          classifier->may_be_unknown && !reader->schema.sparse
                              ? "; if these rows have no labels, they have a column too many, or "
                                "have been through plaaug once more than the model's rows"
                              : "");
    if (labels->count == PLA_MOST_CLASSES)
        return pla_refuse(block, row,
                          "column %zu: \"%s\" passes the limit of 4096 classes; if this is not the "
                          "label's column, choose that with -l",
                          column, shown);
    if (classifier->is_lenient)
        return true;
    if (pla_is_gap(pla_span_of(label)))
        return pla_refuse(block, row,
                          "column %zu: the label \"%s\" may be a missing value; leave out such "
                          "rows, or if it is a class, name all the classes with --labels",
                          column, shown);
    if (labels->count == 2 && !classifier->multiclass)
        return pla_refuse(
            block, row,
            "a third label, \"%s\", after \"%s\" (%s:%" PRIu64 ") and \"%s\" (%s:%" PRIu64
            "); correct it, choose the label's column with -l, or let platrain or plapocket learn "
            "several classes with -m",
            shown, PLA_SHOW_STRING(labels->items[0]), PLA_SHOW_STRING(classifier->first_files[0]),
            classifier->first_lines[0], PLA_SHOW_STRING(labels->items[1]),
            PLA_SHOW_STRING(classifier->first_files[1]), classifier->first_lines[1]);
    const char *const lookalike = classifier->multiclass ? find_lookalike(labels, label) : nullptr;
    if (lookalike)
        return pla_refuse(block, row,
                          "column %zu: the label \"%s\" looks like a slip for \"%s\"; correct one "
                          "of them, or if both are classes, name all the classes with --labels",
                          column, shown, PLA_SHOW_STRING(lookalike));
    return true;
}

/* Returns the class of a spelling that is new, or PLA_NONE if it is refused. */
static size_t find_class(struct pla_classifier *classifier, struct pla_reader *reader,
                         struct pla_block *block, size_t i)
{
    struct pla_names *const labels = &reader->schema.labels;
    if (!pla_check_label(reader, block, i))
        return PLA_NONE;
    struct pla_text content = {}, spelled = {};
    const char *const label = pla_label_of(
        &spelled, pla_label_content(&content, reader, pla_label_cell(reader, block, i)));
    size_t class = pla_names_find(labels, label, 0);
    if (class == PLA_NONE && classifier->may_be_unknown && pla_is_gap(pla_span_of(label)))
        class = 0;
    if (class == PLA_NONE && may_add(classifier, reader, block, &block->rows[i], label)) {
        class = labels->count;
        pla_names_add(labels, pla_span_of(label));
        if (class < 2) {
            classifier->first_files[class] = reader->input.name;
            classifier->first_lines[class] = reader->lines + block->rows[i].line + 1;
        }
    }
    free(content.bytes);
    free(spelled.bytes);
    return class;
}

void pla_classify(struct pla_classifier *classifier, struct pla_reader *reader,
                  struct pla_block *block)
{
    struct pla_memo *const memo = &classifier->memos[block->worker];
    PLA_RESERVE(memo->classes, memo->classes_room, block->matrix.count);
    block->matrix.classes = memo->classes;
    for (size_t i = 0; i < block->matrix.count; i++) {
        struct pla_span spelling = pla_label_cell(reader, block, i);
        if (!spelling.bytes)
            continue;
        spelling = pla_with_quotes(spelling);
        size_t number = pla_look_up(&memo->spellings, spelling);
        if (number == PLA_NONE) {
            const size_t class = find_class(classifier, reader, block, i);
            if (class == PLA_NONE)
                return;
            number = pla_add_word(&memo->spellings, spelling);
            PLA_RESERVE(memo->meanings, memo->meanings_room, number + 1);
            memo->meanings[number] = (uint16_t)class;
        }
        memo->classes[i] = memo->meanings[number];
    }
}

struct ranked {
    double value;
    char *label;
    size_t class;
};

static int by_rank(const void *a, const void *b)
{
    const struct ranked *const x = a, *const y = b;
    return x->value != y->value ? (x->value > y->value) - (x->value < y->value)
                                : strcmp(x->label, y->label);
}

void pla_sort_labels(struct pla_names *labels, uint16_t *new_class)
{
    struct ranked *ranked = pla_allocate(labels->count, sizeof *ranked);
    bool numbers = true;
    for (size_t c = 0; c < labels->count; c++) {
        ranked[c] = (struct ranked){0, labels->items[c], c};
        numbers &= pla_parse_number(pla_span_of(labels->items[c]), '.', &ranked[c].value);
    }
    for (size_t c = 0; c < labels->count && !numbers; c++)
        ranked[c].value = 0;
    qsort(ranked, labels->count, sizeof *ranked, by_rank);
    for (size_t c = 0; c < labels->count; c++) {
        labels->items[c] = ranked[c].label;
        new_class[ranked[c].class] = (uint16_t)c;
    }
    free(ranked);
}

void pla_settle_labels(const struct pla_classifier *classifier, struct pla_reader *reader,
                       uint16_t *new_class)
{
    struct pla_names *const labels = &reader->schema.labels;
    if (labels->count == 1 && !classifier->is_lenient) {
        const char *const only = labels->items[0];
        /* Where -l finds only ones, it has probably been given the bias column. */
        if (strcmp(only, "-1") != 0 && (strcmp(only, "1") != 0 || reader->selection.label))
            pla_die_at(classifier->first_files[0], classifier->first_lines[0],
                       "every row has the label \"%s\"; name both labels with --labels, or choose "
                       "the label's column with -l",
                       PLA_SHOW_STRING(only));
        pla_names_add(labels, pla_span_of(only[0] == '-' ? "1" : "-1"));
    }
    pla_sort_labels(labels, new_class);
}

void pla_check_lone_classes(const struct pla_names *labels, const uint64_t *sizes,
                            const struct pla_label_at ends[2], const char *way_out)
{
    enum { LARGE_CLASS = 10 };
    size_t others = 0, large = 0, numbers = 0;
    for (size_t c = 0; c < labels->count; c++) {
        if (sizes[c] == 1 && (c == ends[0].class || c == ends[1].class))
            continue;
        others++;
        large += sizes[c] >= LARGE_CLASS;
    }
    for (size_t c = 0; c < labels->count; c++)
        numbers += pla_kind_of(pla_span_of(labels->items[c])) == PLA_NUMBER;
    for (size_t e = 0; e < 2 && labels->count > 2; e++) {
        const struct pla_span label = pla_span_of(labels->items[ends[e].class]);
        const bool is_name = e == 0 && pla_kind_of(label) == PLA_WORD &&
                             (pla_is_usual_name(label) || numbers + 1 == labels->count);
        if (sizes[ends[e].class] == 1 && ((others > 1 && large == others) || is_name))
            pla_die_at(
                ends[e].file, ends[e].line,
                "no other row has the label \"%s\", so this line seems to be a %s; remove it, "
                "or if it is a row %s",
                PLA_SHOW(label), e ? "total" : "header", way_out);
    }
}

void pla_check_fractions(const struct pla_names *labels, uint64_t rows)
{
    enum { FEW = 20 };
    for (size_t c = 0; c < labels->count && labels->count > FEW && 2 * labels->count > rows; c++) {
        double value;
        if (pla_parse_number(pla_span_of(labels->items[c]), '.', &value) && value != floor(value))
            pla_die(
                "the labels are numbers like %s that mostly differ, so they seem to be no classes; "
                "choose the label's column with -l, or name all the classes with --labels",
                PLA_SHOW_STRING(labels->items[c]));
    }
}

void pla_labels_option(struct pla_names *labels, const char *list)
{
    const char *const fault = pla_parse_labels(labels, pla_span_of(list), ',');
    if (fault)
        pla_usage_error("--labels: %s", fault);
}
