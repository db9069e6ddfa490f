#include "margin/basis.h"

#include <math.h>
#include <stdlib.h>

#include "allocate.h"
#include "data/vectors.h"

enum { MOST_PASSES = 8 };

static double coordinate(const double *q, struct pla_row support, const double *vector)
{
    if (!support.columns)
        return pla_dot(q, vector, support.size);
    double sum = 0;
    for (size_t k = 0; k < support.size; k++)
        sum += q[support.columns[k]] * vector[support.columns[k]];
    return sum;
}

/* Gram-Schmidt, repeated while it cancels: that keeps small columns accurate beside large ones. */
double pla_basis_split(struct pla_basis *basis, struct pla_row support, double *vector,
                       double *along)
{
    const size_t width = basis->width, count = basis->count;
    double *const part = pla_allocate(count, sizeof *part);
    double square = pla_dot(vector, vector, width), before = INFINITY;
    memset(along, 0, count * sizeof *along);
    for (int pass = 0; pass < MOST_PASSES && square < before / 4; pass++) {
        for (size_t k = 0; k < count; k++)
            part[k] = coordinate(basis->q[k], support, vector);
        for (size_t k = 0; k < count; k++) {
            along[k] += part[k];
            if (part[k] != 0)
                pla_add_scaled(vector, -part[k], basis->q[k], width);
        }
        basis->work += (double)((count + 4) * (width + support.size)) / 2;
        support = (struct pla_row){nullptr, nullptr, width};
        before = square;
        square = pla_dot(vector, vector, width);
    }
    free(part);
    return square;
}

void pla_basis_add(struct pla_basis *basis, const double *rest, const double *along)
{
    const size_t k = basis->count++;
    const double length = sqrt(pla_dot(rest, rest, basis->width));
    PLA_RESERVE(basis->q, basis->q_room, basis->count);
    PLA_RESERVE(basis->r, basis->r_room, basis->count);
    basis->q[k] = pla_allocate(pla_padded(basis->width), sizeof(double));
    pla_add_scaled(basis->q[k], 1 / length, rest, basis->width);
    basis->r[k] = pla_allocate(k + 1, sizeof(double));
    memcpy(basis->r[k], along, k * sizeof *along);
    basis->r[k][k] = length;
}

static void rotate(double *a, double *b, double cosine, double sine)
{
    const double first = *a;
    *a = cosine * first + sine * *b;
    *b = cosine * *b - sine * first;
}

/* The columns after k each stick out by one entry, which a Givens rotation removes. */
void pla_basis_drop(struct pla_basis *basis, size_t k)
{
    free(basis->r[k]);
    basis->count--;
    memmove(basis->r + k, basis->r + k + 1, (basis->count - k) * sizeof *basis->r);
    for (; k < basis->count; k++) {
        const double a = basis->r[k][k], b = basis->r[k][k + 1], length = sqrt(a * a + b * b);
        const double cosine = a / length, sine = b / length;
        for (size_t later = k; later < basis->count; later++)
            rotate(&basis->r[later][k], &basis->r[later][k + 1], cosine, sine);
        for (size_t j = 0; j < basis->width; j++)
            rotate(&basis->q[k][j], &basis->q[k + 1][j], cosine, sine);
        basis->work += 2 * (double)(basis->width + basis->count - k);
    }
    free(basis->q[basis->count]);
}

void pla_basis_solve(struct pla_basis *basis, double *along)
{
    for (size_t k = basis->count; k-- > 0;) {
        along[k] /= basis->r[k][k];
        for (size_t above = 0; above < k; above++)
            along[above] -= along[k] * basis->r[k][above];
    }
    basis->work += (double)(basis->count * basis->count) / 2;
}

void pla_basis_reach(struct pla_basis *basis, double *wanted, double *w)
{
    for (size_t k = 0; k < basis->count; k++) {
        wanted[k] = (wanted[k] - pla_dot(basis->r[k], wanted, k)) / basis->r[k][k];
        pla_add_scaled(w, wanted[k], basis->q[k], basis->width);
    }
    basis->work += (double)(basis->count * (basis->count + basis->width)) / 2;
}

void pla_basis_free(struct pla_basis *basis)
{
    for (size_t k = 0; k < basis->count; k++) {
        free(basis->q[k]);
        free(basis->r[k]);
    }
    free(basis->q);
    free(basis->r);
}
