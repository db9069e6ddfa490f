/* nonblocking COMMAND...: runs the command with its standard input and output set not to block. */
#include <fcntl.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    for (int fd = STDIN_FILENO; fd <= STDOUT_FILENO; fd++)
        if (argc < 2 || fcntl(fd, F_SETFL, fcntl(fd, F_GETFL) | O_NONBLOCK))
            return 126;
    execvp(argv[1], argv + 1);
    return 127;
}
