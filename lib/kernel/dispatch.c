#include <pthread.h>

#include "kernel/kernel.h"

#define KERNELS(set)                                                                               \
    &pla_text_##set, pla_skim_##set, &pla_scan_##set, &pla_arithmetic_##set, &pla_rough_##set

/* Each path needs all that the one before it does. */
static const struct pla_cpu paths[] = {
    {"portable", KERNELS(portable)},
#ifdef __x86_64__
    {"avx2", KERNELS(avx2)},
    {"avx512", KERNELS(avx512)},
#endif
};

static const struct pla_cpu *best = paths, *chosen;

/* These are the features that the Makefile turns on for each set. */
static void probe(void)
{
#ifdef __x86_64__
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi") ||
        !__builtin_cpu_supports("bmi2") || !__builtin_cpu_supports("popcnt"))
        return;
    best++;
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vbmi") &&
        __builtin_cpu_supports("avx512vbmi2"))
        best++;
#endif
}

const struct pla_cpu *pla_cpu(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, probe);
    return chosen ? chosen : best;
}

bool pla_choose_cpu(const char *name)
{
    (void)pla_cpu();
    for (const struct pla_cpu *path = paths; path <= best; path++) {
        if (strcmp(path->name, name) == 0) {
            chosen = path;
            return true;
        }
    }
    return false;
}
