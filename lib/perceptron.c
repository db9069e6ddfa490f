/*
 * The Perceptron Learning Algorithm (Rosenblatt, 1958), as every tool and pla.h run it:
 *
 *     for each epoch, until one passes with no update
 *         for each row x, whose label y is -1 or 1
 *             if y * (w . x) <= 0
 *                 w += rate * y * x
 *
 * With three or more classes each has a weight vector, and an update adds x to that of the true
 * class and takes it from that of the best rival. The parts follow in that order: score, mistake,
 * update, epochs, and then the average.
 */
#include "perceptron.h"

/* On one visit, so that a tiny rate cannot hang the run. */
enum { MOST_REPEATS = 1 << 20 };

/* Score */

/* The reference sum: left to right, with each product and each addition rounded to double. */
static inline double dot(struct pla_row x, const double *w, size_t stride)
{
    double sum = 0;
    for (size_t k = 0; !x.columns && k < x.size; k++)
        sum += w[k * stride] * x.values[k];
    for (size_t k = 0; x.columns && k < x.size; k++)
        sum += w[x.columns[k] * stride] * x.values[k];
    return sum;
}

double pla_score(struct pla_row row, const double *weights)
{
    return dot(row, weights, 1);
}

double pla_score_at(const struct pla_matrix *rows, size_t i, const double *weights)
{
    return dot(pla_row_at(rows, i), weights, 1);
}

/* Where columns list their weights, all the sums run together, and leave out terms that are 0. */
bool pla_scores(struct pla_row row, const struct pla_weights *weights, double *scores)
{
    for (size_t v = 0; v < weights->vectors; v++)
        scores[v] =
            weights->sparse ? 0 : dot(row, pla_weight(weights, v, 0), weights->column_stride);
    for (size_t k = 0; weights->sparse && k < row.size; k++) {
        const struct pla_weight_column w = weights->columns[pla_column_at(row, k)];
        pla_add_row(scores, row.values[k], (struct pla_row){w.values, w.vectors, w.size});
    }
    bool finite = true;
    for (size_t v = 0; v < weights->vectors; v++)
        finite &= isfinite(scores[v]) != 0;
    return finite;
}

/* The class that the scores predict: the first of the highest, or else the last. */
size_t pla_winner(const double *scores, size_t classes, bool last_wins)
{
    if (classes == 2)
        return PLA_IS_POSITIVE(scores[0], last_wins);
    size_t best = 0;
    double highest = scores[0];
    for (size_t c = 1; c < classes; c++) {
        best = (scores[c] > highest) | (last_wins & (scores[c] == highest)) ? c : best;
        highest = PLA_MAX(scores[c], highest);
    }
    return best;
}

/* Mistake */

/* With two classes the margin is y * score. */
struct pla_margin pla_margin_of(const double *scores, size_t classes, size_t truth)
{
    if (classes == 2)
        return (struct pla_margin){scores[0] * (2 * (int)truth - 1), !truth};
    size_t rival = truth == 0;
    for (size_t c = rival + 1; c < classes; c++)
        rival = ((c != truth) & (scores[c] > scores[rival])) ? c : rival;
    return (struct pla_margin){scores[truth] - scores[rival], rival};
}

static bool is_all_zeros(struct pla_row x)
{
    size_t k = 0;
    while (k < x.size && x.values[k] == 0)
        k++;
    return k == x.size;
}

bool pla_is_mistake(struct pla_trainer *trainer, size_t i)
{
    const struct pla_parameters *const p = &trainer->parameters;
    const struct pla_row x = pla_row_at(trainer->examples.rows, i);
    const size_t truth = trainer->examples.rows->classes[i];
    double *const scores = trainer->scores;
    trainer->mistake.row = i;
    if (!pla_scores(x, &trainer->weights, scores)) {
        trainer->state = PLA_OVERFLOWED;
        return false;
    }
    struct pla_margin *const margin = &trainer->mistake.margin;
    *margin = pla_margin_of(scores, trainer->classes, truth);

    /* A passive-aggressive step would be 0 on the margin, and cannot move a row of zeros. */
    if (p->aggressive > 0)
        return margin->size < p->margin && !is_all_zeros(x);
    if (p->zero == PLA_ZERO_MISTAKE)
        return margin->size <= p->margin;

    /* Some books let a tie predict the first of the tied classes, and some the last. */
    const bool last_wins = trainer->weights.last_wins;
    for (size_t c = margin->rival + 1; last_wins && c < trainer->weights.vectors; c++)
        margin->rival = c != truth && scores[c] == scores[margin->rival] ? c : margin->rival;
    return margin->size < 0 || (margin->size == 0 && (margin->rival > truth) == last_wins);
}

/* The plain search. bin/learn/accelerate.c has quicker ones that find the same rows. */
size_t pla_find_mistake(struct pla_trainer *trainer, size_t from, size_t to)
{
    for (size_t place = from; place < to && !pla_has_failed(trainer); place++)
        if (pla_is_mistake(trainer, pla_listed(trainer->order, place)))
            return place;
    return to;
}

/* Update */

/* w += step * x */
static inline void add(const struct pla_weights *weights, size_t vector, double step,
                       struct pla_row x)
{
    if (!x.columns)
        pla_add_scaled(pla_weight(weights, vector, 0), step, x.values, x.size);
    for (size_t k = 0; x.columns && k < x.size; k++)
        *pla_weight(weights, vector, x.columns[k]) += step * x.values[k];
}

/* w += step * y * x: towards the true class of the latest mistake, and away from its rival. */
static inline void add_step(const struct pla_trainer *trainer, const struct pla_weights *weights,
                            double step, struct pla_row x)
{
    const struct pla_matrix *const rows = trainer->examples.rows;
    const size_t i = trainer->mistake.row;
    if (trainer->classes == 2) {
        add(weights, 0, step * pla_sign_at(rows, i), x);
    } else {
        add(weights, rows->classes[i], step, x);
        add(weights, trainer->mistake.margin.rival, -step, x);
    }
}

/* w += rate * y * x, in which the variants change the size of the step or what x is. */
static void update(struct pla_trainer *trainer)
{
    const struct pla_parameters *const p = &trainer->parameters;
    const struct pla_matrix *const rows = trainer->examples.rows;
    const size_t i = trainer->mistake.row;
    struct pla_row x = pla_row_at(rows, i);

    double step = p->rate;
    if (p->aggressive > 0) {
        /* PA-I of Crammer et al. (2006): just enough to reach the margin, but at most C. */
        const double gain = pla_squared_length(x) * (trainer->classes == 2 ? 1 : 2);
        step *= PLA_MIN(p->aggressive, (p->margin - trainer->mistake.margin.size) / gain);
        if (!isfinite(gain))
            trainer->state = PLA_OVERFLOWED;
    }
    if (trainer->examples.weights)
        step *= trainer->examples.weights[i];
    trainer->mistake.step = step;

    /* In the dual form, row i holds its kernel values, and only weight i and any bias change. */
    double values[2];
    uint32_t columns[2];
    if (p->dual) {
        const size_t bias = rows->width - rows->count;
        values[0] = 1, columns[0] = (uint32_t)(bias + i);
        values[1] = x.values[0], columns[1] = 0;
        x = (struct pla_row){values, columns, 1 + bias};
    }

    add_step(trainer, &trainer->weights, step, x);
    if (p->average)
        add_step(trainer, &trainer->lag, step * (double)trainer->visits, x);
    if (++trainer->updates == p->updates && trainer->state == PLA_RUNNING)
        trainer->state = PLA_OUT_OF_UPDATES;
    if (trainer->on_update)
        trainer->on_update(trainer);
}

/* Updates once or, if asked to repeat, until the row is right or an update no longer helps it. */
static void correct(struct pla_trainer *trainer)
{
    const struct pla_margin *const now = &trainer->mistake.margin;
    for (int repeats = 0;; repeats++) {
        update(trainer);
        if (!trainer->parameters.repeat || repeats == MOST_REPEATS || trainer->state != PLA_RUNNING)
            return;
        const struct pla_margin before = *now;
        if (!pla_is_mistake(trainer, trainer->mistake.row) ||
            (now->size <= before.size && now->rival == before.rival))
            return;
    }
}

/* Epochs */

void pla_train_pass(struct pla_trainer *trainer)
{
    const struct pla_parameters *const p = &trainer->parameters;
    const size_t count = trainer->examples.count;
    for (size_t place = 0; place < count && trainer->state == PLA_RUNNING;) {
        const size_t end = place + PLA_MIN(count - place, p->streak - trainer->streak);
        const size_t found = trainer->find_mistake(trainer, place, end);
        trainer->visits += found - place;
        trainer->streak += found - place;
        if (found == end) {
            if (trainer->streak == p->streak && trainer->state == PLA_RUNNING)
                trainer->state = PLA_ON_STREAK;
            return;
        }
        trainer->mistake.row = pla_listed(trainer->order, found);
        correct(trainer);
        trainer->visits++;
        trainer->streak = 0;
        place = p->order == PLA_RESTART ? count : found + 1;
    }
}

static void choose_order(struct pla_trainer *trainer)
{
    const enum pla_order order = trainer->parameters.order;
    const struct pla_examples *const examples = &trainer->examples;
    uint32_t *const shuffled = trainer->shuffled;
    trainer->order = shuffled ? shuffled : examples->subset;
    if (!shuffled || (order == PLA_SHUFFLE && trainer->epoch > 1))
        return;
    struct pla_random random = trainer->random;
    for (size_t k = 0; k < examples->count; k++) {
        if (order == PLA_RANDOM) {
            const size_t pick = pla_random_below(&random, examples->count);
            shuffled[k] = (uint32_t)pla_listed(examples->subset, pick);
        } else {
            pla_shuffle_in(shuffled, k, pla_listed(examples->subset, k), &random);
        }
    }
    trainer->random = random;
}

void pla_train_epochs(struct pla_trainer *trainer)
{
    if (trainer->state == PLA_OUT_OF_EPOCHS)
        trainer->state = PLA_RUNNING;
    while (trainer->state == PLA_RUNNING) {
        if (trainer->epoch == trainer->parameters.epochs) {
            trainer->state = PLA_OUT_OF_EPOCHS;
            return;
        }
        const uint64_t before = trainer->updates;
        trainer->epoch++;
        choose_order(trainer);
        pla_train_pass(trainer);
        /* Random picks can miss a wrong row, so a clean epoch of them proves nothing. */
        if (trainer->state == PLA_RUNNING && trainer->updates == before &&
            (trainer->parameters.order != PLA_RANDOM || !pla_has_mistake(trainer)))
            trainer->state = PLA_CONVERGED;
        if (trainer->on_epoch)
            trainer->on_epoch(trainer, trainer->updates - before);
    }
}

/* Average */

/*
 * The average is the mean of the weights after each of the T visits. An update made after t visits
 * is part of T - t of those, so their sum is T * w less the sum of t * update, which is the lag.
 */
void pla_train_finish(struct pla_trainer *trainer)
{
    const double visits = (double)trainer->visits;
    for (size_t j = 0; j < trainer->width; j++) {
        const struct pla_weight_column column = pla_weights_in(&trainer->weights, j);
        for (size_t k = 0; k < column.size; k++) {
            const size_t v = pla_listed(column.vectors, k);
            double *const w = &column.values[k * trainer->weights.vector_stride];
            if (trainer->parameters.average && trainer->visits)
                *w = (visits * *w - pla_weight_of(&trainer->lag, v, j)) / visits;
            if (!isfinite(*w))
                trainer->state = PLA_OVERFLOWED;
        }
    }
}
