/* plagen: make up labelled rows. */
#include <stdlib.h>

#include "base/random.h"
#include "command/filter.h"
#include "learn/features.h"
#include "learn/vectors.h"
#include "rows/writer.h"

enum shape { PLANE, CIRCLE, XOR };
enum { GRID = 1000000, MOST_FEATURES = 7000000, MOST_DRAWS = 100000 };

static uint64_t rows = 100, features = 2, seed = 1;
static enum shape shape;
static double margin, noise;
static const char *target_path;
static struct pla_names blob_options;

static const struct pla_option options[] = {
    {'n', "rows", "N", PLA_COUNTING, &rows, "how many rows (100)"},
    {'d', "features", "D", PLA_COUNTING, &features, "how many features, each from -1 to 1 (2)"},
    {0, "shape", "plane|circle|xor", PLA_CHOICE, &shape, "the true boundary (plane)"},
    {0, "margin", "G", PLA_NON_NEGATIVE, &margin, "keep rows at least this far from it (0)"},
    {0, "noise", "P", PLA_SHARE, &noise, "the chance that a label is wrong (0)"},
    {0, "target", "FILE", PLA_OUTPUT_FILE, &target_path, "write the true model"},
    {0, "blob", "LABEL:COUNT:MEAN,...:SD,...", PLA_STRINGS, &blob_options,
     "a Gaussian cloud instead; give one for each"},
    {'s', "seed", "N", PLA_WHOLE, &seed, "seed for all that is random (1)"},
    {0},
};

static const struct pla_tool tool = {
    .name = "plagen",
    .operands = "",
    .purpose = "Make up labelled rows.",
    .example = "plagen -n 50 --margin 0.1 | plaaug | platrain -v",
    .writes_rows = true,
    .options = {options},
};

static struct blob {
    struct pla_text label;
    uint64_t end; /* the rows of this and earlier blobs */
    double *means, *deviations;
} * blobs;

/* The true model: for a plane of the rows themselves, and otherwise of their squares and products.
 */
static double *target;
static double radius;

static void choose_target(void)
{
    const size_t width = features,
                 count = shape == PLANE ? width : (size_t)pla_monomial_count(width, 2);
    struct pla_random random = pla_random_stream(seed, PLA_FOR_TARGET, 0);
    /* About half the cube lies inside. */
    radius = sqrt(width == 2 ? 2 / PLA_PI : ((double)width - 0.2) / 3);
    if (shape != PLANE && !target_path)
        return;
    if (count > MOST_FEATURES)
        pla_misuse("the target would pass the limit of %d weights", MOST_FEATURES);
    target = pla_allocate(count + 1, sizeof *target);
    if (shape == XOR) {
        target[width + 2] = -1;
    } else if (shape == CIRCLE) {
        target[0] = radius * radius;
        for (size_t j = 0, square = width + 1; j < width; square += width - j++)
            target[square] = -1;
    } else {
        for (size_t j = 1; j <= width; j++)
            target[j] = pla_random_signed(&random);
        /* Near enough to the centre for both classes to be common. */
        target[0] = 0.25 * pla_random_signed(&random) * pla_length(target, width + 1);
        pla_normalise(target, width + 1);
    }
}

/* Positive on the side of class 1. The row begins with a bias. */
static double distance_of(const double *row)
{
    if (shape == PLANE)
        return pla_score((struct pla_row){row, NULL, features + 1}, target);
    if (shape == CIRCLE)
        return radius - pla_length(row + 1, features);
    return copysign(fmin(fabs(row[1]), fabs(row[2])), -row[1] * row[2]);
}

static bool is_noisy(uint64_t i)
{
    struct pla_random random = pla_random_stream(seed, PLA_FOR_NOISE, i);
    return pla_random_unit(&random) < noise;
}

/* Each row has a random stream of its own, so rows can be made in any order. */
static struct pla_mapped draw_from_cube(uint64_t i, struct pla_workspace *space)
{
    struct pla_random random = pla_random_stream(seed, PLA_FOR_POINTS, i);
    PLA_RESERVE(space->values, space->values_room, features + 1);
    double *const row = space->values;
    row[0] = 1;
    for (int draw = 0; draw < MOST_DRAWS; draw++) {
        for (size_t j = 1; j <= features; j++)
            row[j] = (double)((int64_t)pla_random_below(&random, 2 * GRID + 1) - GRID) / GRID;
        const double distance = distance_of(row);
        /* The extra keeps rounding from ever moving a row across the margin. */
        if (fabs(distance) > margin + 1e-9)
            return (struct pla_mapped){{row + 1, NULL, features},
                                       pla_span_of((distance > 0) != is_noisy(i) ? "1" : "-1"),
                                       NULL};
    }
    return (struct pla_mapped){.failure = "--margin leaves almost no room for rows; lower it"};
}

static struct pla_mapped draw_from_blob(uint64_t i, struct pla_workspace *space)
{
    struct pla_random random = pla_random_stream(seed, PLA_FOR_POINTS, i);
    size_t b = 0;
    while (i >= blobs[b].end)
        b++;
    PLA_RESERVE(space->values, space->values_room, features);
    for (size_t j = 0; j < features; j++)
        space->values[j] = blobs[b].means[j] + blobs[b].deviations[j] * pla_random_normal(&random);
    if (is_noisy(i)) {
        const struct pla_span own = pla_text_span(&blobs[b].label);
        do
            b = pla_random_below(&random, blob_options.count);
        while (pla_same(own, pla_text_span(&blobs[b].label)));
    }
    return (struct pla_mapped){
        {space->values, NULL, features}, pla_text_span(&blobs[b].label), NULL};
}

/* Cuts the last field off the option, and reads it as `wanted` numbers, or one for all of them. */
static double *take_numbers(char *option, size_t wanted, double least, size_t *count)
{
    char *const colon = strrchr(option, ':');
    struct pla_names items = {0};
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

static void parse_blob(struct blob *blob, const char *option, bool first)
{
    char *label = pla_string_of(pla_span_of(option));
    size_t deviations, means, counts;
    blob->deviations = take_numbers(label, strlen(option), 0, &deviations);
    blob->means = take_numbers(label, 1, -INFINITY, &means);
    double *count = take_numbers(label, 1, 1, &counts);
    if (!means || (deviations != 1 && deviations != means) || counts != 1 ||
        *count != floor(*count) || *count > 1e12 || !*label || strpbrk(label, "\r\n"))
        pla_misuse(
            "--blob takes LABEL:COUNT:MEAN,...:SD,... with a count from 1, and one deviation "
            "from 0 for each mean or for all, not \"%s\"",
            PLA_SHOW_STRING(option));
    if (!first && means != features)
        pla_misuse("each --blob needs the same number of means");
    features = means;
    blob->end = rows = (first ? 0 : rows) + (uint64_t)*count;
    pla_put_quoted(&blob->label, pla_span_of(label));
    free(count);
    free(label);
}

static void write_blobs(void)
{
    static const char *const shape_options[] = {"rows", "features", "shape", "margin", "target"};
    for (size_t k = 0; k < PLA_COUNT(shape_options); k++)
        pla_conflict("blob", shape_options[k]);
    blobs = pla_allocate(blob_options.count, sizeof *blobs);
    bool mixed = false;
    for (size_t b = 0; b < blob_options.count; b++) {
        parse_blob(&blobs[b], blob_options.items[b], b == 0);
        mixed |= !pla_same(pla_text_span(&blobs[b].label), pla_text_span(&blobs[0].label));
    }
    if (noise > 0 && !mixed)
        pla_misuse("--noise needs blobs with two labels");
    pla_write_mapped(rows, features, draw_from_blob, NULL);
}

static void write_shape(void)
{
    if (features > MOST_FEATURES)
        pla_misuse("--features is over the limit of %d a row", MOST_FEATURES);
    if (shape == XOR && features < 2)
        pla_misuse("--shape xor needs at least two features");
    choose_target();
    if (target_path) {
        const size_t width =
            1 + (shape == PLANE ? features : (size_t)pla_monomial_count(features, 2));
        struct pla_output *const output = pla_create(target_path);
        (void)pla_put_row(&output->text, (struct pla_row){target, NULL, width}, pla_span_of(""));
        pla_flush(output);
    }
    pla_write_mapped(rows, features, draw_from_cube, NULL);
}

int main(int argc, char **argv)
{
    const struct pla_operands operands = pla_parse_options(&tool, argc, argv);
    if (operands.count)
        pla_misuse("it reads no files, so \"%s\" has no meaning",
                   PLA_SHOW_STRING(operands.items[0]));
    if (target_path && strcmp(target_path, "-") == 0)
        pla_misuse("--target needs a file, since the rows go to standard output");
    if (blob_options.count)
        write_blobs();
    else
        write_shape();
    pla_exit(0);
}
