/* The calls of pla.h. Prints the weights of two runs for the tests to compare, and any failure. */
#include <math.h>
#include <pla.h>
#include <stdio.h>

static int failures;
#define EXPECT(condition) (void)((condition) || (failures++, printf("failed: %s\n", #condition)))

static const double corners[] = {1, 0, 0, 1, 0, 1, 1, 1, 0, 1, 1, 1};
static const struct pla_data square = {corners, 4, 3, 2};
static const int xor_classes[] = {0, 1, 1, 0};

static void check_refusals(void)
{
    double weights[3] = {1, 2, 3};
    int y[4];
    EXPECT(pla_train(NULL, xor_classes, NULL, weights) == PLA_BAD_ARGUMENT);
    EXPECT(pla_train(&square, NULL, NULL, weights) == PLA_BAD_ARGUMENT);
    EXPECT(pla_train(&square, (int[]){0, 1, 2, 0}, NULL, weights) == PLA_BAD_ARGUMENT);
    EXPECT(pla_train(&square, (int[]){-1, 1, 1, -1}, NULL, weights) == PLA_BAD_ARGUMENT);
    EXPECT(pla_train(&square, xor_classes, &(struct pla_settings){.rate = -1}, weights) ==
           PLA_BAD_ARGUMENT);
    EXPECT(pla_predict(&(struct pla_data){corners, 4, 3, 1}, weights, y) == PLA_BAD_ARGUMENT);
    EXPECT(pla_predict(&(struct pla_data){(double[]){NAN}, 1, 1, 2}, weights, y) ==
           PLA_BAD_ARGUMENT);

    const struct pla_data huge = {(double[]){1e308, 1e308, 1e308}, 1, 3, 2};
    EXPECT(pla_train(&huge, (int[]){0}, NULL, weights) == PLA_OVERFLOW);
    EXPECT(pla_predict(&huge, weights, y) == PLA_OVERFLOW);
    EXPECT(weights[0] == 1 && weights[1] == 2 && weights[2] == 3);
}

static void print_weights(const double *weights, int count)
{
    for (int k = 0; k < count; k++)
        printf("%.17g%c", weights[k], k % 3 == 2 ? '\n' : ' ');
}

int main(void)
{
    check_refusals();

    double line[3] = {0};
    const struct pla_settings settings = {.epochs = 7, .rate = 0.1, .average = 1, .seed = 5};
    EXPECT(pla_train(&square, xor_classes, &settings, line) == PLA_NOT_CONVERGED);
    print_weights(line, 3);

    const struct pla_data three = {corners, 4, 3, 3};
    double lines[9] = {0};
    int y[4] = {0};
    EXPECT(pla_train(&three, (int[]){0, 1, 2, 2}, NULL, lines) == PLA_OK);
    EXPECT(pla_predict(&three, lines, y) == PLA_OK);
    EXPECT(y[0] == 0 && y[1] == 1 && y[2] == 2 && y[3] == 2);
    print_weights(lines, 9);
    return failures != 0;
}
