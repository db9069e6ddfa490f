#include "files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "messages.h"

enum { MOST_FILES = 4, MOST_LINKS = 40 };

static struct pla_output *files[MOST_FILES];
static const char *options[MOST_FILES];
static size_t file_count;

static bool is_same_file(const struct stat *file, const char *path)
{
    struct stat other;
    return S_ISREG(file->st_mode) && !stat(path, &other) && file->st_dev == other.st_dev &&
           file->st_ino == other.st_ino;
}

/* Follows symbolic links to the file that they lead to, which need not exist yet. */
static char *follow_links(const char *name)
{
    struct pla_text path = {};
    char target[PATH_MAX];
    pla_put_string(&path, name);
    for (int links = 0; links < MOST_LINKS; links++) {
        const ssize_t size = readlink(pla_text_string(&path), target, sizeof target);
        if (size <= 0)
            break;
        const char *const slash = strrchr(path.bytes, '/');
        path.size = *target == '/' || !slash ? 0 : (size_t)(slash + 1 - path.bytes);
        pla_put(&path, (struct pla_span){target, (size_t)size});
    }
    pla_text_string(&path);
    return path.bytes;
}

/* Returns the file's own name for the caller to free, or "" if its folder does not exist. */
static char *find_folder(const char *name, struct stat *folder)
{
    char *const path = follow_links(name), *const slash = strrchr(path, '/');
    char *const last = slash ? slash + 1 : path, *const own = pla_string_of(pla_span_of(last));
    *last = '\0';
    if (stat(slash ? path : ".", folder))
        *own = '\0';
    free(path);
    return own;
}

/* Files that do not exist yet are the same if they would have one name in one folder. */
static bool is_same_new_file(const char *a, const char *b)
{
    struct stat folders[2];
    char *const names[] = {find_folder(a, &folders[0]), find_folder(b, &folders[1])};
    const bool same = *names[0] && strcmp(names[0], names[1]) == 0 &&
                      folders[0].st_dev == folders[1].st_dev &&
                      folders[0].st_ino == folders[1].st_ino;
    free(names[0]);
    free(names[1]);
    return same;
}

/* Devices and pipes are written as they are, with no draft. */
static bool needs_draft(const char *path)
{
    struct stat file;
    return !pla_begins(pla_span_of(path), "/dev/std") &&
           !pla_begins(pla_span_of(path), "/dev/fd/") &&
           (stat(path, &file) || S_ISREG(file.st_mode));
}

/* Looks for a signature in the leading comments and the line after them. */
static bool is_of_its_kind(const struct pla_output *output)
{
    FILE *const file = fopen(output->name, "r");
    if (!file)
        return errno == ENOENT;
    char *line = nullptr;
    size_t room = 0;
    bool found = true, is_comment = true;
    while (is_comment && getline(&line, &room, file) > 0) {
        found = !output->signatures && getc(file) == EOF;
        struct pla_span signature;
        for (size_t k = 0;
             output->signatures && (signature = pla_choice_at(output->signatures, k)).size; k++)
            found |= memmem(line, strlen(line), signature.bytes, signature.size) != nullptr;
        found |= pla_begins(pla_span_of(line), "! pla");
        is_comment = !found && line[0] == '#';
    }
    free(line);
    fclose(file);
    return found;
}

void pla_declare_output(struct pla_output *output, const char *option)
{
    const char *const path = output->name;
    struct stat file;
    if (strcmp(path, "-") == 0)
        return;
    const char *const read_only = getenv("PLA_READ_ONLY");
    if (read_only)
        pla_usage_error("--%s would write a file, which %s must not do", option,
                        PLA_SHOW_STRING(read_only));
    if (!fstat(STDOUT_FILENO, &file) && is_same_file(&file, path))
        pla_usage_error("--%s names the file that standard output goes to; choose another", option);
    for (size_t i = 0; i < file_count; i++)
        if (stat(path, &file) ? is_same_new_file(path, files[i]->name)
                              : is_same_file(&file, files[i]->name))
            pla_usage_error("--%s and --%s name the same file; choose another", options[i], option);
    if (needs_draft(path) && !is_of_its_kind(output))
        pla_usage_error("--%s would overwrite %s, which is not %s; choose another file, or remove "
                        "this one first",
                        option, PLA_SHOW_STRING(path), output->kind);
    options[file_count] = option;
    files[file_count++] = output;
}

void pla_declare_input(const char *path)
{
    static bool stdin_taken;
    const bool standard = strcmp(path, "-") == 0;
    if (standard && stdin_taken)
        pla_usage_error(
            "standard input can be read only once; name a file for the rows or the model");
    stdin_taken |= standard;
    struct stat input, output;
    if (standard ? fstat(STDIN_FILENO, &input) : stat(path, &input))
        return;
    const char *const name = standard ? "standard input" : PLA_SHOW_STRING(path);
    if (S_ISREG(input.st_mode) && !fstat(STDOUT_FILENO, &output) && input.st_dev == output.st_dev &&
        input.st_ino == output.st_ino) {
        pla_stdout.is_open = false;
        pla_usage_error("the output goes to %s, which is an input; write to another file", name);
    }
    for (size_t i = 0; i < file_count; i++)
        if (is_same_file(&input, files[i]->name))
            pla_usage_error("--%s would overwrite %s, which is an input; choose another file",
                            options[i], name);
}

/* The draft lies beside the file, and has its permissions. */
static int open_draft(struct pla_output *output)
{
    struct stat file;
    struct pla_text draft = {};
    const mode_t mask = umask(0);
    umask(mask);
    output->path = follow_links(output->name);
    output->is_new = stat(output->path, &file) != 0;
    if (output->is_new ? errno != ENOENT : access(output->path, W_OK) != 0)
        return -1;
    pla_put_format(&draft, "%s.part-XXXXXX", output->path);
    const int fd = mkostemp(draft.bytes, O_CLOEXEC);
    output->draft = fd < 0 ? nullptr : draft.bytes;
    return fd >= 0 && fchmod(fd, output->is_new ? 0666 & ~mask : file.st_mode & 0777) ? -1 : fd;
}

struct pla_output *pla_create(struct pla_output *output)
{
    if (!output->name || strcmp(output->name, "-") == 0)
        return output->name ? &pla_stdout : nullptr;
    pla_watch_output(output);
    output->fd = needs_draft(output->name) ? open_draft(output)
                                           : open(output->name, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (output->fd < 0)
        pla_die_of_writing(output, errno);
    output->is_open = true;
    return output;
}
