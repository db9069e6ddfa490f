/* The search among dense rows of two classes: a scan, and the bound on its error. */
#include "data/rounding.h"
#include "data/vectors.h"
#include "learn/search.h"

/* The age is the most updates between one measuring of the weights and the next. */
enum { CACHED_DOUBLES = 1 << 16, MOST_AGE = 4096, MOST_PACKED_AGE = 32 };

static size_t scan(struct pla_trainer *trainer, const uint32_t *list, size_t from, size_t to)
{
    const struct pla_accelerator *const accelerator = trainer->accelerator;
    pla_scan_kernel *const kernel =
        accelerator->packed_data ? PLA_KERNEL(pla_scan_packed) : PLA_KERNEL(pla_scan);
    for (bool below; (from = kernel(trainer, list, from, to, &below)) < to; from++) {
        if (pla_confirm_mistake(trainer, pla_listed(list, from), below ? PLA_WRONG : PLA_TOO_CLOSE))
            return from;
        if (pla_has_failed(trainer))
            break;
    }
    return to;
}

/* Sizes are kept between this and its inverse, far from overflow and underflow. */
static double most_size(const struct pla_accelerator *accelerator)
{
    return accelerator->packed_data ? 1e15 : 1e30;
}

/*
 * In the bound of data/rounding.h, A is the radius times the length. Nothing compares with NaN, so
 * beyond the greatest size every row is a close call.
 */
static void set_length(struct pla_accelerator *accelerator, double length)
{
    accelerator->length = length;
    accelerator->error =
        length < most_size(accelerator) ? accelerator->error_per_length * length : NAN;
}

static void measure_weights(struct pla_accelerator *accelerator, const struct pla_trainer *trainer)
{
    set_length(accelerator,
               pla_length(trainer->weights.values, trainer->width) + 1 / most_size(accelerator));
    accelerator->age = 0;
    accelerator->updates = trainer->updates;
    if (accelerator->packed_data)
        PLA_KERNEL(pla_narrow)(trainer->weights.values, trainer->width, accelerator->floats);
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

/*
 * The error bound allows for so many updates, which the scan makes itself. The mistake after those
 * is left to the trainer.
 */
static size_t scan_and_update(struct pla_trainer *trainer, size_t from, size_t to)
{
    struct pla_accelerator *const accelerator = trainer->accelerator;
    const size_t most = accelerator->packed_data ? MOST_PACKED_AGE : PLA_MIN(to - from, MOST_AGE);
    accelerator->place = from;
    accelerator->updates_left = most;
    measure_weights(accelerator, trainer);
    set_length(accelerator,
               accelerator->length + (double)most * trainer->parameters.rate * accelerator->radius);
    from = scan(trainer, trainer->order, from, to);
    accelerator->updates_left = 0;
    if (!accelerator->packed_data)
        measure_weights(accelerator, trainer);
    return from;
}

static size_t find_by_gram(struct pla_trainer *trainer, size_t from, size_t to)
{
    struct pla_accelerator *const accelerator = trainer->accelerator;
    const struct pla_gram *const gram = &accelerator->gram;
    if (accelerator->updates != trainer->updates)
        follow_update(accelerator, trainer);
    const double margin = trainer->parameters.margin, limit = margin + accelerator->error;
    for (; (from = PLA_KERNEL(pla_first_at_most)(gram->margins, from, to, limit)) < to; from++) {
        if (pla_confirm_mistake(trainer, pla_listed(trainer->order, from),
                                gram->margins[from] < margin - accelerator->error ? PLA_WRONG
                                                                                  : PLA_TOO_CLOSE))
            return accelerator->place = from;
        if (pla_has_failed(trainer))
            break;
    }
    return to;
}

size_t pla_find_among_two_classes(struct pla_trainer *trainer, size_t from, size_t to)
{
    struct pla_accelerator *const accelerator = trainer->accelerator;
    struct pla_screening *const screening = &accelerator->screening;
    if (accelerator->packed_data)
        pla_review_packing(trainer);
    if (accelerator->packed_data)
        return scan_and_update(trainer, from, to);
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
        const size_t found = pla_are_updates_plain(trainer)
                                 ? scan_and_update(trainer, from, to)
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

void pla_measure_rows(struct pla_accelerator *accelerator, const struct pla_trainer *trainer)
{
    const struct pla_matrix *const rows = trainer->examples.rows;
    const struct pla_dataset *const packed = accelerator->packed_data;
    if (trainer->find_mistake != pla_find_among_two_classes)
        return;
    const size_t size = pla_matrix_size(rows);
    const double longest =
        packed ? sqrt(packed->store.packing.greatest_square)
        : size ? PLA_KERNEL(pla_greatest_of)(rows->values, size) * sqrt((double)rows->width)
               : 0;
    /* An update in the dual form adds a 1, which may be more than any value. */
    const double radius = accelerator->radius =
        longest + (trainer->parameters.dual ? 1 : 1 / most_size(accelerator));
    /*
     * Each update rounds the weights, and their copy as floats or a margin from the Gram matrix.
     * Floats are summed in at least four lanes, which are then added up.
     */
    const double share = packed
                             ? pla_rounding(rows->width / 4 + MOST_PACKED_AGE + 8, PLA_FLOAT_UNIT)
                             : pla_rounding(rows->width + 2 * (size_t)MOST_AGE, PLA_DOUBLE_UNIT);
    accelerator->error_per_length = radius < most_size(accelerator) ? share * radius : NAN;
    accelerator->ahead = size > CACHED_DOUBLES
                             ? PLA_DOUBLES_AHEAD / (rows->width + 2 * (size_t)PLA_LANES) + PLA_LANES
                             : 0;
    measure_weights(accelerator, trainer);
}
