#include "learn/learner.h"
#include "messages.h"
#include "score/score.h"

/* A row of weight 0 takes no part in the deal, so it changes nothing. It goes to the first fold. */
uint32_t *pla_deal_folds(const struct pla_learner *learner)
{
    const struct pla_matrix *const rows = &learner->data.rows;
    const double *const weights = learner->data.weights.values;
    uint32_t *const shuffled = pla_allocate(rows->count, sizeof *shuffled);
    size_t *const next = pla_allocate(PLA_MOST_CLASSES + 1, sizeof *next), count = 0;
    struct pla_random random = pla_random_stream(learner->parameters.seed, PLA_FOR_FOLDS, 0);
    for (size_t i = 0; i < rows->count; i++) {
        if (weights && weights[i] == 0)
            continue;
        pla_shuffle_in(shuffled, count++, i, &random);
        next[rows->classes[i] + 1]++;
    }
    if (learner->folds > count)
        pla_die("there are %zu rows%s, too few for %zu folds", count,
                count < rows->count ? " of a weight above 0" : "", (size_t)learner->folds);
    /* Each class begins at the fold where the last ended, so the folds are equal in size too. */
    for (size_t c = 1; c < PLA_MOST_CLASSES; c++)
        next[c] += next[c - 1];
    uint32_t *const fold_of = pla_allocate(rows->count, sizeof *fold_of);
    for (size_t k = 0; k < count; k++)
        fold_of[shuffled[k]] = (uint32_t)(next[rows->classes[shuffled[k]]]++ % learner->folds);
    free(shuffled);
    free(next);
    return fold_of;
}

void pla_write_held_out(const struct pla_learner *learner, const struct pla_schema *schema,
                        const double *scores)
{
    static struct pla_report report;
    const struct pla_matrix *const rows = &learner->data.rows;
    const size_t classes = schema->labels.count;
    struct pla_text *const text = &pla_stdout.text;
    pla_report_open(&report, schema);
    for (size_t i = 0; i < rows->count; i++, scores += pla_vectors_for(classes)) {
        if (learner->held_out != PLA_PREDICTIONS) {
            pla_report_add(&report, scores, rows->classes[i]);
            continue;
        }
        pla_put_string(text, i < learner->ids.count ? learner->ids.items[i] : "");
        pla_put_string(text, schema->labels.items[pla_winner(scores, classes, schema->last_wins)]);
        if (schema->log_odds)
            pla_put_probabilities(text, scores, classes);
        pla_put_char(text, '\n');
        pla_flush_if_full(&pla_stdout);
    }
    if (learner->held_out != PLA_PREDICTIONS)
        (learner->held_out == PLA_ROC ? pla_write_roc : pla_write_report)(&report);
}
