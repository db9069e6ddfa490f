#include "command/output.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "rows/input.h"

enum { MOST_OUTPUTS = 4, WORTH_WRITING = 1 << 16 };

static struct pla_output outputs[MOST_OUTPUTS] = {{.name = "stdout", .fd = STDOUT_FILENO}};
static size_t output_count = 1;
struct pla_output *const pla_stdout = outputs;

static const char *tool_name = "pla";
static bool progress_wanted, progress_shown;
static double next_progress;

/* Held while writing, and for good by a thread that ends the program. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void clear_progress(void)
{
    if (progress_shown)
        fputs("\r\033[K", stderr);
    progress_shown = false;
}

void pla_progress(const char *format, ...)
{
    if (!progress_wanted || seconds_now() < next_progress)
        return;
    char line[80];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line - strlen(tool_name) - 2, format, arguments);
    va_end(arguments);
    pthread_mutex_lock(&lock);
    fprintf(stderr, "\r%s: %s\033[K", tool_name, line);
    progress_shown = true;
    pthread_mutex_unlock(&lock);
    next_progress = seconds_now() + 0.1;
}

static bool write_all(struct pla_output *output, struct pla_span bytes)
{
    while (bytes.size) {
        const ssize_t done = write(output->fd, bytes.bytes, bytes.size);
        if (done < 0 && errno != EINTR)
            return false;
        if (done > 0) {
            output->written += (size_t)done;
            output->last = bytes.bytes[done - 1];
            bytes = pla_after(bytes, (size_t)done);
        }
    }
    return true;
}

/* Ends an output so that no tool takes it for whole. On a full disk, that replaces its end. */
static void spoil(struct pla_output *output, const char *message)
{
    static const char mark[] = "\n!\n";
    char line[sizeof(struct pla_fault) + 64];
    if (output->fd < 0 || (!output->written && !output->is_stream) || isatty(output->fd))
        return;
    snprintf(line, sizeof line, "%s! %s: %s\n", output->written && output->last != '\n' ? "\n" : "",
             tool_name, message);
    if (write_all(output, pla_span_of(line)) || output->written < strlen(mark))
        return;
    struct stat file;
    const off_t end = lseek(output->fd, 0, SEEK_CUR), kept = end - (off_t)strlen(mark);
    if (!fstat(output->fd, &file) && S_ISREG(file.st_mode) && file.st_size == end &&
        !ftruncate(output->fd, kept) && lseek(output->fd, kept, SEEK_SET) == kept)
        (void)write_all(output, pla_span_of(mark));
}

static _Noreturn void quit(int status, const char *message)
{
    pthread_mutex_lock(&lock);
    clear_progress();
    fprintf(stderr, "%s: %s\n", tool_name, message);
    if (status == PLA_EXIT_USAGE)
        fprintf(stderr, "Try '%s --help' or 'man %s'.\n", tool_name, tool_name);
    signal(SIGPIPE, SIG_IGN);
    for (size_t i = 0; i < output_count; i++)
        spoil(&outputs[i], message);
    _exit(status);
}

#define FORMAT_INTO(fault, format)                                                                 \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        vsnprintf((fault).message, sizeof(fault).message, format, arguments);                      \
        va_end(arguments);                                                                         \
    } while (0)

void pla_say(const char *format, ...)
{
    struct pla_fault said;
    FORMAT_INTO(said, format);
    pthread_mutex_lock(&lock);
    clear_progress();
    fprintf(stderr, "%s: %s\n", tool_name, said.message);
    pthread_mutex_unlock(&lock);
}

void pla_die(const char *format, ...)
{
    struct pla_fault said;
    FORMAT_INTO(said, format);
    quit(PLA_EXIT_FAULT, said.message);
}

void pla_misuse(const char *format, ...)
{
    struct pla_fault said;
    FORMAT_INTO(said, format);
    quit(PLA_EXIT_USAGE, said.message);
}

static void die_of_memory(void)
{
    quit(PLA_EXIT_FAULT, "out of memory");
}

static _Noreturn void die_of_writing(const struct pla_output *output, int error)
{
    /* A reader that has seen enough, as head has, is no fault even where SIGPIPE is ignored. */
    if (error == EPIPE)
        _exit(128 + SIGPIPE);
    pla_die("cannot write %s: %s", PLA_SHOW_STRING(output->name), strerror(error));
}

void pla_begin(const char *tool, bool writes_rows)
{
    tool_name = tool;
    pla_stdout->is_stream = writes_rows;
    pla_on_no_memory(die_of_memory);
    signal(SIGXFSZ, SIG_IGN);
    /* A file opened later must not take the place of a closed stream. */
    if (fcntl(STDOUT_FILENO, F_GETFD) < 0)
        die_of_writing(pla_stdout, errno);
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd += 2)
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_WRONLY) != fd)
            pla_die("a standard stream is closed");
    /* Only the last stage of a pipeline shows progress, so that stages do not fight for the line.
     */
    progress_wanted = !writes_rows && isatty(STDERR_FILENO);
    if (progress_wanted)
        next_progress = seconds_now() + 1;
}

struct pla_output *pla_create(const char *path)
{
    if (strcmp(path, "-") == 0)
        return pla_stdout;
    const int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (fd < 0)
        pla_die("cannot write %s: %s", PLA_SHOW_STRING(path), strerror(errno));
    outputs[output_count] = (struct pla_output){.name = path, .fd = fd};
    return &outputs[output_count++];
}

static void send(struct pla_output *output, struct pla_span bytes)
{
    pthread_mutex_lock(&lock);
    if (output == pla_stdout && bytes.size)
        clear_progress();
    if (output->written < WORTH_WRITING && output->written + bytes.size >= WORTH_WRITING)
        pla_grow_pipe(output->fd);
    const int error = write_all(output, bytes) ? 0 : errno;
    pthread_mutex_unlock(&lock);
    if (error)
        die_of_writing(output, error);
}

void pla_flush(struct pla_output *output)
{
    send(output, pla_text_span(&output->text));
    output->text.size = 0;
}

void pla_flush_if_full(struct pla_output *output)
{
    if (output->text.size >= WORTH_WRITING)
        pla_flush(output);
}

void pla_write(struct pla_output *output, struct pla_span bytes)
{
    pla_flush(output);
    send(output, bytes);
}

/* Standard output goes last, so that a model never appears beside a trace that failed. */
void pla_exit(int status)
{
    clear_progress();
    while (output_count) {
        struct pla_output *const output = &outputs[output_count - 1];
        pla_flush(output);
        const int fd = output->fd;
        output->fd = -1;
        if (close(fd) != 0)
            die_of_writing(output, errno);
        output_count--;
        free(output->text.bytes);
    }
    exit(status);
}
