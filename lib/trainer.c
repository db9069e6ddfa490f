/* The trainer's memory. A lack of it sets the trainer's state, since pla.h must not exit. */
#include "perceptron.h"

void pla_trainer_open(struct pla_trainer *trainer, const struct pla_parameters *parameters,
                      size_t classes, struct pla_examples examples)
{
    const size_t vectors = pla_vectors_for(classes);
    /* A dense row meets whole vectors, and a sparse one a few columns of them all. */
    const struct pla_weights layout =
        examples.rows->sparse
            ? pla_interleaved(vectors)
            : (struct pla_weights){NULL, vectors, 1, pla_padded(examples.rows->width + 1)};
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
        .shuffled = shuffles ? calloc(examples.count + 1, sizeof *trainer->shuffled) : NULL,
        .random = pla_random_stream(parameters->seed, PLA_FOR_ORDER, 0)};
    if (!trainer->scores || (shuffles && !trainer->shuffled))
        trainer->state = PLA_OUT_OF_MEMORY;
    pla_trainer_widen(trainer);
}

static bool enlarge(double **array, size_t size, size_t new_size)
{
    double *larger = aligned_alloc(PLA_ALIGNMENT, new_size * sizeof *larger);
    if (!larger)
        return false;
    if (size)
        memcpy(larger, *array, size * sizeof *larger);
    memset(larger + size, 0, (new_size - size) * sizeof *larger);
    free(*array);
    *array = larger;
    return true;
}

void pla_trainer_widen(struct pla_trainer *trainer)
{
    const size_t width = trainer->examples.rows->width;
    if (width >= trainer->room) {
        const size_t room = pla_padded(PLA_MAX(width + 1, trainer->room + trainer->room / 2));
        const size_t each = PLA_MAX(trainer->weights.column_stride, trainer->weights.vectors);
        if (!enlarge(&trainer->weights.values, trainer->room * each, room * each) ||
            (trainer->parameters.average &&
             !enlarge(&trainer->lag.values, trainer->room * each, room * each))) {
            trainer->state = PLA_OUT_OF_MEMORY;
            return;
        }
        trainer->room = room;
    }
    trainer->width = width;
}

void pla_trainer_close(struct pla_trainer *trainer)
{
    free(trainer->weights.values);
    free(trainer->lag.values);
    free(trainer->scores);
    free(trainer->shuffled);
}
