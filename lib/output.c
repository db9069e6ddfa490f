/* Results, messages, and the ways out of a tool. */
#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "messages.h"

enum { WORTH_WRITING = 1 << 16, PIPE_SIZE = 1 << 20, SECONDS_TO_STOP = 3 };

struct pla_output pla_stdout = {.name = "stdout", .fd = STDOUT_FILENO, .is_open = true};

static const char *tool = "pla";
static const enum pla_product *writes = &(const enum pla_product){PLA_WRITES_REPORT};
static struct pla_output *_Atomic created;
static bool stdout_is_terminal, progress_wanted, progress_shown;
static double next_progress;
static char stopped_line[80];
static atomic_int stopping_signal;
static atomic_bool is_writing;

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
    char line[66];
    PLA_FORMAT_INTO(line, format);
    pthread_mutex_lock(&lock);
    fprintf(stderr, "\r%s: %s\033[K", tool, line);
    progress_shown = true;
    pthread_mutex_unlock(&lock);
    next_progress = seconds_now() + 0.1;
}

void pla_say(const char *format, ...)
{
    char message[PLA_MESSAGE_ROOM];
    PLA_FORMAT_INTO(message, format);
    pthread_mutex_lock(&lock);
    clear_progress();
    fprintf(stderr, "%s: %s\n", tool, message);
    pthread_mutex_unlock(&lock);
}

void pla_grow_pipe([[maybe_unused]] int fd)
{
#ifdef F_SETPIPE_SZ
    (void)fcntl(fd, F_SETPIPE_SZ, PIPE_SIZE);
#endif
}

bool pla_write_fd(int fd, struct pla_span bytes)
{
    while (bytes.size) {
        const ssize_t done = write(fd, bytes.bytes, bytes.size);
        if (done >= 0)
            bytes = pla_after(bytes, (size_t)done);
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return false;
    }
    return true;
}

void pla_watch_output(struct pla_output *output)
{
    output->next = created;
    created = output;
}

static void remove_drafts(void)
{
    for (const struct pla_output *output = created; output; output = output->next)
        if (output->draft)
            unlink(output->draft);
}

/*
 * Removes the drafts, and ends standard output with a line that no tool accepts. On a full disk a
 * short one replaces the end of the file. This is safe in a signal handler.
 */
static void abandon_outputs(const char *line)
{
    static const char shortest[] = "\n!\n";
    remove_drafts();
    if (!pla_stdout.is_open || stdout_is_terminal ||
        (!pla_stdout.written && *writes == PLA_WRITES_REPORT) ||
        pla_write_fd(STDOUT_FILENO, pla_span_of(line)))
        return;
    struct stat file;
    const off_t end = lseek(STDOUT_FILENO, 0, SEEK_CUR), kept = end - (off_t)strlen(shortest);
    if (pla_stdout.written && !fstat(STDOUT_FILENO, &file) && file.st_size == end &&
        !ftruncate(STDOUT_FILENO, kept) && lseek(STDOUT_FILENO, kept, SEEK_SET) == kept)
        (void)pla_write_fd(STDOUT_FILENO, pla_span_of(shortest));
}

/* Says the message, and ends standard output with the "!" line. */
[[noreturn]] static void leave(int status, const char *message, const char *last_line)
{
    char line[2 * PLA_MESSAGE_ROOM];
    pthread_mutex_lock(&lock);
    clear_progress();
    fprintf(stderr, "%s: %s\n", tool, message);
    if (status == PLA_EXIT_USAGE)
        fprintf(stderr, "Try '%s --help' or 'man %s'.\n", tool, tool);
    snprintf(line, sizeof line, "%s%s\n", pla_stdout.written && pla_stdout.last != '\n' ? "\n" : "",
             last_line);
    abandon_outputs(line);
    _exit(status);
}

void pla_quit(int status, const char *format, ...)
{
    char message[PLA_MESSAGE_ROOM], line[PLA_MESSAGE_ROOM + 64];
    PLA_FORMAT_INTO(message, format);
    snprintf(line, sizeof line, "! %s: %s", tool, message);
    leave(status, message, line);
}

void pla_pass_on_failure(const char *line)
{
    leave(PLA_EXIT_FAULT, "an earlier stage failed", line);
}

void pla_die_at(const char *file, uint64_t line, const char *format, ...)
{
    char cause[PLA_MESSAGE_ROOM];
    PLA_FORMAT_INTO(cause, format);
    pla_die("%s:%" PRIu64 ": %s", PLA_SHOW_STRING(file), line, cause);
}

/* Dies of the signal, as the shell expects. */
[[noreturn]] static void die_of_signal(int number)
{
    number = number == SIGALRM ? stopping_signal : number;
    sigset_t all;
    sigfillset(&all);
    signal(number, SIG_DFL);
    raise(number);
    pthread_sigmask(SIG_UNBLOCK, &all, nullptr);
    _exit(128 + number);
}

static void stop_if_signalled(void)
{
    if (stopping_signal) {
        abandon_outputs(stopped_line);
        die_of_signal(stopping_signal);
    }
}

/* A write under way ends first, so that no row is cut short. The alarm limits the wait for it. */
static void stop_on_signal(int number)
{
    if (atomic_exchange(&stopping_signal, number))
        return;
    signal(SIGALRM, die_of_signal);
    alarm(SECONDS_TO_STOP);
    if (!is_writing)
        stop_if_signalled();
}

void pla_die_of_writing(const struct pla_output *output, int error)
{
    /* A reader that has seen enough, as head has, is no fault. But only success replaces a file. */
    if (error == EPIPE) {
        for (const struct pla_output *file = created; file; file = file->next)
            if (file->draft && file->is_whole && file->is_new)
                (void)rename(file->draft, file->path);
        remove_drafts();
        die_of_signal(SIGPIPE);
    }
    pla_die("cannot write %s: %s", PLA_SHOW_STRING(output->name), strerror(error));
}

void pla_begin(const char *name, const enum pla_product *product)
{
    static const int stops[] = {SIGHUP, SIGINT, SIGTERM};
    tool = name;
    writes = product;
    stdout_is_terminal = isatty(STDOUT_FILENO);
    snprintf(stopped_line, sizeof stopped_line, "\n! %s: stopped by a signal\n", tool);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
    for (size_t k = 0; k < PLA_COUNT(stops); k++)
        if (signal(stops[k], SIG_IGN) != SIG_IGN)
            signal(stops[k], stop_on_signal);
    /* A file opened later must not take the place of a closed stream. */
    if (fcntl(STDOUT_FILENO, F_GETFD) < 0)
        pla_die_of_writing(&pla_stdout, errno);
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd += 2)
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_WRONLY) != fd)
            pla_die("a standard stream is closed");
    /* Filters show no progress, so that the stages of a pipeline do not fight for the line. */
    progress_wanted = *writes != PLA_WRITES_ROWS && isatty(STDERR_FILENO);
    next_progress = seconds_now() + 1;
}

static void send(struct pla_output *output, struct pla_span bytes)
{
    if (!bytes.size)
        return;
    const char last = bytes.bytes[bytes.size - 1];
    /* A terminal would obey the control characters in a label or a name. */
    char *const shown =
        output == &pla_stdout && stdout_is_terminal ? pla_string_of(bytes) : nullptr;
    if (shown) {
        pla_hide_controls(shown, bytes.size, "\t\n");
        bytes.bytes = shown;
    }
    pthread_mutex_lock(&lock);
    is_writing = true;
    stop_if_signalled();
    if (output == &pla_stdout)
        clear_progress();
    if (output->written < WORTH_WRITING && output->written + bytes.size >= WORTH_WRITING)
        pla_grow_pipe(output->fd);
    output->written += bytes.size;
    const int error = pla_write_fd(output->fd, bytes) ? 0 : errno;
    output->last = (char)(error ? '\0' : last);
    is_writing = false;
    stop_if_signalled();
    pthread_mutex_unlock(&lock);
    free(shown);
    if (error)
        pla_die_of_writing(output, error);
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

void pla_finish(struct pla_output *output)
{
    pla_flush(output);
    output->is_whole = true;
}

/* A draft reaches the disk before it is renamed, so a crash leaves the old file or the new. */
static void close_output(struct pla_output *output)
{
    pla_finish(output);
    output->is_open = false;
    if ((output->draft && fsync(output->fd) != 0 && errno != EINVAL) || close(output->fd) != 0)
        pla_die_of_writing(output, errno);
}

/* A model is written only once its trace is, and a file is replaced only once the model is. */
void pla_exit(int status)
{
    clear_progress();
    for (struct pla_output *output = created; output; output = output->next)
        close_output(output);
    close_output(&pla_stdout);
    for (const struct pla_output *output = created; output; output = output->next)
        if (output->draft && rename(output->draft, output->path) != 0)
            pla_die_of_writing(output, errno);
    exit(status);
}
