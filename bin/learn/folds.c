#include "learn/learner.h"

uint32_t *pla_deal_folds(const struct pla_matrix *rows, size_t folds, uint64_t seed)
{
    uint32_t *const shuffled = pla_allocate(rows->count, sizeof *shuffled);
    size_t *const next = pla_allocate(PLA_MOST_CLASSES + 1, sizeof *next);
    struct pla_random random = pla_random_stream(seed, PLA_FOR_FOLDS, 0);
    for (size_t i = 0; i < rows->count; i++) {
        pla_shuffle_in(shuffled, i, i, &random);
        next[rows->classes[i] + 1]++;
    }
    /*
     * Each class begins at the fold where the one before it ended, so folds are equal in size too.
     */
    for (size_t c = 1; c < PLA_MOST_CLASSES; c++)
        next[c] += next[c - 1];
    uint32_t *const fold_of = pla_allocate(rows->count, sizeof *fold_of);
    for (size_t k = 0; k < rows->count; k++)
        fold_of[shuffled[k]] = (uint32_t)(next[rows->classes[shuffled[k]]]++ % folds);
    free(shuffled);
    free(next);
    return fold_of;
}
