/* Each file named *_simd.c is compiled once for each of these instruction sets. */
#ifndef PLA_CPU_H
#define PLA_CPU_H

#include "macros.h"

enum pla_cpu { PLA_PORTABLE, PLA_AVX2, PLA_AVX512 };
#define PLA_CPU_NAMES "portable|avx2|avx512"

/* The set in use. It starts as the best that the machine has, and may be lowered. */
extern enum pla_cpu pla_cpu;

/* Declares a kernel, and picks its version for the set in use. All versions give one result. */
#define PLA_DECLARE_KERNEL(type, name) type name##_portable, name##_avx2, name##_avx512
#ifdef __x86_64__
#define PLA_KERNEL(name)                                                                           \
    (pla_cpu == PLA_AVX512 ? name##_avx512 : pla_cpu == PLA_AVX2 ? name##_avx2 : name##_portable)
#else
#define PLA_KERNEL(name) name##_portable
#endif

#endif
