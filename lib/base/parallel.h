/* The one parallel loop. */
#ifndef PLA_PARALLEL_H
#define PLA_PARALLEL_H

#include <stddef.h>

enum { PLA_MOST_THREADS = 256 };

/* `worker` is below PLA_MOST_THREADS, and no two jobs hold the same one at once. */
typedef void pla_job(void *context, size_t job, size_t worker);

/* One for each core that the process may use, unless set. */
size_t pla_threads(void);
void pla_set_threads(size_t count);

/*
 * Calls `work` for jobs 0 to count - 1, several at a time. Each job's worker then calls `deliver`,
 * one at a time and in job order, so results never depend on the number of threads.
 */
void pla_parallel(size_t count, pla_job *work, pla_job *deliver, void *context);

#endif
