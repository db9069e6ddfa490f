/* The few macros that every file uses, and the standard types. */
#ifndef PLA_MACROS_H
#define PLA_MACROS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define PLA_COUNT(array) (sizeof(array) / sizeof *(array))
#define PLA_MIN(a, b) ((a) < (b) ? (a) : (b))
#define PLA_MAX(a, b) ((a) > (b) ? (a) : (b))
#define PLA_PRINTF(string, first) __attribute__((format(printf, string, first)))

/* An index that refers to nothing. */
#define PLA_NONE SIZE_MAX

#endif
