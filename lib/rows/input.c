#include "rows/input.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "kernel/kernel.h"

enum { PIPE_SIZE = 1 << 20, FIRST_READ = 1 << 16, PROMPT_MILLISECONDS = 500 };

static const struct {
    const char *magic, *kind, *cure;
} binary_kinds[] = {
    {"\xff\xfe", "UTF-16 text", "convert it with: iconv -f UTF-16 -t UTF-8"},
    {"\xfe\xff", "UTF-16 text", "convert it with: iconv -f UTF-16 -t UTF-8"},
    {"\x1f\x8b", "gzip data", "unpack it with: gzip -dc (zcat)"},
    {"BZh91AY", "bzip2 data", "unpack it with: bzip2 -dc (bzcat)"},
    {"\3757zXZ", "xz data", "unpack it with: xz -dc (xzcat)"},
    {"\x28\xb5\x2f\xfd", "zstd data", "unpack it with: zstd -dc (zstdcat)"},
    {"PK\3\4", "a zip archive or a workbook",
     "unpack it with: unzip -p, or save the sheet as CSV (ssconvert can)"},
    {"\xd0\xcf\x11\xe0", "an old Excel workbook", "save the sheet as CSV (ssconvert can)"},
    {"\x93NUMPY", "a NumPy array", "write it with numpy.savetxt"},
    {"PAR1\x15", "Parquet data", "write it as CSV, as with polars.DataFrame.write_csv"},
    {"%PDF-", "a PDF document", "extract its table with: pdftotext -layout"},
};

bool pla_fail_at(struct pla_fault *fault, const char *file, uint64_t line, const char *format, ...)
{
    struct pla_fault cause;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause.message, sizeof cause.message, format, arguments);
    va_end(arguments);
    return pla_fail(fault, "%s:%" PRIu64 ": %s", PLA_SHOW_STRING(file), line, cause.message);
}

static bool check_text(struct pla_span line, const char *file, uint64_t number,
                       struct pla_fault *fault)
{
    for (size_t i = 0; i < PLA_COUNT(binary_kinds); i++)
        if (pla_begins(line, binary_kinds[i].magic))
            return pla_fail_at(fault, file, number, "this is %s; %s", binary_kinds[i].kind,
                               binary_kinds[i].cure);
    return !pla_holds(line, '\0') ||
           pla_fail_at(fault, file, number,
                       "a NUL byte, so this is binary data, not text; if it is UTF-16, convert it "
                       "with: iconv -f UTF-16LE -t UTF-8");
}

bool pla_check_line(struct pla_span line, const char *file, uint64_t number,
                    struct pla_fault *fault)
{
    if (!check_text(line, file, number, fault))
        return false;
    if (!pla_begins(line, "!"))
        return true;
    /* The earlier stage's message is longer than pla_show would allow. */
    struct pla_fault earlier = {{0}};
    const struct pla_span said = pla_trim(pla_after(line, 1));
    for (size_t i = 0; i < said.size && i + 1 < sizeof earlier.message; i++)
        earlier.message[i] = (char)((unsigned char)said.bytes[i] < ' ' ? '?' : said.bytes[i]);
    return pla_fail_at(fault, file, number, "an earlier stage failed: %s",
                       said.size ? earlier.message : "this line begins with \"!\"");
}

void pla_grow_pipe(int fd)
{
#ifdef F_SETPIPE_SZ
    (void)fcntl(fd, F_SETPIPE_SZ, PIPE_SIZE);
#else
    (void)fd;
#endif
}

bool pla_input_open(struct pla_input *input, const char *path, size_t chunk,
                    struct pla_fault *fault)
{
    const bool standard = strcmp(path, "-") == 0;
    *input = (struct pla_input){.name = standard ? "stdin" : path, .chunk = chunk};
    input->fd = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    return input->fd >= 0 || pla_fail(fault, "%s: %s", PLA_SHOW_STRING(path), strerror(errno));
}

void pla_input_close(struct pla_input *input)
{
    if (input->fd > STDIN_FILENO)
        close(input->fd);
    free(input->buffer);
    *input = (struct pla_input){.name = input->name, .ended = true};
}

/* Turns CR and CRLF into LF in newly read bytes, and returns how many are left. */
static size_t unify_line_ends(struct pla_input *input, char *fresh, size_t size)
{
    const char *from = fresh + (input->after_cr && fresh[0] == '\n'), *const end = fresh + size;
    char *to = fresh;
    input->after_cr = end[-1] == '\r';
    for (;;) {
        const char *const cr = memchr(from, '\r', (size_t)(end - from));
        const size_t kept = (size_t)((cr ? cr : end) - from);
        if (to != from)
            memmove(to, from, kept);
        to += kept;
        if (!cr)
            return (size_t)(to - fresh);
        from = cr + 1 + (cr + 1 < end && cr[1] == '\n');
        *to++ = '\n';
    }
}

static bool read_some(struct pla_input *input, struct pla_fault *fault)
{
    /* A small first read keeps small jobs from touching much memory. */
    const size_t wanted = input->pipe_grown ? input->chunk : PLA_MIN(input->chunk, FIRST_READ);
    PLA_RESERVE(input->buffer, input->room, input->filled + wanted + 3 * (size_t)PLA_MARGIN_BYTES);
    memset(input->buffer, 0, PLA_MARGIN_BYTES);
    input->text = input->buffer + PLA_MARGIN_BYTES;

    char *const fresh = input->text + input->filled;
    ssize_t got;
    do
        got = read(input->fd, fresh, wanted);
    while (got < 0 && errno == EINTR);
    if (got < 0)
        return pla_fail(fault, "%s: %s", PLA_SHOW_STRING(input->name), strerror(errno));
    if (got > 0) {
        input->filled += unify_line_ends(input, fresh, (size_t)got);
    } else {
        input->ended = true;
        input->unterminated = input->filled > input->whole;
        if (input->unterminated)
            input->text[input->filled++] = '\n';
    }
    memset(input->text + input->filled, 0, PLA_MARGIN_BYTES + 1);
    if (!input->pipe_grown && (input->lines_used || (size_t)got == wanted)) {
        input->pipe_grown = true;
        pla_grow_pipe(input->fd);
    }
    return true;
}

bool pla_input_more(struct pla_input *input, struct pla_fault *fault)
{
    if (input->at) {
        memmove(input->text, input->text + input->at, input->filled - input->at);
        input->whole -= input->at;
        input->filled -= input->at;
        input->at = 0;
    }
    while (!input->ended) {
        const size_t searched = input->filled;
        if (!read_some(input, fault))
            return false;
        const char *const begun = input->text + input->whole, *end = input->text + input->filled;
        const char *const newline = memchr(input->text + searched, '\n', input->filled - searched);
        const struct pla_span line = {begun, (size_t)((newline ? newline : end) - begun)};
        if (line.size > PLA_LONGEST_LINE)
            return check_text(line, input->name, input->lines_used + 1, fault) &&
                   pla_fail_at(fault, input->name, input->lines_used + 1,
                               "the line is longer than the limit of 256 MiB");
        if (newline) {
            while (end[-1] != '\n')
                end--;
            input->whole = (size_t)(end - input->text);
            break;
        }
    }
    return true;
}

bool pla_input_peek(struct pla_input *input, size_t ahead, struct pla_line *line,
                    struct pla_fault *fault)
{
    *line = (struct pla_line){0};
    if (input->at + ahead == input->whole && !pla_input_more(input, fault))
        return false;
    const size_t left = input->whole - input->at - ahead;
    if (left) {
        line->bytes = input->text + input->at + ahead;
        line->size = (size_t)((char *)memchr(line->bytes, '\n', left) - line->bytes);
    }
    return true;
}

bool pla_input_is_prompt(const struct pla_input *input, size_t ahead)
{
    struct pollfd watched = {.fd = input->fd, .events = POLLIN};
    return input->ended || input->at + ahead < input->filled ||
           poll(&watched, 1, PROMPT_MILLISECONDS) > 0;
}

void pla_input_pass(struct pla_input *input, struct pla_line line)
{
    input->at += line.size + 1;
    input->lines_used++;
}
