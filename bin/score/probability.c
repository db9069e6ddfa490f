/* The probabilities of a model whose scores are log-odds. */
#include "score/score.h"

double pla_softmax(const double *scores, size_t count, double factor, double *chances)
{
    double greatest = scores[0], sum = 0;
    for (size_t c = 1; c < count; c++)
        greatest = PLA_MAX(greatest, scores[c]);
    for (size_t c = 0; c < count; c++)
        sum += chances[c] = scores[c] == greatest ? 1 : exp(factor * (scores[c] - greatest));
    for (size_t c = 0; c < count; c++)
        chances[c] /= sum;
    return factor * greatest + log(sum);
}

/* Of two classes, the first has the score 0. */
static double find_chances(const double *scores, size_t classes, double *chances)
{
    return pla_softmax(classes == 2 ? (double[]){0, scores[0]} : scores, classes, 1, chances);
}

void pla_put_probabilities(struct pla_text *text, const double *scores, size_t classes)
{
    double chances[PLA_MOST_CLASSES];
    (void)find_chances(scores, classes, chances);
    for (size_t c = classes == 2; c < classes; c++) {
        pla_put_char(text, '\t');
        pla_put_number(text, chances[c]);
    }
}

double pla_log_loss(const double *scores, size_t classes, size_t truth)
{
    double chances[PLA_MOST_CLASSES];
    return find_chances(scores, classes, chances) - (classes > 2 ? scores[truth]
                                                     : truth     ? scores[0]
                                                                 : 0);
}
