#include "cpu.h"

enum pla_cpu pla_cpu;

#ifdef __x86_64__
/* These are the features that the Makefile turns on for each set. */
[[gnu::constructor]] static void find_best_set(void)
{
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi") ||
        !__builtin_cpu_supports("bmi2") || !__builtin_cpu_supports("popcnt"))
        return;
    pla_cpu = PLA_AVX2;
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vbmi") &&
        __builtin_cpu_supports("avx512vbmi2"))
        pla_cpu = PLA_AVX512;
}
#endif
