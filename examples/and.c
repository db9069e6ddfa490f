/* Learns AND, and predicts it back. Build with: cc and.c -lpla -lm -pthread */
#include <pla.h>
#include <stdio.h>

int main(void)
{
    /* Each row begins with a bias of 1. */
    static const double x[] = {1, 0, 0, 1, 0, 1, 1, 1, 0, 1, 1, 1};
    static const int y[] = {0, 0, 0, 1};
    const struct pla_data data = {.x = x, .rows = 4, .width = 3, .classes = 2};
    double weights[3] = {0};
    int predicted[4];

    enum pla_result result = pla_train(&data, y, NULL, weights);
    if (result == PLA_OK)
        result = pla_predict(&data, weights, predicted);
    if (result != PLA_OK) {
        fprintf(stderr, "and: %s\n", pla_describe(result));
        return 1;
    }
    printf("weights %g %g %g\n", weights[0], weights[1], weights[2]);
    printf("classes %d %d %d %d\n", predicted[0], predicted[1], predicted[2], predicted[3]);
    return 0;
}
