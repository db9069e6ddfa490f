/* Chooses the search that suits the rows, and has what the searches share. */
#include "learn/search.h"

enum { FEWEST_FLOATS = 48 };

enum pla_finding pla_judge_scores(struct pla_trainer *trainer, size_t i, double error)
{
    const double *const scores = trainer->scores;
    const size_t truth = trainer->examples.rows->classes[i];
    const struct pla_margin margin = pla_margin_of(scores, trainer->classes, truth);
    if (margin.size - error > trainer->parameters.margin)
        return PLA_RIGHT;
    bool clear = margin.size + error < trainer->parameters.margin;
    for (size_t c = 0; c < trainer->classes; c++)
        clear &= c == truth || c == margin.rival || scores[c] + error < scores[margin.rival];
    trainer->mistake.margin = margin;
    return clear ? PLA_WRONG : PLA_TOO_CLOSE;
}

bool pla_are_parameters_plain(const struct pla_parameters *p)
{
    return p->aggressive == 0 && !p->repeat && !p->dual && p->order != PLA_RESTART &&
           p->updates == PLA_UNLIMITED && p->streak == PLA_UNLIMITED;
}

bool pla_are_updates_plain(const struct pla_trainer *trainer)
{
    return !trainer->on_update && !trainer->examples.weights &&
           pla_are_parameters_plain(&trainer->parameters);
}

struct pla_row pla_copy_packed_row(const struct pla_trainer *trainer, size_t i)
{
    const struct pla_accelerator *const accelerator = trainer->accelerator;
    const size_t width = trainer->width;
    PLA_KERNEL(pla_unpack)(&accelerator->packed_data->store.packing, i * width,
                           accelerator->unpacked, width);
    return (struct pla_row){accelerator->unpacked, nullptr, width};
}

/*
 * The packed scan makes only plain updates, in file order. On some tables floats leave too many
 * close calls. A long run on two classes does better by the Gram matrix if rows are few, by
 * screening if mistakes are rare, and by smaller batches if they are very common.
 */
void pla_review_packing(struct pla_trainer *trainer)
{
    enum { FEW_EPOCHS = 16, ROWS_PER_CLOSE_CALL = 128 };
    const struct pla_accelerator *const accelerator = trainer->accelerator;
    const uint64_t count = trainer->examples.count, visits = trainer->visits;
    const bool has_better_search =
        trainer->epoch > FEW_EPOCHS &&
        (count < PLA_MANY_ROWS || trainer->updates < visits / 16 || trainer->updates > visits / 3);
    if (accelerator->exact > (visits + count) / ROWS_PER_CLOSE_CALL ||
        (trainer->classes == 2 && (has_better_search || !pla_are_updates_plain(trainer))))
        pla_stop_packing(trainer);
}

void pla_stop_packing(struct pla_trainer *trainer)
{
    struct pla_accelerator *const accelerator = trainer->accelerator;
    if (!accelerator->packed_data)
        return;
    pla_unpack_dataset(accelerator->packed_data);
    accelerator->packed_data = nullptr;
    pla_measure_rows(accelerator, trainer);
}

void pla_accelerate(struct pla_accelerator *accelerator, struct pla_trainer *trainer,
                    struct pla_dataset *data)
{
    const size_t classes = trainer->classes, width = trainer->width,
                 stride = pla_float_stride(width);
    const bool is_packed = data && data->store.packing.floats;
    /* The weights count as changed, so that any copy of them is made. */
    *accelerator = (struct pla_accelerator){.updates = trainer->updates - 2,
                                            .packed_data = is_packed ? data : nullptr};
    trainer->accelerator = accelerator;
    if (trainer->examples.rows->sparse)
        trainer->find_mistake = pla_find_among_sparse;
    else if (classes == 2)
        trainer->find_mistake = pla_find_among_two_classes;
    else if (classes * width >= FEWEST_FLOATS || is_packed)
        trainer->find_mistake = pla_find_in_float32;
    if (is_packed || trainer->find_mistake == pla_find_in_float32) {
        accelerator->floats = pla_allocate_aligned((classes + 1) * stride, sizeof(float));
        accelerator->steps = pla_allocate_aligned(2 * stride, sizeof(float));
        accelerator->squares = pla_allocate(classes, sizeof(double));
        accelerator->unpacked = pla_allocate(width, sizeof(double));
    }
    for (size_t j = 0; is_packed && classes == 2 && j < width; j++) {
        accelerator->steps[j] = (float)-trainer->parameters.rate;
        accelerator->steps[stride + j] = (float)trainer->parameters.rate;
    }
    pla_measure_rows(accelerator, trainer);
}

void pla_accelerator_close(struct pla_accelerator *accelerator)
{
    free(accelerator->screening.anchor);
    free(accelerator->screening.slack);
    free(accelerator->screening.places);
    free(accelerator->gram.margins);
    free(accelerator->floats);
    free(accelerator->steps);
    free(accelerator->squares);
    free(accelerator->unpacked);
}
