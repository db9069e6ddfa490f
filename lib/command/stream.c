/*
 * One pass in file order, in constant memory. The reader numbers labels as they appear, and which
 * of two is positive is not known until both have. Until then there are two runs, one for each
 * possibility.
 */
#include <stdlib.h>

#include "command/learner.h"
#include "rows/writer.h"

/* Run 1 takes the first label seen to be the positive one. */
static struct pla_run runs[2];
static uint64_t rows_before[2];
static bool alive[2];

bool pla_can_stream(void)
{
    const struct pla_learner *const learner = &pla_learner;
    const bool labels_known = learner->request.labels || learner->request.model;
    return learner->rule.epochs == 1 && learner->rule.order == PLA_CYCLIC && learner->trials == 1 &&
           !learner->balance && !learner->verbose && !learner->stats_path && !learner->trace_path &&
           (labels_known || !learner->multiclass);
}

static void rule_out_one_run(const struct pla_labels *seen)
{
    struct pla_labels sorted = {0};
    uint16_t new_class[2];
    pla_labels_copy(&sorted, seen);
    pla_labels_sort(&sorted, new_class);
    pla_labels_free(&sorted);
    alive[!new_class[0]] = false;
}

static void learn_block(const struct pla_reader *reader, size_t which)
{
    static uint16_t *swapped;
    static size_t room;
    struct pla_run *const run = &runs[which];
    struct pla_matrix block = reader->block;
    if (run->state == PLA_OVERFLOWED)
        return;
    pla_start_weights(run);
    if (run->state != PLA_RUNNING)
        return;
    if (which == 1) {
        PLA_RESERVE(swapped, room, block.count);
        for (size_t i = 0; i < block.count; i++)
            swapped[i] = !block.classes[i];
        block.classes = swapped;
    }
    rows_before[which] = reader->total - block.count;
    pla_run_block(run, &block);
}

void pla_learn_from_stream(void)
{
    struct pla_reader *const reader = &pla_learner.reader;
    const struct pla_labels *const labels = &reader->form.labels;
    pla_reader_open(reader, &pla_learner.request);
    alive[0] = true;
    alive[1] = labels->names.count == 0;
    for (size_t which = 0; which < 2; which++)
        pla_run_open(&runs[which], &pla_learner.rule, PLA_MAX(labels->names.count, 2));

    while (pla_next_block(reader)) {
        if (alive[0] && alive[1] && labels->names.count == 2)
            rule_out_one_run(labels);
        for (size_t which = 0; which < 2; which++)
            if (alive[which])
                learn_block(reader, which);
        if (alive[0] != alive[1])
            pla_check_run(&runs[alive[1]], rows_before[alive[1]]);
    }
    if (!reader->total && !pla_learner.request.model)
        pla_die_of_no_rows(reader);
    const size_t which = alive[0] && alive[1] ? pla_labels_find(labels, "1") == 0 : alive[1];
    if (!pla_settle_labels(reader))
        pla_die("%s", reader->fault.message);
    if (!reader->total)
        pla_start_weights(&runs[which]);
    pla_run_finish(&runs[which]);
    pla_check_run(&runs[which], rows_before[which]);
    (void)pla_put_model(&pla_stdout->text, pla_learned_form(), &runs[which].bank);
    pla_exit(0);
}
