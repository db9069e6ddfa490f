/*
 * The inner loops. The files here are written once over the primitives of vector.h, and
 * compiled for each instruction set. Every set leads to the same results.
 */
#ifndef PLA_KERNEL_H
#define PLA_KERNEL_H

#include "base/matrix.h"
#include "base/text.h"

enum {
    PLA_MARGIN_BYTES = 128, /* that text kernels may read before and after their text */
    PLA_SPARE_CELLS = 80,   /* that they may use past the end of each array */
    PLA_CELLS_AT_ONCE = 32, /* the most that `convert` reads together */
    PLA_TRIAGE_LINES = 32,  /* that `triage` takes side by side */
    PLA_TRIAGE_ROWS = 4,    /* and it takes a multiple of this many rows */
    PLA_LANES = 8,          /* weights are padded with zeros to a multiple of this */
};

static inline size_t pla_padded(size_t count)
{
    return (count + PLA_LANES - 1) / PLA_LANES * PLA_LANES;
}

static inline size_t pla_float_stride(size_t count)
{
    return 2 * pla_padded((count + 1) / 2);
}

/* Where a line's newline is, and how many cells the text has up to there. */
struct pla_line_end {
    uint32_t offset, cells;
};

/* `convert` reads past the last cell, and needs offsets that still rise: empty cells at the end. */
static inline void pla_pad_cells(uint32_t *starts, uint32_t *ends, size_t count, uint32_t end)
{
    for (size_t k = count; k < count + PLA_CELLS_AT_ONCE; k++)
        starts[k] = ends[k] = end;
}

/* What ends a cell, besides a newline. */
struct pla_gaps {
    char separator; /* each one does, even an empty cell; or '\0' */
    bool blanks;    /* a run of them does */
    bool quoting;   /* but not after an odd number of double quotes on the line */
};

struct pla_text_kernels {
    /* Cuts whole lines into cells, blind to comments. Returns the number of lines. */
    size_t (*cut)(struct pla_span text, struct pla_gaps by, uint32_t *starts, uint32_t *ends,
                  struct pla_line_end *lines);
    /*
     * Converts the cells that are plainly spelled numbers, with `mark` before any fraction, or
     * with no `values` only checks them. Lists the other cells, and returns how many they are.
     */
    size_t (*convert)(const char *text, const uint32_t *starts, const uint32_t *ends, size_t count,
                      char mark, double *values, uint32_t *misses);
    /*
     * Copies text, turning each `separator` into a space and each comma left into a point.
     * Returns false if there may be two blanks together.
     */
    bool (*respell)(char *out, struct pla_span text, char separator);
};

struct pla_skimmed {
    size_t numbers, last; /* how many come before the last cell, and where that starts */
    bool last_is_number;
};

/*
 * Checks, without cutting it, that a line is plainly spelled numbers and one more cell, a single
 * `separator` apart. If it may not be, finds no numbers.
 */
typedef struct pla_skimmed pla_skim_kernel(struct pla_span line, char separator, bool fractions);

/* Lines of weights side by side: line l's weight for column j is weights[j * stride + l]. */
struct pla_bank {
    double *weights;
    size_t lines, stride;
};

static inline size_t pla_stride_for(size_t lines)
{
    return lines == 1 ? 1 : pla_padded(lines);
}

struct pla_scan {
    const struct pla_matrix *rows; /* dense, of two classes */
    const uint32_t *list;
    const double *weights; /* padded */
    double margin;
};

struct pla_chase {
    double *weights;  /* the scan's own */
    double steps[2];  /* a mistake on a row of each class adds this times the row */
    uint32_t *places; /* of the mistakes */
    size_t count;
};

struct pla_scan_kernels {
    /*
     * Returns the first place in [from, to) of a row whose y * score is not proved to exceed the
     * margin, or `to`. Sets *below if it is proved to fall short.
     */
    size_t (*scan)(const struct pla_scan *scan, size_t from, size_t to, bool *below);
    /*
     * Where mistakes are frequent it is quicker to take rows one by one, and to update at once on
     * each that is proved to fall short. Returns the first place where nothing is proved, or `to`.
     * A list must have a place for every row.
     */
    size_t (*chase)(const struct pla_scan *scan, size_t from, size_t to, struct pla_chase *chase);
    /* padded += step * values */
    void (*add)(double *padded, double step, const double *values, size_t size);
    /* The squared distance between padded vectors, summed in any order. */
    double (*distance)(const double *a, const double *b, size_t size);
};

struct pla_arithmetic_kernels {
    /*
     * Writes the reference scores of the listed rows [from, to) under each line, a stride to
     * a row. Returns false if one overflowed.
     */
    bool (*score)(const struct pla_matrix *rows, const uint32_t *list, size_t from, size_t to,
                  const struct pla_bank *bank, double *scores);
    /* Adds costs[class] to the total of each two-class line whose score gets a row wrong. */
    void (*tally)(const double *scores, const struct pla_bank *bank, const uint16_t *classes,
                  size_t count, const double costs[2], double *totals);
};

struct pla_rough_kernels {
    /* For each line of weights, counts the rows whose score in single precision is below a limit.
     */
    void (*triage)(const float *rows, size_t count, size_t width, const float *weights, float limit,
                   uint32_t *totals);
    /* Rounds values to floats, padded with zeros. Returns their squared length, summed in any
     * order. */
    double (*narrow)(const double *values, size_t size, float *out);
    /*
     * Scores a row under lines that lie a float stride apart, and meanwhile fetches a later row.
     * Returns the greatest error, as a share of |line| * |row|.
     */
    double (*score)(const float *row, const float *weights, size_t lines, size_t width,
                    const double *later, double *scores);
};

struct pla_cpu {
    const char *name;
    const struct pla_text_kernels *text;
    pla_skim_kernel *skim;
    const struct pla_scan_kernels *scan;
    const struct pla_arithmetic_kernels *arithmetic;
    const struct pla_rough_kernels *rough;
};

/* The chosen path, or else the best that this machine has. */
const struct pla_cpu *pla_cpu(void);
/* Returns false if this machine has no such path. Call it before starting threads. */
bool pla_choose_cpu(const char *name);

#define PLA_DECLARE_KERNELS(set)                                                                   \
    extern const struct pla_text_kernels pla_text_##set;                                           \
    pla_skim_kernel pla_skim_##set;                                                                \
    extern const struct pla_scan_kernels pla_scan_##set;                                           \
    extern const struct pla_rough_kernels pla_rough_##set;                                         \
    extern const struct pla_arithmetic_kernels pla_arithmetic_##set

PLA_DECLARE_KERNELS(portable);
PLA_DECLARE_KERNELS(avx2);
PLA_DECLARE_KERNELS(avx512);

#endif
