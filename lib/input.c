/* Bytes become whole lines here, in one spelling, so that no later stage meets the others. */
#include "input.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "messages.h"
#include "output.h"
#include "split.h"

enum { FIRST_CHUNK = 1 << 16 };

/* Line ends, byte-order marks, no-break spaces and the Unicode minus. Any other byte is kept. */
static const struct {
    const char *typed, *meant;
} lookalikes[] = {{"\r\n", "\n"},    {"\r", "\n"},          {"\xef\xbb\xbf", ""},
                  {"\xc2\xa0", " "}, {"\xe2\x80\xaf", " "}, {"\xe2\x88\x92", "-"}};

static const struct {
    const char *magic, *fault;
} binary_kinds[] = {
    {"\xff\xfe", "this is UTF-16 text; convert it with: iconv -f UTF-16 -t UTF-8"},
    {"\xfe\xff", "this is UTF-16 text; convert it with: iconv -f UTF-16 -t UTF-8"},
    {"\x1f\x8b", "this is gzip data; unpack it with: gzip -dc (zcat)"},
    {"BZh91AY", "this is bzip2 data; unpack it with: bzip2 -dc (bzcat)"},
    {"\3757zXZ", "this is xz data; unpack it with: xz -dc (xzcat)"},
    {"\x28\xb5\x2f\xfd", "this is zstd data; unpack it with: zstd -dc (zstdcat)"},
    {"PK\3\4", "this is a zip archive or a workbook; unpack it with: unzip -p, or save it as CSV"},
    {"\xd0\xcf\x11\xe0", "this is an old Excel workbook; save the sheet as CSV (ssconvert can)"},
    {"\x93NUMPY", "this is a NumPy array; write it with numpy.savetxt"},
    {"PAR1\x15", "this is Parquet data; write it as CSV, as with polars.DataFrame.write_csv"},
    {"%PDF-", "this is a PDF document; extract its table with: pdftotext -layout"},
};

/* Empties a buffer, but for its padding. */
static void start_buffer(struct pla_text *buffer)
{
    buffer->size = 0;
    memset(pla_text_room(buffer, PLA_PADDING), 0, PLA_PADDING);
    buffer->size = PLA_PADDING;
}

void pla_input_open(struct pla_input *input, const char *path)
{
    const bool standard = strcmp(path, "-") == 0;
    *input = (struct pla_input){.name = standard ? "stdin" : path,
                                .fd = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC),
                                .chunk = FIRST_CHUNK,
                                .whole = PLA_PADDING};
    if (input->fd < 0)
        pla_die("%s: %s", PLA_SHOW_STRING(path), strerror(errno));
    start_buffer(&input->buffer);
}

void pla_input_close(struct pla_input *input, uint64_t lines)
{
    if (input->fault)
        pla_die_at(input->name, lines + 1, "%s", input->fault);
    if (input->fd != STDIN_FILENO)
        close(input->fd);
    free(input->buffer.bytes);
    input->buffer = (struct pla_text){};
}

static void read_some(struct pla_input *input)
{
    char *const fresh = pla_text_room(&input->buffer, input->chunk + 2 * (size_t)PLA_PADDING);
    ssize_t got;
    while ((got = read(input->fd, fresh, input->chunk)) < 0) {
        if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = input->fd, .events = POLLIN}, 1, -1);
        else if (errno != EINTR)
            pla_die("%s: %s", PLA_SHOW_STRING(input->name), strerror(errno));
    }
    if (input->copy && !pla_write_fd(input->copy, (struct pla_span){fresh, (size_t)got}))
        pla_die("cannot keep a copy of %s in TMPDIR: %s", PLA_SHOW_STRING(input->name),
                strerror(errno));
    if (input->total < FIRST_CHUNK && input->total + (size_t)got >= FIRST_CHUNK)
        pla_grow_pipe(input->fd);
    input->total += (size_t)got;
    input->buffer.size += (size_t)got;
    input->ended = got == 0;
    input->unterminated = input->ended && input->buffer.size > input->whole;
    if (input->unterminated)
        pla_put_char(&input->buffer, '\n');
}

static void fail(struct pla_input *input, const char *fault)
{
    input->fault = input->fault ? input->fault : fault;
    input->ended = true;
}

/* Rewrites the bytes from `whole` to `end` in place, and counts their lines as whole. */
static void normalise(struct pla_input *input, size_t end)
{
    char *const text = input->buffer.bytes, *to = text + input->whole;
    struct pla_span rest = {to, end - input->whole};
    rest = pla_after(rest, input->after_cr && *to == '\n');
    input->after_cr = text[end - 1] == '\r';
    for (;;) {
        const size_t plain = PLA_KERNEL(pla_skip_plain)(rest);
        to = (to == rest.bytes ? to : (char *)memmove(to, rest.bytes, plain)) + plain;
        rest = pla_after(rest, plain);
        if (!rest.size || !*rest.bytes)
            break;
        size_t i = 0;
        while (i < PLA_COUNT(lookalikes) && !pla_begins(rest, lookalikes[i].typed))
            i++;
        const bool found = i < PLA_COUNT(lookalikes);
        const char *const meant = found ? lookalikes[i].meant : rest.bytes;
        if (*meant)
            *to++ = *meant;
        rest = pla_after(rest, found ? strlen(lookalikes[i].typed) : 1);
    }
    if (rest.size)
        fail(input, "a NUL byte, so this is binary data, not text; if it is UTF-16, convert it "
                    "with: iconv -f UTF-16LE -t UTF-8");
    while (to > text + input->whole && to[-1] != '\n')
        to--;
    memmove(to, text + end, input->buffer.size - end);
    input->whole = (size_t)(to - text);
    input->buffer.size -= end - input->whole;
}

/* A NUL counts, so that binary data is refused without waiting for a newline. */
static bool ends_line(char c)
{
    return c == '\n' || c == '\r' || c == '\0';
}

bool pla_input_more(struct pla_input *input)
{
    const size_t before = input->whole;
    while (input->whole == before && !input->ended) {
        const size_t searched = input->buffer.size;
        read_some(input);
        const struct pla_span fresh = pla_after(pla_text_span(&input->buffer), before);
        const struct pla_span longest = {fresh.bytes, PLA_LONGEST_LINE + 1};
        size_t end = input->buffer.size;
        while (end > searched && !ends_line(input->buffer.bytes[end - 1]))
            end--;
        const bool is_first_line = input->total <= fresh.size;
        for (size_t i = 0; is_first_line && i < PLA_COUNT(binary_kinds); i++)
            if (pla_begins(fresh, binary_kinds[i].magic))
                fail(input, binary_kinds[i].fault);
        if (fresh.size >= longest.size && !pla_holds(longest, '\n') && !pla_holds(longest, '\r'))
            fail(input, "the line is longer than the limit of 256 MiB");
        if (end > searched && !input->fault)
            normalise(input, end);
    }
    return input->whole > before;
}

struct pla_span pla_input_lines(const struct pla_input *input)
{
    return (struct pla_span){input->buffer.bytes + PLA_PADDING, input->whole - PLA_PADDING};
}

void pla_input_take(struct pla_input *input, size_t size, struct pla_text *to)
{
    const struct pla_text taken = input->buffer;
    input->buffer = *to;
    *to = taken;
    start_buffer(&input->buffer);
    pla_put(&input->buffer, pla_after(pla_text_span(&taken), PLA_PADDING + size));
    pla_text_room(&input->buffer, 2 * (size_t)PLA_PADDING);
    input->whole -= size;
}

void pla_input_skip(struct pla_input *input, size_t size)
{
    char *const lines = input->buffer.bytes + PLA_PADDING;
    input->buffer.size -= size;
    input->whole -= size;
    input->passed -= size;
    memmove(lines, lines + size, input->buffer.size - PLA_PADDING);
}

bool pla_next_line(struct pla_input *input, struct pla_span *line)
{
    if (input->passed == pla_input_lines(input).size && !pla_input_more(input))
        return false;
    *line = pla_after(pla_input_lines(input), input->passed);
    line->size = (size_t)((const char *)memchr(line->bytes, '\n', line->size) - line->bytes);
    input->passed += line->size + 1;
    input->line++;
    return true;
}
