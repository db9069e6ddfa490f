/* peak FILE COMMAND...: runs the command, and writes its peak memory in kilobytes to the file. */
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    if (argc < 3)
        return 2;
    const pid_t child = fork();
    if (child == 0) {
        execvp(argv[2], argv + 2);
        _exit(127);
    }
    int status;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) != child)
        return 126;
    FILE *const file = fopen(argv[1], "w");
    if (!file)
        return 126;
#ifdef __APPLE__
    usage.ru_maxrss /= 1024; /* it is in bytes there */
#endif
    fprintf(file, "%ld\n", usage.ru_maxrss);
    return fclose(file) || !WIFEXITED(status) ? 126 : WEXITSTATUS(status);
}
