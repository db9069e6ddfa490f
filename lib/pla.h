/* The perceptron for C programs: see pla(3). These calls never print or exit. */
#ifndef PLA_H
#define PLA_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PLA_VERSION "0.1.0"

enum pla_result {
    PLA_OK,
    PLA_NOT_CONVERGED, /* the epochs ran out; the weights are the last ones, and can be used */
    PLA_BAD_ARGUMENT,
    PLA_OVERFLOW,
    PLA_NO_MEMORY
};

/* `rows` rows of `width` numbers, one after another. For a bias, begin each row with 1. */
struct pla_data {
    const double *x;
    size_t rows, width;
    int classes; /* from 2 to 4096; of two, class 1 is the positive one */
};

/* A field left zero takes its default. */
struct pla_settings {
    unsigned long epochs;   /* 1000 */
    double rate;            /* 1 */
    int average;            /* non-zero for the mean of the weights after each row */
    unsigned long seed;     /* non-zero to shuffle the rows anew for each epoch */
    unsigned long *updates; /* if not NULL, this gets the number of updates */
};

/*
 * Trains on rows whose classes are y, going on from the weights given: `width` of them for two
 * classes, and otherwise `width` for each class in turn. The settings may be NULL.
 */
enum pla_result pla_train(const struct pla_data *data, const int *y,
                          const struct pla_settings *settings, double *weights);

/* Writes each row's class to y. */
enum pla_result pla_predict(const struct pla_data *data, const double *weights, int *y);

const char *pla_describe(enum pla_result result);

#ifdef __cplusplus
}
#endif

#endif
