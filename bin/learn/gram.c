#include "learn/accelerate.h"

enum { EPOCHS_PER_ROW = 4, UPDATES_PER_REFRESH = 4096 };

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

static void refresh(struct pla_gram *gram, const struct pla_trainer *trainer)
{
    score_places(gram->margins, trainer, trainer->weights.values, 1);
    gram->length = pla_length(trainer->weights.values, trainer->width);
    gram->updates = 0;
}

/* In the bound on rounding, A is the length of the longest row times the most that |w| can be. */
static void set_error(struct pla_gram *gram, size_t width)
{
    gram->error =
        pla_is_moderate(gram->length * gram->length)
            ? pla_rounding(width + 2 * gram->updates, PLA_DOUBLE_UNIT) * gram->length * gram->radius
            : INFINITY;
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
    double square = 0;
    for (size_t place = 0; place < count; place++)
        square = fmax(square, pla_squared_length(row_in(trainer, place)));
    if (!pla_is_moderate(square))
        return;
    gram->radius = sqrt(square);
    /* The search reads on past the margins, so there are spare rows for the smallest matrix. */
    gram->margins = pla_allocate_aligned(count + 5, stride * sizeof(double));
    gram->products = gram->margins + stride;
    for (size_t place = 0; place < count; place++)
        score_places(gram->products + place * stride, trainer, row_in(trainer, place).values,
                     pla_sign_at(trainer->examples.rows, pla_listed(trainer->order, place)));
    refresh(gram, trainer);
    set_error(gram, trainer->width);
}

void pla_gram_update(struct pla_gram *gram, const struct pla_trainer *trainer, size_t place)
{
    const size_t stride = pla_padded(trainer->examples.count);
    pla_add_scaled(gram->margins, trainer->mistake.step, gram->products + place * stride, stride);
    gram->length += trainer->mistake.step * gram->radius;
    if (++gram->updates == UPDATES_PER_REFRESH)
        refresh(gram, trainer);
    set_error(gram, trainer->width);
}
