#include "trainer.h"

void pla_trainer_open(struct pla_trainer *trainer, const struct pla_parameters *parameters,
                      size_t classes, struct pla_examples examples)
{
    const size_t vectors = pla_vectors_for(classes);
    /* A dense row meets whole vectors, and a sparse one a few columns of them all. */
    struct pla_weights layout = pla_interleaved(vectors, examples.rows->sparse);
    if (!examples.rows->sparse) {
        layout.column_stride = 1;
        layout.vector_stride = pla_padded(examples.rows->width + 1);
    }
    layout.last_wins = parameters->zero == PLA_ZERO_POSITIVE;
    const bool shuffles = parameters->order != PLA_CYCLIC && parameters->order != PLA_RESTART;
    *trainer = (struct pla_trainer){
        .parameters = *parameters,
        .examples = examples,
        .classes = classes,
        .weights = layout,
        .lag = layout,
        .state = parameters->updates ? PLA_RUNNING : PLA_OUT_OF_UPDATES,
        .find_mistake = pla_find_mistake,
        .scores = calloc(pla_padded(vectors), sizeof *trainer->scores),
        .shuffled = shuffles ? calloc(examples.count + 1, sizeof *trainer->shuffled) : nullptr,
        .random = pla_random_stream(parameters->seed, PLA_FOR_ORDER, 0)};
    if (!trainer->scores || (shuffles && !trainer->shuffled))
        trainer->state = PLA_OUT_OF_MEMORY;
    pla_trainer_widen(trainer);
}

void pla_trainer_widen(struct pla_trainer *trainer)
{
    const size_t width = trainer->examples.rows->width;
    if (pla_try_to_widen(&trainer->weights, width) &&
        (!trainer->parameters.average || pla_try_to_widen(&trainer->lag, width)))
        trainer->width = width;
    else
        trainer->state = PLA_OUT_OF_MEMORY;
}

void pla_trainer_close(struct pla_trainer *trainer)
{
    pla_weights_free(&trainer->weights);
    pla_weights_free(&trainer->lag);
    free(trainer->scores);
    free(trainer->shuffled);
}
