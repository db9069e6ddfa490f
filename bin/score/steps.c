#include <inttypes.h>

#include "score/score.h"

void pla_put_run_and_step(struct pla_text *text, struct pla_run_counter *counter,
                          struct pla_step step, const char *value)
{
    if (!counter->run)
        pla_put_format(text, "run\tstep\t%s\n", value);
    const bool begins_run = !step.epoch || !counter->run;
    counter->run += begins_run;
    counter->step = begins_run ? 0 : counter->step + 1;
    pla_put_format(text, "%" PRIu64 "\t%" PRIu64 "\t", counter->run, counter->step);
}
