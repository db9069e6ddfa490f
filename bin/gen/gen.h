/* plagen's ways of making rows. Each row has its own random stream, so any thread can make it. */
#ifndef PLA_GEN_H
#define PLA_GEN_H

#include "names.h"
#include "output.h"
#include "random.h"

enum pla_shape { PLA_PLANE, PLA_CIRCLE, PLA_XOR, PLA_CHORD, PLA_SEMICIRCLES };

struct pla_recipe {
    uint64_t rows, features, seed;
    enum pla_shape shape;
    double margin, noise, gap;
};

/* Appends row i, and returns false if it cannot be made. */
typedef bool pla_row_maker(const struct pla_recipe *recipe, uint64_t i, size_t worker,
                           struct pla_text *text);

static inline bool pla_is_noisy(const struct pla_recipe *recipe, uint64_t stream)
{
    struct pla_random random = pla_random_stream(recipe->seed, PLA_FOR_NOISE, stream);
    return pla_random_unit(&random) < recipe->noise;
}

#define PLA_NO_ROOM "--margin leaves almost no room for rows; lower it"

/* shapes.c: rows on either side of a target, which is drawn from the seed or read from a model. */
void pla_draw_target(const struct pla_recipe *recipe, struct pla_output *file);
void pla_read_target(struct pla_recipe *recipe, const char *path);
pla_row_maker pla_make_from_target, pla_make_semicircle;

/* blobs.c: Gaussian clouds. Reading them sets the recipe's rows and features. */
void pla_parse_blobs(struct pla_recipe *recipe, const struct pla_names *options);
pla_row_maker pla_make_from_blobs;

#endif
