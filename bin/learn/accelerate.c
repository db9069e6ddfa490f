#include "learn/accelerate.h"

#include "data/rounding.h"
#include "data/vectors.h"
#include "score/score.h"

enum {
    FEWEST_FLOATS = 48,
    CACHED_DOUBLES = 1 << 16,
    MOST_AGE = 4096,
    ROWS_AHEAD = 8,
    MOST_FETCHED = 64
};

enum verdict { RIGHT, WRONG, TOO_CLOSE };

/* Passive-aggressive steps and repeats use the size of the margin, which only the reference has. */
static bool is_mistake(struct pla_trainer *trainer, size_t i, enum verdict verdict)
{
    struct pla_accelerator *const accelerator = trainer->accelerator;
    if (verdict == RIGHT ||
        (verdict == WRONG && trainer->parameters.aggressive == 0 && !trainer->parameters.repeat))
        return verdict == WRONG;
    accelerator->exact++;
    return pla_is_mistake(trainer, i);
}

static size_t scan(struct pla_trainer *trainer, const uint32_t *list, size_t from, size_t to)
{
    for (bool below; (from = PLA_KERNEL(pla_scan)(trainer, list, from, to, &below)) < to; from++) {
        if (is_mistake(trainer, pla_listed(list, from), below ? WRONG : TOO_CLOSE))
            return from;
        if (pla_has_failed(trainer))
            break;
    }
    return to;
}

/* Sizes are kept within these, far from overflow and underflow. */
static constexpr double LEAST_SIZE = 1e-30;
static constexpr double MOST_SIZE = 1e30;

/*
 * In the bound of data/rounding.h, A is the radius times the length. Nothing compares with NaN, so
 * beyond the greatest size every row is a close call.
 */
static void set_length(struct pla_accelerator *accelerator, double length)
{
    accelerator->length = length;
    accelerator->error = length < MOST_SIZE ? accelerator->error_per_length * length : NAN;
}

static void measure_weights(struct pla_accelerator *accelerator, const struct pla_trainer *trainer)
{
    set_length(accelerator, pla_length(trainer->weights.values, trainer->width) + LEAST_SIZE);
    accelerator->age = 0;
    accelerator->updates = trainer->updates;
    if (accelerator->gram.margins)
        pla_gram_refresh(&accelerator->gram, trainer);
}

/* An update adds at most step * |x| to the length. */
static inline void follow_update(struct pla_accelerator *accelerator,
                                 const struct pla_trainer *trainer)
{
    if (++accelerator->updates != trainer->updates || ++accelerator->age == MOST_AGE) {
        measure_weights(accelerator, trainer);
        return;
    }
    const double step = trainer->mistake.step;
    const size_t stride = pla_padded(trainer->examples.count);
    if (accelerator->gram.margins)
        pla_add_scaled(accelerator->gram.margins, step,
                       accelerator->gram.products + accelerator->place * stride, stride);
    set_length(accelerator, accelerator->length + step * accelerator->radius);
}

/* True if nothing watches or varies the single updates, or can end the epoch at one. */
static bool are_updates_plain(const struct pla_trainer *trainer)
{
    const struct pla_parameters *const p = &trainer->parameters;
    return !trainer->on_update && !trainer->examples.weights && p->aggressive == 0 && !p->repeat &&
           !p->dual && p->order != PLA_RESTART && p->updates == PLA_UNLIMITED &&
           p->streak == PLA_UNLIMITED;
}

/* The error bound for each stretch allows for an update on every row of it. */
static size_t scan_and_update(struct pla_trainer *trainer, size_t from, size_t to)
{
    struct pla_accelerator *const accelerator = trainer->accelerator;
    accelerator->place = from;
    accelerator->may_update = true;
    for (size_t end = from; from == end && from < to && !pla_has_failed(trainer);) {
        end = PLA_MIN(to, from + MOST_AGE);
        measure_weights(accelerator, trainer);
        set_length(accelerator, accelerator->length + (double)(end - from) *
                                                          trainer->parameters.rate *
                                                          accelerator->radius);
        from = scan(trainer, trainer->order, from, end);
    }
    accelerator->may_update = false;
    measure_weights(accelerator, trainer);
    return pla_has_failed(trainer) ? to : from;
}

static size_t find_by_gram(struct pla_trainer *trainer, size_t from, size_t to)
{
    struct pla_accelerator *const accelerator = trainer->accelerator;
    const struct pla_gram *const gram = &accelerator->gram;
    if (accelerator->updates != trainer->updates)
        follow_update(accelerator, trainer);
    const double margin = trainer->parameters.margin, limit = margin + accelerator->error;
    for (; (from = PLA_KERNEL(pla_first_at_most)(gram->margins, from, to, limit)) < to; from++) {
        if (is_mistake(trainer, pla_listed(trainer->order, from),
                       gram->margins[from] < margin - accelerator->error ? WRONG : TOO_CLOSE))
            return accelerator->place = from;
        if (pla_has_failed(trainer))
            break;
    }
    return to;
}

static size_t find_among_two_classes(struct pla_trainer *trainer, size_t from, size_t to)
{
    struct pla_accelerator *const accelerator = trainer->accelerator;
    struct pla_screening *const screening = &accelerator->screening;
    if (accelerator->updates != trainer->updates) {
        follow_update(accelerator, trainer);
        if (screening->on)
            pla_screen_update(screening, trainer);
    }
    if (accelerator->epoch != trainer->epoch) {
        accelerator->epoch = trainer->epoch;
        pla_screen_epoch(screening, trainer);
        pla_gram_epoch(&accelerator->gram, trainer);
        if (accelerator->gram.margins)
            return (trainer->find_mistake = find_by_gram)(trainer, from, to);
    }
    if (!screening->on) {
        const size_t found = are_updates_plain(trainer) ? scan_and_update(trainer, from, to)
                                                        : scan(trainer, trainer->order, from, to);
        screening->work += found - from;
        return found;
    }
    const size_t first = pla_screened_place(screening, from);
    const size_t end =
        to == trainer->examples.count ? screening->count : pla_screened_place(screening, to);
    const size_t found = scan(trainer, screening->rows, first, end);
    screening->work += found - first;
    screening->hint = found + 1;
    return found < end ? screening->places[found] : to;
}

/* Judges row i by the trainer's scores, whose differences may be out by `error`. */
static enum verdict judge(struct pla_trainer *trainer, size_t i, double error)
{
    const double *const scores = trainer->scores;
    const size_t truth = trainer->examples.rows->classes[i];
    const struct pla_margin margin = pla_margin_of(scores, trainer->classes, truth);
    if (margin.size - error > trainer->parameters.margin)
        return RIGHT;
    bool clear = margin.size + error < trainer->parameters.margin;
    for (size_t c = 0; c < trainer->classes; c++)
        clear &= c == truth || c == margin.rival || scores[c] + error < scores[margin.rival];
    trainer->mistake.margin = margin;
    return clear ? WRONG : TOO_CLOSE;
}

static void copy_vector(struct pla_accelerator *accelerator, const struct pla_trainer *trainer,
                        size_t v)
{
    accelerator->squares[v] =
        PLA_KERNEL(pla_narrow)(pla_weight(&trainer->weights, v, 0), trainer->width,
                               accelerator->floats + v * pla_float_stride(trainer->width));
}

/* Between such lengths, floats neither overflow nor lose more than rounding does. */
static bool suits_floats(double square)
{
    return square > 1e-24 && square < 1e36;
}

static size_t find_in_float32(struct pla_trainer *trainer, size_t from, size_t to)
{
    struct pla_accelerator *const accelerator = trainer->accelerator;
    const struct pla_matrix *const rows = trainer->examples.rows;
    const size_t classes = trainer->classes, width = trainer->width;
    /* One update changes two vectors. */
    double longest = 0, all = 0;
    for (size_t c = 0; c < classes; c++) {
        if (trainer->updates != accelerator->updates &&
            (trainer->updates != accelerator->updates + 1 || c == accelerator->truth ||
             c == trainer->mistake.margin.rival || trainer->parameters.repeat))
            copy_vector(accelerator, trainer, c);
        longest = PLA_MAX(longest, accelerator->squares[c]);
        all += accelerator->squares[c];
    }
    accelerator->updates = trainer->updates;
    float *const x = accelerator->floats + classes * pla_float_stride(width);
    for (; from < to && !pla_has_failed(trainer); from++) {
        const size_t i = pla_listed(trainer->order, from),
                     later = pla_listed(trainer->order, PLA_MIN(from + 2, to - 1));
        const double square = PLA_KERNEL(pla_narrow)(pla_row_at(rows, i).values, width, x);
        enum verdict verdict = TOO_CLOSE;
        if (suits_floats(square) && suits_floats(all)) {
            const size_t additions =
                PLA_KERNEL(pla_float_score)(x, accelerator->floats, classes, width,
                                            pla_row_at(rows, later).values, trainer->scores);
            verdict = judge(trainer, i,
                            2 * pla_rounding(additions, PLA_FLOAT_UNIT) * sqrt(square * longest));
        }
        accelerator->truth = rows->classes[i];
        if (is_mistake(trainer, i, verdict))
            return from;
    }
    return to;
}

/* In a shuffled order the hardware cannot guess the next rows. Their starts are needed first. */
[[gnu::always_inline]] static inline void fetch_sparse_rows(const struct pla_trainer *trainer,
                                                            size_t place)
{
    const struct pla_matrix *const rows = trainer->examples.rows;
    if (!trainer->order || place + 2 * (size_t)ROWS_AHEAD >= trainer->examples.count)
        return;
    const size_t later = trainer->order[place + 2 * (size_t)ROWS_AHEAD];
    __builtin_prefetch(rows->starts + later);
    __builtin_prefetch(rows->classes + later);
    const struct pla_row row = pla_row_at(rows, trainer->order[place + ROWS_AHEAD]);
    for (size_t k = 0; k < PLA_MIN(row.size, MOST_FETCHED); k += PLA_LANES) {
        __builtin_prefetch(row.values + k);
        __builtin_prefetch(row.columns + k);
    }
    __builtin_prefetch(row.values + row.size);
    __builtin_prefetch(row.columns + row.size);
}

/* The plain update for two classes, and that of the average, in one loop over a sparse row. */
static void update_sparse(struct pla_trainer *trainer, struct pla_row row, double step,
                          uint64_t visits)
{
    double *const weights = trainer->weights.values, *const lag = trainer->lag.values;
    const double late = step * (double)visits;
    for (size_t k = 0; k < row.size; k++) {
        const double x = row.values[k];
        weights[row.columns[k]] += step * x;
        if (lag)
            lag[row.columns[k]] += late * x;
    }
    trainer->updates++;
}

/* These are the reference sums. With several classes they run side by side. */
static size_t find_among_sparse(struct pla_trainer *trainer, size_t from, size_t to)
{
    const struct pla_matrix *const rows = trainer->examples.rows;
    const bool may_update = trainer->classes == 2 && are_updates_plain(trainer);
    for (const size_t first = from; from < to && !pla_has_failed(trainer); from++) {
        const size_t i = pla_listed(trainer->order, from);
        enum verdict verdict = TOO_CLOSE;
        fetch_sparse_rows(trainer, from);
        if (trainer->classes == 2) {
            const double score = pla_score_at(rows, i, trainer->weights.values),
                         margin = pla_sign_at(rows, i) * score;
            if (isfinite(margin) && margin != trainer->parameters.margin)
                verdict = margin > trainer->parameters.margin ? RIGHT : WRONG;
        } else if (PLA_KERNEL(pla_score_rows)(rows, nullptr, i, i + 1, &trainer->weights,
                                              trainer->scores)) {
            verdict = judge(trainer, i, 0);
        }
        if (may_update && verdict == WRONG)
            update_sparse(trainer, pla_row_at(rows, i),
                          trainer->parameters.rate * pla_sign_at(rows, i),
                          trainer->visits + from - first);
        else if (is_mistake(trainer, i, verdict))
            return from;
    }
    return to;
}

void pla_measure_rows(struct pla_accelerator *accelerator, const struct pla_trainer *trainer)
{
    const struct pla_matrix *const rows = trainer->examples.rows;
    if (trainer->find_mistake != find_among_two_classes)
        return;
    const size_t size = pla_matrix_size(rows);
    /* An update in the dual form adds a 1, which may be more than any value. */
    const double radius = accelerator->radius =
        (size ? PLA_KERNEL(pla_greatest_of)(rows->values, size) * sqrt((double)rows->width) : 0) +
        (trainer->parameters.dual ? 1 : LEAST_SIZE);
    /* With each update, a margin from the Gram matrix is rounded and so are the weights. */
    accelerator->error_per_length =
        radius < MOST_SIZE
            ? pla_rounding(rows->width + 2 * (size_t)MOST_AGE, PLA_DOUBLE_UNIT) * radius
            : NAN;
    accelerator->ahead = size > CACHED_DOUBLES
                             ? PLA_DOUBLES_AHEAD / (rows->width + 2 * (size_t)PLA_LANES) + PLA_LANES
                             : 0;
    measure_weights(accelerator, trainer);
}

void pla_accelerate(struct pla_accelerator *accelerator, struct pla_trainer *trainer)
{
    const size_t classes = trainer->classes;
    *accelerator = (struct pla_accelerator){};
    trainer->accelerator = accelerator;
    if (trainer->examples.rows->sparse) {
        trainer->find_mistake = find_among_sparse;
    } else if (classes == 2) {
        trainer->find_mistake = find_among_two_classes;
        pla_measure_rows(accelerator, trainer);
    } else if (classes * trainer->width >= FEWEST_FLOATS) {
        accelerator->floats =
            pla_allocate_aligned((classes + 1) * pla_float_stride(trainer->width), sizeof(float));
        accelerator->squares = pla_allocate(classes, sizeof(double));
        for (size_t c = 0; c < classes; c++)
            copy_vector(accelerator, trainer, c);
        trainer->find_mistake = find_in_float32;
    }
}

void pla_accelerator_close(struct pla_accelerator *accelerator)
{
    free(accelerator->screening.anchor);
    free(accelerator->screening.slack);
    free(accelerator->screening.places);
    free(accelerator->gram.margins);
    free(accelerator->floats);
    free(accelerator->squares);
}
