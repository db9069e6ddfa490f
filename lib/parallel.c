#include "parallel.h"

#include <limits.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

enum { STACK_SIZE = 1 << 20 };

struct loop {
    size_t count, helpers;
    pla_job *work, *deliver;
    void *context;
    atomic_size_t workers, taken;
    struct pla_turn turn;
};

static atomic_size_t chosen_threads;
/* True while this thread is one of several in a loop. An inner loop then gets no more threads. */
static thread_local bool shares_a_loop;

/* Adds the numbers in one of a cgroup's files to `count` others, up to two. Returns how many. */
static size_t read_limits(const char *root, const char *group, const char *name, long numbers[2],
                          size_t count)
{
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s%s/%s", root, group, name);
    FILE *const file = fopen(path, "r");
    /* NOLINTNEXTLINE(cert-err34-c,bugprone-unchecked-*): no limit is "max" or -1. */
    while (file && count < 2 && fscanf(file, "%ld", &numbers[count]) == 1)
        count++;
    if (file)
        fclose(file);
    return count;
}

size_t pla_cpu_quota(const char *groups, const char *root)
{
    FILE *const file = fopen(groups, "r");
    char line[PATH_MAX], version_1[PATH_MAX];
    size_t least = SIZE_MAX;
    snprintf(version_1, sizeof version_1, "%s/cpu", root);
    /* A line is "0::/path" in version 2, and like "4:cpu,cpuacct:/path" in version 1. */
    while (file && fgets(line, sizeof line, file)) {
        const bool is_2 = strstr(line, "::/");
        char *const group = strchr(line, '/');
        if (!group || !(is_2 || strstr(line, ":cpu,") || strstr(line, "cpu:")))
            continue;
        for (char *end = strchr(group, '\n'); end; end = strrchr(group, '/')) {
            long limits[2] = {};
            *end = '\0';
            if (is_2)
                read_limits(root, group, "cpu.max", limits, 0);
            else if (read_limits(version_1, group, "cpu.cfs_quota_us", limits, 0))
                read_limits(version_1, group, "cpu.cfs_period_us", limits, 1);
            if (limits[0] > 0 && limits[1] > 0)
                least = PLA_MIN(least, (size_t)((limits[0] - 1) / limits[1] + 1));
        }
    }
    if (file)
        fclose(file);
    return least;
}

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
    const size_t allowance = pla_cpu_quota("/proc/self/cgroup", "/sys/fs/cgroup");
    const size_t quota = PLA_MIN(allowance, PLA_MOST_THREADS);
    chosen_threads = cores < 1 ? 1 : PLA_MIN((size_t)cores, quota);
    return chosen_threads;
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
    return nullptr;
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
        pthread_join(helpers[--started], nullptr);
}
