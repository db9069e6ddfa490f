#include "data/vectors.h"
#include "learn/accelerate.h"

enum { EPOCHS_PER_ROW = 4 };

static struct pla_row row_in(const struct pla_trainer *trainer, size_t place)
{
    return pla_row_at(trainer->examples.rows, pla_listed(trainer->order, place));
}

/* Writes y * (x . vector) for the row in each place. */
static void score_places(double *out, const struct pla_trainer *trainer, const double *vector,
                         double sign)
{
    for (size_t place = 0; place < trainer->examples.count; place++)
        out[place] = sign * pla_sign_at(trainer->examples.rows, pla_listed(trainer->order, place)) *
                     pla_dot(row_in(trainer, place).values, vector, trainer->width);
}

void pla_gram_refresh(struct pla_gram *gram, const struct pla_trainer *trainer)
{
    score_places(gram->margins, trainer, trainer->weights.values, 1);
}

/*
 * The matrix costs as much as an epoch for each row, so it waits for a run several times that long.
 * An epoch then costs a pass over the margins for each update, instead of one for each column.
 */
void pla_gram_epoch(struct pla_gram *gram, const struct pla_trainer *trainer)
{
    const struct pla_parameters *const p = &trainer->parameters;
    const size_t count = trainer->examples.count, stride = pla_padded(count);
    if (count >= PLA_MANY_ROWS || trainer->epoch != EPOCHS_PER_ROW * count || p->repeat ||
        p->dual || p->order == PLA_RESHUFFLE || p->order == PLA_RANDOM ||
        trainer->updates > trainer->epoch * trainer->width)
        return;
    /* A row for the margins, and four spare ones, since the search reads 32 values past them. */
    gram->margins = pla_allocate_aligned(count + 5, stride * sizeof(double));
    gram->products = gram->margins + stride;
    for (size_t place = 0; place < count; place++)
        score_places(gram->products + place * stride, trainer, row_in(trainer, place).values,
                     pla_sign_at(trainer->examples.rows, pla_listed(trainer->order, place)));
    pla_gram_refresh(gram, trainer);
}
