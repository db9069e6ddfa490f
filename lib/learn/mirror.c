#include "learn/mirror.h"

#include <math.h>
#include <stdlib.h>

enum { NARROWEST = 80, FEWEST_ROWS = 32 };

static void refresh(struct pla_mirror *mirror, size_t line)
{
    const size_t at = line * mirror->stride;
    mirror->squares[line] =
        mirror->cpu->rough->narrow(mirror->weights + at, mirror->width, mirror->rough + at);
}

void pla_mirror_open(struct pla_mirror *mirror, const struct pla_bank *bank,
                     const struct pla_matrix *rows)
{
    const size_t lines = bank->lines, stride = pla_float_stride(rows->width);
    *mirror =
        (struct pla_mirror){.bank = bank, .cpu = pla_cpu(), .width = rows->width, .stride = stride};
    if (rows->sparse || lines == 1 || rows->width < NARROWEST || rows->count < FEWEST_ROWS * lines)
        return;
    const size_t doubles = lines * stride + 2 * pla_padded(lines);
    const size_t bytes = doubles * sizeof(double) + (lines + 1) * stride * sizeof(float);
    mirror->weights = aligned_alloc(PLA_ALIGNMENT, bytes);
    if (!mirror->weights)
        return;
    memset(mirror->weights, 0, bytes);
    mirror->squares = mirror->weights + lines * stride;
    mirror->scores = mirror->squares + lines;
    mirror->rough = (void *)(mirror->weights + doubles);
    for (size_t line = 0; line < lines; line++) {
        for (size_t j = 0; j < rows->width; j++)
            mirror->weights[line * stride + j] = bank->weights[j * bank->stride + line];
        refresh(mirror, line);
    }
}

void pla_mirror_flush(struct pla_mirror *mirror)
{
    const struct pla_bank *const bank = mirror->bank;
    for (size_t j = 0; mirror->ahead && j < mirror->width; j++)
        for (size_t line = 0; line < bank->lines; line++)
            bank->weights[j * bank->stride + line] = mirror->weights[line * mirror->stride + j];
    mirror->ahead = false;
}

void pla_mirror_close(struct pla_mirror *mirror)
{
    pla_mirror_flush(mirror);
    free(mirror->weights);
    *mirror = (struct pla_mirror){0};
}

void pla_mirror_add(struct pla_mirror *mirror, size_t line, double step, const double *row)
{
    mirror->cpu->scan->add(mirror->weights + line * mirror->stride, step, row, mirror->width);
    refresh(mirror, line);
    mirror->ahead = true;
}

/* Between such lengths, floats neither overflow nor lose more than rounding does. */
static bool suits_floats(double square)
{
    return square > 1e-24 && square < 1e36;
}

/*
 * A rough score is within error * |w| * |x| of the true one, and the reference sum far closer. The
 * doubt is twice what two scores can be out together.
 */
enum pla_proof pla_mirror_judge(struct pla_mirror *mirror, const double *row, const double *later,
                                size_t truth, double margin, size_t *rival)
{
    const size_t lines = mirror->bank->lines;
    double *const scores = mirror->scores, longest = 0, all = 0;
    float *const x = mirror->rough + lines * mirror->stride;
    for (size_t line = 0; line < lines; line++) {
        longest = PLA_MAX(longest, mirror->squares[line]);
        all += mirror->squares[line];
    }
    const double square = mirror->cpu->rough->narrow(row, mirror->width, x);
    if (!suits_floats(square) || !suits_floats(all))
        return PLA_UNPROVED;
    const double error =
        mirror->cpu->rough->score(x, mirror->rough, lines, mirror->width, later, scores);
    const double doubt = 4 * error * sqrt(square * longest);
    const struct pla_lead lead = pla_lead_of(scores, lines, truth);
    if (lead.size - doubt > margin)
        return PLA_PROVED_RIGHT;
    bool clear = lead.size + doubt < margin;
    for (size_t line = 0; line < lines; line++)
        clear &= line == truth || line == lead.rival || scores[line] + doubt < scores[lead.rival];
    *rival = lead.rival;
    return clear ? PLA_PROVED_WRONG : PLA_UNPROVED;
}
