#include "data/unpack.h"

/* Returns false if a value would not come back. */
INLINE bool pack(doubles some, float *out, double scale, doubles *squares)
{
    const few_floats rounded = __builtin_convertvector(some, few_floats);
    memcpy(out, &rounded, sizeof rounded);
    *squares += some * some;
    return !lane_bits((words)(unpack(out, scale) != some));
}

bool NAMED(pla_pack)(struct pla_packing *packing, size_t from, const struct pla_matrix *rows)
{
    const size_t width = rows->width, whole = width / LANES * LANES;
    const double scale = packing->scale, *x = rows->values;
    float *out = packing->floats + from;
    double greatest = packing->greatest_square;
    for (size_t i = 0; i < rows->count; i++, x += width, out += width) {
        doubles squares = {};
        for (size_t j = 0; j < whole; j += LANES)
            if (!pack(load(x + j), out + j, scale, &squares))
                return false;
        if (!pack(load_first(x + whole, width - whole), out + whole, scale, &squares))
            return false;
        greatest = PLA_MAX(greatest, sum_all(squares)[0]);
    }
    memset(out, 0, PLA_SPARE_FLOATS * sizeof *out);
    packing->greatest_square = greatest;
    return true;
}

void NAMED(pla_unpack)(const struct pla_packing *packing, size_t from, double *values, size_t size)
{
    const float *const packed = packing->floats + from;
    const double scale = packing->scale;
    size_t k = 0;
    for (; k + LANES <= size; k += LANES)
        store(values + k, unpack(packed + k, scale));
    const doubles rest = unpack(packed + k, scale);
    memcpy(values + k, &rest, (size - k) * sizeof *values);
}
