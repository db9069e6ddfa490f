#include "cells.h"
#include "filter/filter.h"
#include "gen/gen.h"
#include "messages.h"

static struct blob {
    struct pla_text label;
    uint64_t end; /* the rows of this and earlier blobs */
    double *means, *deviations;
} *blobs;
static size_t blob_count;

/* Cuts the last field off the option, and reads it as `wanted` numbers, or one for all of them. */
static double *take_numbers(char *option, size_t wanted, double least, size_t *count)
{
    char *const colon = strrchr(option, ':');
    struct pla_names items = {};
    if (colon) {
        pla_names_parse(&items, pla_span_of(colon + 1), ',');
        *colon = '\0';
    }
    *count = items.count;
    double *numbers = pla_allocate(PLA_MAX(wanted, items.count), sizeof *numbers);
    for (size_t k = 0; k < PLA_MAX(wanted, items.count) && *count; k++)
        if (!pla_parse_number(pla_span_of(items.items[k % items.count]), '.', &numbers[k]) ||
            !isfinite(numbers[k]) || numbers[k] < least)
            *count = 0;
    pla_names_free(&items);
    return numbers;
}

static void parse_blob(struct pla_recipe *recipe, struct blob *blob, const char *option, bool first)
{
    char *label = pla_string_of(pla_span_of(option));
    size_t deviations, means, counts;
    blob->deviations = take_numbers(label, strlen(option), 0, &deviations);
    blob->means = take_numbers(label, 1, -INFINITY, &means);
    double *count = take_numbers(label, 1, 1, &counts);
    if (!means || (deviations != 1 && deviations != means) || counts != 1 ||
        *count != floor(*count) || *count > 1e12 || !*label || strpbrk(label, "\r\n"))
        pla_usage_error(
            "--blob takes LABEL:COUNT:MEAN,...:SD,... with a count from 1, and one deviation "
            "from 0 for each mean or for all, not \"%s\"",
            PLA_SHOW_STRING(option));
    if (!first && means != recipe->features)
        pla_usage_error("each --blob needs the same number of means");
    recipe->features = means;
    blob->end = recipe->rows = (first ? 0 : recipe->rows) + (uint64_t)*count;
    pla_put_quoted(&blob->label, pla_span_of(label));
    free(count);
    free(label);
}

void pla_parse_blobs(struct pla_recipe *recipe, const struct pla_names *options)
{
    blob_count = options->count;
    blobs = pla_allocate(blob_count, sizeof *blobs);
    bool mixed = false;
    for (size_t b = 0; b < blob_count; b++) {
        parse_blob(recipe, &blobs[b], options->items[b], b == 0);
        mixed |= !pla_same(pla_text_span(&blobs[b].label), pla_text_span(&blobs[0].label));
    }
    if (recipe->noise > 0 && !mixed)
        pla_usage_error("--noise needs blobs with two labels");
}

bool pla_make_from_blobs(const struct pla_recipe *recipe, uint64_t i, size_t worker,
                         struct pla_text *text)
{
    struct pla_random random = pla_random_stream(recipe->seed, PLA_FOR_POINTS, i);
    double *const values = pla_workspace_for(worker, recipe->features)->values;
    size_t b = 0;
    while (i >= blobs[b].end)
        b++;
    for (size_t j = 0; j < recipe->features; j++)
        values[j] = blobs[b].means[j] + blobs[b].deviations[j] * pla_random_normal(&random);
    if (pla_is_noisy(recipe, i)) {
        const struct pla_span own = pla_text_span(&blobs[b].label);
        do
            b = pla_random_below(&random, blob_count);
        while (pla_same(own, pla_text_span(&blobs[b].label)));
    }
    return pla_put_row(text, (struct pla_row){values, nullptr, recipe->features},
                       pla_text_span(&blobs[b].label));
}
