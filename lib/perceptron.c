/*
 * The Perceptron Learning Algorithm (Rosenblatt, 1958), as every tool and pla.h run it:
 *
 *     for each epoch, until one passes with no update
 *         for each row x, whose label y is -1 or 1
 *             if y * (w . x) <= 0
 *                 w += rate * y * x
 *
 * The textbook's part comes first: an epoch, the update, the test for a mistake, and the score.
 * The variants follow it.
 */
#include "perceptron.h"

static bool next_mistake(struct pla_trainer *trainer, size_t *place);
static inline void update(struct pla_trainer *trainer);
static void finish_visit(struct pla_trainer *trainer);
static inline void vary_update(struct pla_trainer *trainer, double *step, struct pla_row *x);
static inline void note_update(struct pla_trainer *trainer, double step, struct pla_row x);
static inline void add_step(const struct pla_trainer *trainer, const struct pla_weights *weights,
                            double step, struct pla_row x);
static bool is_mistake_in_variant(struct pla_trainer *trainer);

/* One epoch: find the next row that is wrong, update on it, and go on from there. */
void pla_train_pass(struct pla_trainer *trainer)
{
    for (size_t place = 0; next_mistake(trainer, &place); place++) {
        update(trainer);
        finish_visit(trainer);
        if (trainer->parameters.order == PLA_RESTART)
            return;
    }
}

/* w += rate * y * x, where add_step supplies y. In plain PLA, vary_update changes nothing. */
static inline void update(struct pla_trainer *trainer)
{
    struct pla_row x = trainer->mistake.x;
    double step = trainer->parameters.rate;
    vary_update(trainer, &step, &x);
    add_step(trainer, &trainer->weights, step, x);
    note_update(trainer, step, x);
}

/* y * (w . x) <= 0, where the margin that is asked for is usually that 0. */
bool pla_is_mistake(struct pla_trainer *trainer, size_t i, struct pla_row x)
{
    const struct pla_parameters *const p = &trainer->parameters;
    const struct pla_matrix *const rows = trainer->examples.rows;
    trainer->mistake.row = i;
    trainer->mistake.x = x;
    if (!pla_scores(x, &trainer->weights, trainer->scores)) {
        trainer->state = PLA_OVERFLOWED;
        return false;
    }
    trainer->mistake.margin = pla_margin_of(trainer->scores, trainer->classes, rows->classes[i]);
    if (p->aggressive > 0 || p->zero != PLA_ZERO_MISTAKE)
        return is_mistake_in_variant(trainer);
    return trainer->mistake.margin.size <= p->margin;
}

/* w += step * x */
static inline void add(const struct pla_weights *weights, size_t vector, double step,
                       struct pla_row x)
{
    if (!x.columns)
        pla_add_scaled(pla_weight(weights, vector, 0), step, x.values, x.size);
    for (size_t k = 0; x.columns && k < x.size; k++)
        *pla_weight(weights, vector, x.columns[k]) += step * x.values[k];
}

/*
 * w += step * y * x. With three or more classes each has a weight vector, and x is added to that of
 * the true class and taken from that of the best rival.
 */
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
        best = scores[c] > highest ? c : best;
        highest = PLA_MAX(scores[c], highest);
    }
    for (size_t c = best + 1; last_wins && c < classes; c++)
        best = scores[c] == highest ? c : best;
    return best;
}

/* With two classes the margin is y * score. */
struct pla_margin pla_margin_of(const double *scores, size_t classes, size_t truth)
{
    if (classes == 2)
        return (struct pla_margin){scores[0] * (2 * (int)truth - 1), !truth};
    size_t rival = truth == 0;
    double highest = scores[rival];
    for (size_t c = rival + 1; c < classes; c++) {
        const double score = scores[c == truth ? 0 : c]; /* that of class 0 cannot be higher */
        rival = score > highest ? c : rival;
        highest = PLA_MAX(score, highest);
    }
    return (struct pla_margin){scores[truth] - highest, rival};
}

/* Epochs */

/* The plain search. bin/learn/search_*.c have quicker ones that find the same rows. */
size_t pla_find_mistake(struct pla_trainer *trainer, size_t from, size_t to)
{
    for (size_t place = from; place < to && !pla_has_failed(trainer); place++) {
        const size_t i = pla_listed(trainer->order, place);
        if (pla_is_mistake(trainer, i, pla_row_at(trainer->examples.rows, i)))
            return place;
    }
    return to;
}

bool pla_has_mistake(struct pla_trainer *trainer)
{
    for (size_t k = 0; k < trainer->examples.count; k++) {
        const size_t i = pla_listed(trainer->examples.subset, k);
        if (pla_is_mistake(trainer, i, pla_row_at(trainer->examples.rows, i)) ||
            pla_has_failed(trainer))
            return true;
    }
    return false;
}

/* Moves *place to the next mistake. Returns false at the end of the epoch, or of the training. */
static bool next_mistake(struct pla_trainer *trainer, size_t *place)
{
    const uint64_t streak = trainer->parameters.streak;
    const size_t from = *place,
                 end = from + PLA_MIN(trainer->examples.count - from, streak - trainer->streak);
    if (from == trainer->examples.count || trainer->state != PLA_RUNNING)
        return false;
    *place = trainer->find_mistake(trainer, from, end);
    trainer->visits += *place - from;
    trainer->streak += *place - from;
    if (*place == end && trainer->streak == streak && trainer->state == PLA_RUNNING)
        trainer->state = PLA_ON_STREAK;
    return *place < end;
}

static void choose_order(struct pla_trainer *trainer)
{
    const enum pla_order order = trainer->parameters.order;
    const struct pla_examples *const examples = &trainer->examples;
    uint32_t *const shuffled = trainer->shuffled;
    trainer->order = shuffled ? shuffled : examples->subset;
    if (!shuffled || (order == PLA_SHUFFLE && trainer->epoch))
        return;
    struct pla_random random = trainer->random;
    for (size_t k = 0; k < examples->count; k++) {
        if (order == PLA_RANDOM)
            shuffled[k] =
                (uint32_t)pla_listed(examples->subset, pla_random_below(&random, examples->count));
        else
            pla_shuffle_in(shuffled, k, pla_listed(examples->subset, k), &random);
    }
    trainer->random = random;
}

void pla_train_epoch(struct pla_trainer *trainer)
{
    const uint64_t before = trainer->updates;
    trainer->epoch++;
    pla_train_pass(trainer);
    /* Random picks can miss a wrong row, so a clean epoch of them proves nothing. */
    if (trainer->state == PLA_RUNNING && trainer->updates == before &&
        (trainer->parameters.order != PLA_RANDOM || !pla_has_mistake(trainer)))
        trainer->state = PLA_CONVERGED;
    if (trainer->on_epoch)
        trainer->on_epoch(trainer, trainer->updates - before);
}

void pla_train_epochs(struct pla_trainer *trainer)
{
    if (trainer->state == PLA_OUT_OF_EPOCHS)
        trainer->state = PLA_RUNNING;
    while (trainer->state == PLA_RUNNING && trainer->epoch < trainer->parameters.epochs) {
        choose_order(trainer);
        pla_train_epoch(trainer);
    }
    if (trainer->state == PLA_RUNNING)
        trainer->state = PLA_OUT_OF_EPOCHS;
}

/* Variants */

static bool is_all_zeros(struct pla_row x)
{
    size_t k = 0;
    while (k < x.size && x.values[k] == 0)
        k++;
    return k == x.size;
}

static bool is_mistake_in_variant(struct pla_trainer *trainer)
{
    const size_t truth = trainer->examples.rows->classes[trainer->mistake.row];
    const double *const scores = trainer->scores;
    struct pla_margin *const margin = &trainer->mistake.margin;
    /* A passive-aggressive step would be 0 on the margin, and cannot move a row of zeros. */
    if (trainer->parameters.aggressive > 0)
        return margin->size < trainer->parameters.margin && !is_all_zeros(trainer->mistake.x);

    /* Some books let a tie predict the first of the tied classes, and some the last. */
    const bool last_wins = trainer->weights.last_wins;
    for (size_t c = margin->rival + 1; last_wins && c < trainer->weights.vectors; c++)
        margin->rival = c != truth && scores[c] == scores[margin->rival] ? c : margin->rival;
    return margin->size < 0 || (margin->size == 0 && (margin->rival > truth) == last_wins);
}

/* Some variants change the size of the step, and one changes what is added. */
static inline void vary_update(struct pla_trainer *trainer, double *step, struct pla_row *x)
{
    const struct pla_parameters *const p = &trainer->parameters;
    const struct pla_matrix *const rows = trainer->examples.rows;
    const size_t i = trainer->mistake.row;
    if (p->aggressive > 0) {
        /* PA-I of Crammer et al. (2006): just enough to reach the margin, but at most C. */
        const double gain = pla_squared_length(*x) * (trainer->classes == 2 ? 1 : 2);
        *step *= PLA_MIN(p->aggressive, (p->margin - trainer->mistake.margin.size) / gain);
        if (!isfinite(gain))
            trainer->state = PLA_OVERFLOWED;
    }
    if (trainer->examples.weights)
        *step *= trainer->examples.weights[i];
    /* In the dual form, row i holds its kernel values, and only weight i and any bias change. */
    if (p->dual) {
        const size_t bias = rows->width - rows->count;
        trainer->dual_values[0] = 1, trainer->dual_columns[0] = (uint32_t)(bias + i);
        trainer->dual_values[1] = x->values[0], trainer->dual_columns[1] = 0;
        *x = (struct pla_row){trainer->dual_values, trainer->dual_columns, 1 + bias};
    }
}

/* Counts the update, keeps it for the average, and tells any observer. */
static inline void note_update(struct pla_trainer *trainer, double step, struct pla_row x)
{
    trainer->mistake.step = step;
    if (trainer->parameters.average)
        add_step(trainer, &trainer->lag, step * (double)trainer->visits, x);
    if (++trainer->updates == trainer->parameters.updates && trainer->state == PLA_RUNNING)
        trainer->state = PLA_OUT_OF_UPDATES;
    if (trainer->on_update)
        trainer->on_update(trainer);
}

/* If asked to repeat, updates again until the row is right or an update no longer helps it. */
static void finish_visit(struct pla_trainer *trainer)
{
    enum { MOST_REPEATS = 1 << 20 }; /* so that a tiny rate cannot hang the run */
    const struct pla_margin *const now = &trainer->mistake.margin;
    for (int repeats = 0;
         trainer->parameters.repeat && repeats < MOST_REPEATS && trainer->state == PLA_RUNNING;
         repeats++) {
        const struct pla_margin before = *now;
        if (!pla_is_mistake(trainer, trainer->mistake.row, trainer->mistake.x) ||
            (now->size <= before.size && now->rival == before.rival))
            break;
        update(trainer);
    }
    trainer->visits++;
    trainer->streak = 0;
}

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
