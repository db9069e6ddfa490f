/* quota GROUPS ROOT: writes the CPU quota that these files give, or 0 for none. */
#include <stdio.h>

#include "parallel.h"

int main(int argc, char **argv)
{
    const size_t quota = argc == 3 ? pla_cpu_quota(argv[1], argv[2]) : 0;
    printf("%zu\n", quota == SIZE_MAX ? 0 : quota);
    return 0;
}
