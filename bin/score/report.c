#include <inttypes.h>

#include "cells.h"
#include "messages.h"
#include "score/score.h"

void pla_report_open(struct pla_report *report, const struct pla_schema *model)
{
    *report = (struct pla_report){.model = model, .classes = model->labels.count};
    report->counts = pla_allocate(report->classes * report->classes, sizeof *report->counts);
}

void pla_report_add(struct pla_report *report, const double *scores, size_t truth)
{
    report->counts[truth * report->classes +
                   pla_winner(scores, report->classes, report->model->last_wins)]++;
    if (report->model->log_odds)
        report->loss += pla_log_loss(scores, report->classes, truth);
    if (report->classes == 2) {
        PLA_RESERVE(report->ranked, report->room, report->rows + 1);
        report->ranked[report->rows] = (struct pla_keyed){pla_key_of(scores[0]), (uint32_t)truth};
    }
    report->rows++;
}

/* A share of nothing is undefined, and shown as a dash. */
static void put_share(struct pla_text *text, int width, double part, double whole)
{
    if (whole > 0)
        pla_put_format(text, "  %*.6f", width, part / whole);
    else
        pla_put_format(text, "  %*s", width, "-");
}

static void rank_rows(struct pla_report *report)
{
    struct pla_keyed *spare = pla_allocate(report->rows, sizeof *spare);
    pla_sort(report->ranked, spare, report->rows);
    free(spare);
}

/* Counts, by class, the rows with the highest score among the first `left`. Returns the rest. */
static size_t take_ties(const struct pla_report *report, size_t left, double tied[2])
{
    const uint64_t key = report->ranked[left - 1].key;
    for (tied[0] = tied[1] = 0; left && report->ranked[left - 1].key == key; left--)
        tied[report->ranked[left - 1].item]++;
    return left;
}

/* The chance that a positive row outscores a negative one, a tie counting half. */
static void put_auc(struct pla_text *text, struct pla_report *report)
{
    double wins = 0, positives = 0, tied[2];
    rank_rows(report);
    for (size_t left = report->rows; left;) {
        left = take_ties(report, left, tied);
        wins += tied[0] * (positives + tied[1] / 2);
        positives += tied[1];
    }
    pla_put_string(text, "AUC     ");
    put_share(text, 0, wins, positives * ((double)report->rows - positives));
    pla_put_char(text, '\n');
}

void pla_check_roc_classes(size_t classes)
{
    if (classes != 2)
        pla_die("a ROC curve is for two classes, and there are %zu; train on two, chosen with "
                "plaaug --only",
                classes);
}

void pla_write_roc(struct pla_report *report)
{
    struct pla_text *const text = &pla_stdout.text;
    const double positives = (double)(report->counts[2] + report->counts[3]),
                 negatives = (double)report->rows - positives;
    if (positives == 0 || negatives == 0)
        pla_die("a ROC curve needs rows of both classes, and none has the label \"%s\"",
                PLA_SHOW_STRING(report->model->labels.items[positives == 0]));
    pla_put_format(text, "threshold\tflagged\tprecision\trecall\tfalse_positive_rate%s\n",
                   report->model->log_odds ? "\tprobability" : "");
    rank_rows(report);
    double right = 0, wrong = 0, tied[2];
    for (size_t left = report->rows; left;) {
        const double threshold = pla_value_of(report->ranked[left - 1].key);
        left = take_ties(report, left, tied);
        wrong += tied[0];
        right += tied[1];
        const double figures[] = {threshold, right + wrong, right / (right + wrong),
                                  right / positives, wrong / negatives};
        for (size_t k = 0; k < PLA_COUNT(figures); k++) {
            pla_put_string(text, k ? "\t" : "");
            pla_put_number(text, figures[k]);
        }
        if (report->model->log_odds)
            pla_put_probabilities(text, &threshold, 2);
        pla_put_char(text, '\n');
        pla_flush_if_full(&pla_stdout);
    }
}

static int characters_in(const struct pla_text *text)
{
    int count = 0;
    for (size_t i = 0; i < text->size; i++)
        count += (text->bytes[i] & 0xc0) != 0x80;
    return count;
}

static void put_class(struct pla_text *text, const struct pla_report *report, size_t truth,
                      const int *widths)
{
    double actual = 0, predicted = 0;
    for (size_t c = 0; c < report->classes; c++) {
        pla_put_format(text, "  %*" PRIu64, widths[c], report->counts[truth * report->classes + c]);
        actual += (double)report->counts[truth * report->classes + c];
        predicted += (double)report->counts[c * report->classes + truth];
    }
    const double right = (double)report->counts[truth * (report->classes + 1)];
    put_share(text, 9, right, predicted);
    put_share(text, 8, right, actual);
    put_share(text, 8, 2 * right, actual + predicted);
    pla_put_char(text, '\n');
}

void pla_write_report(struct pla_report *report)
{
    struct pla_text *const text = &pla_stdout.text;
    const struct pla_names *const labels = &report->model->labels;
    static const char corner[] = "true\\predicted";
    struct pla_text *names = pla_allocate(report->classes, sizeof *names);
    int *widths = pla_allocate(report->classes, sizeof *widths);
    int first_width = (int)strlen(corner), digits = 0;
    for (size_t rows = report->rows; rows; rows /= 10)
        digits++;
    for (size_t c = 0; c < report->classes; c++) {
        pla_put_quoted(&names[c], pla_span_of(labels->items[c]));
        pla_hide_controls(names[c].bytes, names[c].size, "");
        widths[c] = PLA_MAX(characters_in(&names[c]), digits);
        first_width = PLA_MAX(first_width, widths[c]);
    }
    pla_put_format(text, "%-*s", first_width, corner);
    for (size_t c = 0; c < report->classes; c++)
        pla_put_format(text, "  %*s%s", widths[c] - characters_in(&names[c]), "",
                       pla_text_string(&names[c]));
    pla_put_string(text, "  precision    recall        F1\n");
    uint64_t right = 0;
    for (size_t c = 0; c < report->classes; c++) {
        pla_put_format(text, "%s%*s", pla_text_string(&names[c]),
                       first_width - characters_in(&names[c]), "");
        put_class(text, report, c, widths);
        right += report->counts[c * (report->classes + 1)];
        free(names[c].bytes);
    }
    pla_put_format(text, "\nrows      %zu\nwrong     %" PRIu64 "\naccuracy  %.6f\n", report->rows,
                   report->rows - right, (double)right / (double)report->rows);
    if (report->classes == 2)
        put_auc(text, report);
    if (report->model->log_odds)
        pla_put_format(text, "log loss  %.6f\n", report->loss / (double)report->rows);
    free(names);
    free(widths);
}
