#include "learn/mistakes.h"

#include "learn/vectors.h"

/* Given a row's reference scores, is it to be updated on? Finds its lead in any case. */
static bool is_mistake(const struct pla_run *run, const struct pla_matrix *rows, size_t i,
                       const double *scores, struct pla_lead *lead)
{
    const struct pla_rule *const rule = &run->rule;
    const struct pla_row row = pla_row_at(rows, i);
    const size_t truth = rows->classes[i];
    *lead = pla_lead_of(scores, run->classes, truth);
    if (rule->aggressive > 0)
        return lead->size < rule->margin && pla_greatest(row.values, row.size) > 0;
    /* A tie predicts the first of the tied classes, or the last. */
    for (size_t c = lead->rival + 1; rule->zero == PLA_ZERO_POSITIVE && c < run->bank.lines; c++)
        lead->rival = c != truth && scores[c] == scores[lead->rival] ? c : lead->rival;
    if (lead->size != rule->margin || rule->zero == PLA_ZERO_MISTAKE)
        return lead->size <= rule->margin;
    return rule->zero == PLA_ZERO_NEGATIVE ? lead->rival < truth : lead->rival > truth;
}

size_t pla_check_exactly(struct pla_run *run, const struct pla_matrix *rows, const uint32_t *list,
                         size_t from, size_t to, struct pla_lead *lead)
{
    const size_t stride = run->bank.stride;
    const size_t most = rows->sparse         ? 1
                        : stride > PLA_LANES ? PLA_ROWS_AT_ONCE / 2
                                             : PLA_ROWS_AT_ONCE;
    while (from < to) {
        const size_t count = to - from < most ? 1 : most;
        const bool finite =
            run->cpu->arithmetic->score(rows, list, from, from + count, &run->bank, run->scores);
        for (const double *scores = run->scores; scores < run->scores + count * stride;
             scores += stride, from++) {
            for (size_t line = 0; !finite && line < run->bank.lines; line++) {
                if (!isfinite(scores[line])) {
                    run->state = PLA_OVERFLOWED;
                    run->row = pla_listed(list, from);
                    return to;
                }
            }
            if (is_mistake(run, rows, pla_listed(list, from), scores, lead))
                return from;
        }
    }
    return to;
}

static size_t check_in_mirror(struct pla_run *run, const struct pla_matrix *rows,
                              const uint32_t *list, size_t from, size_t to, struct pla_lead *lead)
{
    for (; from < to && run->state != PLA_OVERFLOWED; from++) {
        const size_t i = pla_listed(list, from),
                     later = pla_listed(list, PLA_MIN(from + 2, to - 1));
        const enum pla_proof proof = pla_mirror_judge(
            &run->mirror, pla_row_at(rows, i).values, pla_row_at(rows, later).values,
            rows->classes[i], run->rule.margin, &lead->rival);
        if (proof == PLA_UNPROVED)
            pla_mirror_flush(&run->mirror);
        if (proof == PLA_UNPROVED ? pla_check_exactly(run, rows, list, from, from + 1, lead) == from
                                  : proof == PLA_PROVED_WRONG)
            return from;
    }
    return to;
}

/* As pla_check_exactly, but faster. Only rules that use the lead's size are sure to get it. */
static size_t find_mistake(struct pla_run *run, const struct pla_matrix *rows, const uint32_t *list,
                           size_t from, size_t to, struct pla_lead *lead)
{
    if (run->mirror.weights)
        return check_in_mirror(run, rows, list, from, to, lead);
    if (rows->sparse || run->classes > 2)
        return pla_check_exactly(run, rows, list, from, to, lead);
    const struct pla_scan scan = {rows, list, run->bank.weights, run->rule.margin};
    for (bool below; (from = run->cpu->scan->scan(&scan, from, to, &below)) < to; from++) {
        if (below && run->rule.aggressive == 0 && !run->rule.repeat)
            return from;
        if (pla_check_exactly(run, rows, list, from, from + 1, lead) == from)
            return from;
        if (run->state == PLA_OVERFLOWED)
            break;
    }
    return to;
}

size_t pla_next_mistake(struct pla_run *run, const struct pla_matrix *rows, size_t from, size_t to,
                        struct pla_lead *lead)
{
    struct pla_sieve *const sieve = &run->sieve;
    if (!sieve->on) {
        const size_t found = find_mistake(run, rows, run->order, from, to, lead);
        sieve->work += found - from;
        return found;
    }
    const size_t first = pla_sieve_place(sieve, from), end = pla_sieve_place(sieve, to);
    const size_t found = find_mistake(run, rows, sieve->rows, first, end, lead);
    sieve->work += found - first;
    sieve->hint = found + 1;
    return found < end ? sieve->places[found] : to;
}

bool pla_run_has_mistake(struct pla_run *run, const struct pla_matrix *rows)
{
    struct pla_lead lead;
    return find_mistake(run, rows, NULL, 0, rows->count, &lead) < rows->count ||
           run->state == PLA_OVERFLOWED;
}
