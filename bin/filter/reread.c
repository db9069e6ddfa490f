/* A regular file is read again from where it began. A pipe is copied to a file that has no name. */
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "filter/filter.h"
#include "messages.h"

static struct second_reading {
    int fd; /* the copy, or else 0 */
    off_t start;
} *readings;
static size_t count, room;

static int open_temporary(void)
{
    const char *const folder = getenv("TMPDIR");
    struct pla_text path = {};
    pla_put_format(&path, "%s/pla.XXXXXX", folder && *folder ? folder : "/tmp");
    const int fd = mkstemp(path.bytes);
    if (fd < 0 || unlink(path.bytes))
        pla_die("cannot keep a copy of the rows in %s: %s; set TMPDIR, or name a file",
                PLA_SHOW_STRING(path.bytes), strerror(errno));
    free(path.bytes);
    return fd;
}

void pla_open_rereadable(struct pla_input *input, const char *path, size_t file)
{
    if (file < count) {
        pla_input_open(input, readings[file].fd ? "-" : path);
        if (readings[file].fd) {
            input->name = strcmp(path, "-") == 0 ? input->name : path;
            input->fd = dup(readings[file].fd);
        }
        if (input->fd < 0 || lseek(input->fd, readings[file].start, SEEK_SET) < 0)
            pla_die("%s: cannot go back to read it again", PLA_SHOW_STRING(input->name));
        return;
    }
    struct stat status;
    pla_input_open(input, path);
    if (fstat(input->fd, &status) || !S_ISREG(status.st_mode))
        input->copy = open_temporary();
    PLA_RESERVE(readings, room, count + 1);
    readings[count++] =
        (struct second_reading){input->copy, input->copy ? 0 : lseek(input->fd, 0, SEEK_CUR)};
}
