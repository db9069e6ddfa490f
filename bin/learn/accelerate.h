/*
 * Quicker ways to find the next mistake. Each skips only rows that it proves right, by the bound in
 * data/rounding.h, and leaves any close call to pla_is_mistake. So none changes an answer, and each
 * simply stays off where it would not pay.
 */
#ifndef PLA_ACCELERATE_H
#define PLA_ACCELERATE_H

#include "data/dataset.h"
#include "perceptron.h"

/* scan_simd.c: dense rows of two classes, a vector of rows at a time. */

enum { PLA_DOUBLES_AHEAD = 1024 }; /* how far ahead it fetches rows from memory */

/*
 * Returns the first place in [from, to) of a listed row whose y * score is not proved to exceed the
 * trainer's margin, or `to`. Sets *below if it is proved to fall short; but while the accelerator
 * has updates left, the scan updates on such a row and goes on.
 */
typedef size_t pla_scan_kernel(struct pla_trainer *trainer, const uint32_t *list, size_t from,
                               size_t to, bool *below);
PLA_DECLARE_KERNEL(pla_scan_kernel, pla_scan);
/* scan_packed_simd.c: the same for packed rows, which must be in file order. */
PLA_DECLARE_KERNEL(pla_scan_kernel, pla_scan_packed);

/* As pla_greatest, but quicker on long arrays. */
typedef double pla_greatest_kernel(const double *values, size_t size);
PLA_DECLARE_KERNEL(pla_greatest_kernel, pla_greatest_of);

/* The squared distance between padded vectors, summed in any order. */
typedef double pla_distance_kernel(const double *a, const double *b, size_t size);
PLA_DECLARE_KERNEL(pla_distance_kernel, pla_distance);

/*
 * Returns the first place in [from, to) whose value is not above the limit, or `to`. It may read 32
 * values past `to`.
 */
typedef size_t pla_search_kernel(const double *values, size_t from, size_t to, double limit);
PLA_DECLARE_KERNEL(pla_search_kernel, pla_first_at_most);

/* With fewer rows the Gram matrix may be used, and with so many or more, screening. */
enum { PLA_MANY_ROWS = 1024 };

/*
 * gram.c. An update on one row changes every row's margin by the step times an entry of the Gram
 * matrix. So in a long run on few rows, the margins are kept up to date instead of being worked
 * out.
 */
struct pla_gram {
    double *margins;  /* by place in the order; null while this is off */
    double *products; /* y * x . y' * x' for each two places */
};

/* Turns it on, if that will pay. */
void pla_gram_epoch(struct pla_gram *gram, const struct pla_trainer *trainer);
/* Works the margins out from the weights. */
void pla_gram_refresh(struct pla_gram *gram, const struct pla_trainer *trainer);

/*
 * screening.c. Late in a long run the weights barely move, and most rows are far from the plane.
 * Against anchor weights a, a row has the slack (y * a.x - margin) / |x|, and by Cauchy-Schwarz it
 * cannot be a mistake while |w - a| is less than that. Safe screening lists the other rows.
 */
struct pla_screening {
    bool on;
    uint32_t *places, *rows; /* where in the order each listed row is, and which row that is */
    size_t count, hint;
    uint64_t work, work_at_anchor; /* in rows looked at */
    double *anchor, anchor_length;
    float *slack;
    double reach; /* rows with more slack than this are not listed */
};

void pla_screen_epoch(struct pla_screening *screening, const struct pla_trainer *trainer);
/* Call after each update while it is on. */
void pla_screen_update(struct pla_screening *screening, const struct pla_trainer *trainer);
/* How many listed rows come before this place in the order. */
size_t pla_screened_place(const struct pla_screening *screening, size_t place);

/* float32_simd.c: a copy of several classes' weights in single precision is half as large. */

static inline size_t pla_float_stride(size_t width)
{
    return 2 * pla_padded((width + 1) / 2);
}

/* Rounds values to floats, padded with zeros. Returns their squared length, summed in any order. */
typedef double pla_narrow_kernel(const double *values, size_t size, float *out);
PLA_DECLARE_KERNEL(pla_narrow_kernel, pla_narrow);

/*
 * Scores a row under vectors that lie a float stride apart, and meanwhile fetches a later row.
 * Returns how many additions a term goes through.
 */
typedef size_t pla_float_score_kernel(const float *row, const float *weights, size_t vectors,
                                      size_t width, struct pla_span later, double *scores);
PLA_DECLARE_KERNEL(pla_float_score_kernel, pla_float_score);

/* accelerate.c */

struct pla_accelerator {
    uint64_t epoch, updates; /* the trainer's, when it last asked */
    uint64_t exact;          /* rows that were left to the reference sum */
    double radius, length;   /* the most that |x| and |w| can be */
    size_t age;              /* the updates since |w| was measured */
    double error;            /* the most that a quick score can differ from the reference */
    double error_per_length;
    size_t ahead;        /* how many places ahead to fetch rows; 0 if they stay in the cache */
    size_t updates_left; /* that the scan may make itself, on rows that it proves wrong */
    struct pla_dataset *packed_data; /* null unless the rows are packed */
    double *unpacked;                /* room for one such row */
    float *steps; /* for the packed scan: each class's step, padded as the weights are */
    struct pla_screening screening;
    struct pla_gram gram;
    size_t place, truth; /* of the latest mistake; or where a scan that updates began */
    float *floats;       /* the weights, and then a row */
    double *squares;     /* the squared length of each weight vector */
};

/*
 * Gives the trainer the search that suits its rows. Call it once the starting weights are set. The
 * data matters only if its rows are packed.
 */
void pla_accelerate(struct pla_accelerator *accelerator, struct pla_trainer *trainer,
                    struct pla_dataset *data);
/* Unpacks the rows, if they are packed, for code that reads them. Training can go on. */
void pla_stop_packing(struct pla_trainer *trainer);
/* True if these parameters neither vary the single updates, nor can end the epoch at one. */
bool pla_are_parameters_plain(const struct pla_parameters *parameters);
/* Call when a stream gives the trainer other rows. */
void pla_measure_rows(struct pla_accelerator *accelerator, const struct pla_trainer *trainer);
void pla_accelerator_close(struct pla_accelerator *accelerator);

#endif
