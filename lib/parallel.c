#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base.h"

enum { STACK_SIZE = 1 << 20 };

struct loop {
    size_t count, helpers;
    pla_job *work, *deliver;
    void *context;
    atomic_size_t workers, taken;
    struct pla_turn turn;
};

static size_t chosen_threads;
/* True while this thread is one of several in a loop. An inner loop then gets no more threads. */
static _Thread_local bool shares_a_loop;

size_t pla_threads(void)
{
    if (chosen_threads)
        return chosen_threads;
    long cores = 0;
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        cores = CPU_COUNT(&allowed);
#else
    cores = sysconf(_SC_NPROCESSORS_ONLN);
#endif
    return cores < 1 ? 1 : PLA_MIN((size_t)cores, PLA_MOST_THREADS);
}

void pla_set_threads(size_t count)
{
    chosen_threads = count;
}

void pla_await_turn(struct pla_turn *turn, size_t job)
{
    pthread_mutex_lock(&turn->lock);
    while (turn->job != job)
        pthread_cond_wait(&turn->changed, &turn->lock);
    pthread_mutex_unlock(&turn->lock);
}

void pla_pass_turn(struct pla_turn *turn)
{
    pthread_mutex_lock(&turn->lock);
    turn->job++;
    pthread_cond_broadcast(&turn->changed);
    pthread_mutex_unlock(&turn->lock);
}

static void *take_jobs(void *shared)
{
    struct loop *loop = shared;
    const size_t worker = loop->workers++;
    const bool shared_before = shares_a_loop;
    shares_a_loop |= loop->helpers > 0;
    for (size_t job = loop->taken++; job < loop->count; job = loop->taken++) {
        loop->work(loop->context, job, worker);
        if (loop->deliver) {
            pla_await_turn(&loop->turn, job);
            loop->deliver(loop->context, job, worker);
            pla_pass_turn(&loop->turn);
        }
    }
    shares_a_loop = shared_before;
    return NULL;
}

void pla_parallel(size_t count, pla_job *work, pla_job *deliver, void *context)
{
    struct loop loop = {.count = count,
                        .work = work,
                        .deliver = deliver,
                        .context = context,
                        .turn = PLA_FIRST_TURN};
    loop.helpers = count > 1 && !shares_a_loop ? PLA_MIN(count, pla_threads()) - 1 : 0;
    pthread_t helpers[PLA_MOST_THREADS];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    /* A thread that cannot be had only leaves more jobs for the others. */
    size_t started = 0;
    while (started < loop.helpers &&
           !pthread_create(&helpers[started], &attributes, take_jobs, &loop))
        started++;
    pthread_attr_destroy(&attributes);
    take_jobs(&loop);
    while (started)
        pthread_join(helpers[--started], NULL);
}
