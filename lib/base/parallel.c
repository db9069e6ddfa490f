#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <unistd.h>

#include "base/memory.h"

/* A turn usually comes sooner than a sleeping thread could be woken. */
enum { YIELDS_BEFORE_SLEEP = 200, STACK_SIZE = 1 << 20 };

struct loop {
    size_t count, helpers;
    pla_job *work, *deliver;
    void *context;
    atomic_size_t workers, taken, delivered;
    pthread_mutex_t lock;
    pthread_cond_t turn;
};

static size_t chosen_threads;
/* Is this thread one of several in a loop? Then the cores are taken, and inner loops get none. */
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

static void deliver_in_turn(struct loop *loop, size_t job, size_t worker)
{
    for (int i = 0; i < YIELDS_BEFORE_SLEEP && loop->delivered != job; i++)
        sched_yield();
    pthread_mutex_lock(&loop->lock);
    while (loop->delivered != job)
        pthread_cond_wait(&loop->turn, &loop->lock);
    pthread_mutex_unlock(&loop->lock);

    loop->deliver(loop->context, job, worker);

    pthread_mutex_lock(&loop->lock);
    loop->delivered++;
    pthread_cond_broadcast(&loop->turn);
    pthread_mutex_unlock(&loop->lock);
}

static void *take_jobs(void *shared)
{
    struct loop *loop = shared;
    const size_t worker = loop->workers++;
    const bool shared_before = shares_a_loop;
    shares_a_loop |= loop->helpers > 0;
    for (size_t job = loop->taken++; job < loop->count; job = loop->taken++) {
        loop->work(loop->context, job, worker);
        deliver_in_turn(loop, job, worker);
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
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .turn = PTHREAD_COND_INITIALIZER};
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
