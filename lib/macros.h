/* The few macros and constants that every file uses, and the standard types. */
#ifndef PLA_MACROS_H
#define PLA_MACROS_H

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#if !defined __clang__ && __GNUC__ < 16
#error "pla needs GCC 16, or a Clang that knows C23"
#endif

#define PLA_COUNT(array) (sizeof(array) / sizeof *(array))
#define PLA_MIN(a, b) ((a) < (b) ? (a) : (b))
#define PLA_MAX(a, b) ((a) > (b) ? (a) : (b))
#define PLA_PRINTF(string, first) __attribute__((format(printf, string, first)))

/* An index that refers to nothing. */
constexpr size_t PLA_NONE = SIZE_MAX;

#endif
