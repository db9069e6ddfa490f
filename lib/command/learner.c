#include "command/learner.h"

#include <inttypes.h>
#include <stdlib.h>

struct pla_learner pla_learner = {.rule = PLA_TEXTBOOK_RULE, .start_name = "zeros", .trials = 1};

const struct pla_option pla_learner_options[] = {
    {'r', "rate", "X", PLA_POSITIVE, &pla_learner.rule.rate, "the size of a step (1)"},
    {'i', "init", "zeros|ones|random|MODEL", PLA_STRING, &pla_learner.start_name,
     "where to start (zeros)"},
    {0, "zero", "mistake|negative|positive", PLA_CHOICE, &pla_learner.rule.zero,
     "what a score of 0 is in training (mistake)"},
    {'L', "labels", "A,B,...", PLA_STRING, &pla_learner.label_list,
     "the labels, negative first (those found, sorted)"},
    {'m', "multiclass", NULL, PLA_FLAG, &pla_learner.multiclass, "allow more than two labels"},
    {0, "balance", NULL, PLA_FLAG, &pla_learner.balance, "weigh each class inversely to its size"},
    {'s', "seed", "N", PLA_WHOLE, &pla_learner.rule.seed, "seed for random orders and starts (1)"},
    {'k', "trials", "N", PLA_COUNTING, &pla_learner.trials,
     "make N runs, with seeds that count up (1)"},
    {'t', "trace", "FILE", PLA_OUTPUT_FILE, &pla_learner.trace_path,
     "write the model after each update"},
    {0, "stats", "FILE", PLA_OUTPUT_FILE, &pla_learner.stats_path,
     "write a table: seed updates epochs errors rows"},
    {'v', "verbose", NULL, PLA_FLAG, &pla_learner.verbose,
     "say the same in words, on standard error"},
    {0},
};

static void choose_start(struct pla_learner *learner)
{
    static const char *const names[] = {"zeros", "ones", "random"};
    while (learner->start < PLA_FROM_MODEL &&
           strcmp(learner->start_name, names[learner->start]) != 0)
        learner->start++;
    if (learner->start != PLA_FROM_MODEL)
        return;
    struct pla_models *const model = &learner->start_model;
    pla_load_models(model, learner->start_name);
    pla_require_one_model(model, learner->start_name);
    learner->request.model = &model->form;
    if (!learner->label_list)
        return;
    /* A bare line of weights can be given any two labels. */
    if (model->labels_stated ? !pla_labels_equal(&learner->labels, &model->form.labels)
                             : learner->labels.names.count != 2)
        pla_misuse("--labels (%s) contradicts the labels of the starting model (%s)",
                   PLA_SHOW_LABELS(&learner->labels), PLA_SHOW_LABELS(&model->form.labels));
    pla_labels_free(&model->form.labels);
    pla_labels_copy(&model->form.labels, &learner->labels);
}

void pla_prepare_learner(struct pla_operands files)
{
    struct pla_learner *const learner = &pla_learner;
    if (learner->trials - 1 > UINT64_MAX - learner->rule.seed)
        pla_misuse("the seeds of so many trials would pass 2^64 - 1");
    learner->request = pla_request_for(files);
    learner->request.labels = pla_labels_option(&learner->labels, learner->label_list);
    learner->request.multiclass = learner->multiclass;
    learner->request.learning = true;
    choose_start(learner);
}

const struct pla_form *pla_learned_form(void)
{
    return pla_learner.reader.total ? &pla_learner.reader.form : &pla_learner.start_model.form;
}

/* A random weight depends on its index, so after plaaug sparse and dense rows start alike. */
static void start_column(const struct pla_run *run, size_t column, double *weights)
{
    const struct pla_form *const form = pla_learned_form();
    const size_t index = form->sparse ? pla_index_at(form, column) : column;
    struct pla_random random = pla_random_stream(run->rule.seed, PLA_FOR_START, index);
    for (size_t line = 0; line < run->bank.lines; line++)
        weights[line] = pla_learner.start == PLA_FROM_ONES ? 1 : pla_random_signed(&random);
}

void pla_start_weights(struct pla_run *run)
{
    const struct pla_form *const form = pla_learned_form();
    const size_t known = run->width, stride = run->bank.stride;
    pla_run_widen(run, form->width);
    pla_check_run(run, 0);
    if (pla_learner.start == PLA_FROM_MODEL && !known) {
        const struct pla_bank bank = pla_models_bank(&pla_learner.start_model, NULL, 1, form);
        memcpy(run->bank.weights, bank.weights, form->width * stride * sizeof *bank.weights);
        free(bank.weights);
    } else if (pla_learner.start == PLA_FROM_ONES || pla_learner.start == PLA_FROM_RANDOM) {
        for (size_t column = known; column < form->width; column++)
            start_column(run, column, run->bank.weights + column * stride);
    }
}

void pla_check_run(const struct pla_run *run, uint64_t first_row)
{
    if (run->state == PLA_OUT_OF_MEMORY)
        pla_no_memory();
    if (run->state == PLA_OVERFLOWED)
        pla_die("%s: overflow at row %" PRIu64 ": a score or a weight is too large for a double; "
                "rescale the rows with plascale, or lower --rate",
                PLA_SHOW_STRING(pla_learner.reader.file), first_row + run->row + 1);
}
