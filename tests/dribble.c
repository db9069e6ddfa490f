/* dribble SEED: copies its input to a pipe in chunks of random size, each read before the next. */
#include <poll.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "random.h"

static void await_reader(void)
{
    struct pollfd broken = {.fd = STDOUT_FILENO};
    for (int unread; !ioctl(STDOUT_FILENO, FIONREAD, &unread) && unread && !poll(&broken, 1, 0);)
        sched_yield();
}

int main(int argc, char **argv)
{
    if (argc != 2)
        return 2;
    struct pla_random random = {strtoull(argv[1], nullptr, 10)};
    char chunk[512];
    const uint64_t longest = UINT64_C(1) << pla_random_below(&random, 10);
    for (ssize_t got; (got = read(STDIN_FILENO, chunk, 1 + pla_random_below(&random, longest)));) {
        if (got < 0 || write(STDOUT_FILENO, chunk, (size_t)got) != got)
            return 1;
        await_reader();
    }
    return 0;
}
