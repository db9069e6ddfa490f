#include <inttypes.h>

#include "score/score.h"

void pla_report_open(struct pla_report *report, size_t classes)
{
    *report = (struct pla_report){.classes = classes};
    report->counts = pla_allocate(classes * classes, sizeof *report->counts);
}

void pla_report_add(struct pla_report *report, const double *scores, size_t truth)
{
    report->counts[truth * report->classes + pla_winner(scores, report->classes)]++;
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

/* The chance that a positive row outscores a negative one, a tie counting half. */
static void put_auc(struct pla_text *text, struct pla_report *report)
{
    struct pla_keyed *const ranked = report->ranked;
    struct pla_keyed *spare = pla_allocate(report->rows, sizeof *spare);
    pla_sort(ranked, spare, report->rows);
    free(spare);
    double wins = 0, negatives = 0;
    for (size_t i = 0; i < report->rows;) {
        double tied[2] = {0, 0};
        for (const uint64_t key = ranked[i].key; i < report->rows && ranked[i].key == key; i++)
            tied[ranked[i].item]++;
        wins += tied[1] * (negatives + tied[0] / 2);
        negatives += tied[0];
    }
    pla_put_string(text, "AUC     ");
    put_share(text, 0, wins, negatives * ((double)report->rows - negatives));
    pla_put_char(text, '\n');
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

void pla_put_report(struct pla_text *text, struct pla_report *report,
                    const struct pla_names *labels)
{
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
    free(names);
    free(widths);
}
