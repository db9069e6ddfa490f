/*
 * The Perceptron Learning Algorithm, with no library but C's own. It reads rows of WIDTH features
 * and a label of -1 or 1, and gives the weights of "plaaug | platrain".
 *
 *     cc -ffp-contract=off textbook.c && plagen --margin 0.1 | ./a.out 2
 */
#include <stdio.h>
#include <stdlib.h>

enum { MOST_ROWS = 10000, MOST_WIDTH = 100, MOST_EPOCHS = 100000 };

static double x[MOST_ROWS + 1][MOST_WIDTH + 1], y[MOST_ROWS + 1], w[MOST_WIDTH + 1];

static int read_number(double *number)
{
    /* NOLINTNEXTLINE(cert-err34-c,bugprone-unchecked-*): good enough for a lesson. */
    return scanf("%lf", number) == 1;
}

int main(int argc, char **argv)
{
    const long width = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
    long rows = 0, mistakes = 1;
    for (; width > 0 && width <= MOST_WIDTH && rows <= MOST_ROWS; rows++) {
        x[rows][0] = 1; /* the bias */
        for (long j = 1; j <= width; j++)
            read_number(&x[rows][j]);
        if (!read_number(&y[rows]))
            break;
    }
    if (!rows || rows > MOST_ROWS || !feof(stdin))
        return fputs("usage: textbook WIDTH <rows, with up to 10000 rows of numbers\n", stderr), 2;

    for (long epoch = 0; mistakes && epoch < MOST_EPOCHS; epoch++) {
        mistakes = 0;
        for (long i = 0; i < rows; i++) {
            double score = 0;
            for (long j = 0; j <= width; j++)
                score += w[j] * x[i][j];
            if (y[i] * score <= 0) {
                for (long j = 0; j <= width; j++)
                    w[j] += y[i] * x[i][j];
                mistakes++;
            }
        }
    }
    for (long j = 0; j <= width; j++)
        printf("%.17g%c", w[j], j < width ? ' ' : '\n');
    return mistakes ? 3 : 0;
}
