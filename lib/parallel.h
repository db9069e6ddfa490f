/* Loops on several threads. */
#ifndef PLA_PARALLEL_H
#define PLA_PARALLEL_H

#include <pthread.h>

#include "macros.h"

enum { PLA_MOST_THREADS = 256 };

/* In cores, rounded up: the least quota of the cgroups listed in that file, and of those above. */
size_t pla_cpu_quota(const char *groups, const char *root);
/* One for each core that the process may use and has the CPU quota for, unless set. */
size_t pla_threads(void);
void pla_set_threads(size_t count);

/* Lets numbered jobs through one at a time and in order, so results never depend on timing. */
struct pla_turn {
    size_t job;
    pthread_mutex_t lock;
    pthread_cond_t changed;
};

#define PLA_FIRST_TURN ((struct pla_turn){0, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER})

void pla_await_turn(struct pla_turn *turn, size_t job);
void pla_pass_turn(struct pla_turn *turn);

/* `worker` is below PLA_MOST_THREADS, and no two jobs hold the same one at once. */
typedef void pla_job(void *context, size_t job, size_t worker);

/* Calls `work` for `count` jobs, several at a time, and any `deliver` for each in turn. */
void pla_parallel(size_t count, pla_job *work, pla_job *deliver, void *context);

#endif
