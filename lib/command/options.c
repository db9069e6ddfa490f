#include "command/options.h"

#include <errno.h>
#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/number.h"
#include "base/parallel.h"
#include "kernel/kernel.h"
#include "pla.h"
#include "rows/names.h"

enum { MOST_OPTIONS = 40, LONG_ONLY = 256, HELP_COLUMN = 26 };

static bool wants_help, wants_version;
static const struct pla_option standard_options[] = {
    {'h', "help", NULL, PLA_FLAG, &wants_help, "show this help"},
    {0, "version", NULL, PLA_FLAG, &wants_version, "show the version, CPU path and threads"},
    {0},
};

static const struct pla_option *options[MOST_OPTIONS];
static bool given[MOST_OPTIONS];
static size_t option_count;

static _Noreturn void refuse_value(const struct pla_option *option, const char *wanted,
                                   const char *text)
{
    pla_misuse("--%s takes %s, not \"%s\"", option->name, wanted, PLA_SHOW_STRING(text));
}

static bool parse_whole(const char *text, uint64_t *value)
{
    char *end;
    errno = 0;
    *value = strtoull(text, &end, 10);
    return pla_is_digit(*text) && !*end && !errno;
}

static double parse_real(const struct pla_option *option, const char *text)
{
    double value;
    if (!pla_parse_number(pla_span_of(text), '.', &value) || !isfinite(value))
        value = NAN;
    if (option->kind == PLA_NON_ZERO && !(value < 0 || value > 0))
        refuse_value(option, "a number other than 0", text);
    if (option->kind == PLA_POSITIVE && !(value > 0))
        refuse_value(option, "a number above 0", text);
    if (option->kind == PLA_NON_NEGATIVE && !(value >= 0))
        refuse_value(option, "a number from 0 up", text);
    if (option->kind == PLA_SHARE && !(value >= 0 && value <= 1))
        refuse_value(option, "a number from 0 to 1", text);
    return value;
}

static unsigned parse_choice(const struct pla_option *option, const char *text)
{
    const char *choice = option->argument;
    for (unsigned place = 0; *choice; place++) {
        const size_t size = strcspn(choice, "|");
        if (pla_same((struct pla_span){choice, size}, pla_span_of(text)))
            return place;
        choice += size + (choice[size] == '|');
    }
    refuse_value(option, option->argument, text);
}

static void set_option(const struct pla_option *option, const char *text)
{
    switch (option->kind) {
    case PLA_FLAG:
        *(bool *)option->value = true;
        break;
    case PLA_WHOLE:
        if (!parse_whole(text, option->value))
            refuse_value(option, "a whole number from 0 up", text);
        break;
    case PLA_COUNTING:
        if (!parse_whole(text, option->value) || !*(uint64_t *)option->value)
            refuse_value(option, "a whole number from 1 up", text);
        break;
    case PLA_CHOICE:
        *(unsigned *)option->value = parse_choice(option, text);
        break;
    case PLA_STRINGS:
        pla_names_add(option->value, pla_span_of(text));
        break;
    case PLA_STRING:
    case PLA_OUTPUT_FILE:
        if (!*text)
            refuse_value(option, option->argument, text);
        *(const char **)option->value = text;
        break;
    default:
        *(double *)option->value = parse_real(option, text);
    }
}

static void put_help(struct pla_text *text, const struct pla_tool *tool)
{
    pla_put_format(text, "usage: %s [option ...]%s%s\n%s\n\n", tool->name,
                   *tool->operands ? " " : "", tool->operands, tool->purpose);
    for (size_t i = 0; i < option_count; i++) {
        const struct pla_option *const option = options[i];
        const size_t start = text->size;
        if (option->letter)
            pla_put_format(text, "  -%c, --%s", option->letter, option->name);
        else
            pla_put_format(text, "      --%s", option->name);
        if (option->argument)
            pla_put_format(text, " %s", option->argument);
        const int used = (int)(text->size - start), fits = used + 2 <= HELP_COLUMN;
        pla_put_format(text, "%s%*s%s\n", fits ? "" : "\n", HELP_COLUMN - (fits ? used : 0), "",
                       option->help);
    }
    pla_put_format(text, "\nExample: %s\nSee also: man %s, man 7 pla\n", tool->example, tool->name);
}

static void obey_environment(void)
{
    const char *const cpu = getenv("PLA_CPU"), *const threads = getenv("PLA_THREADS");
    if (cpu && *cpu && !pla_choose_cpu(cpu))
        pla_misuse("PLA_CPU is \"%s\", but this machine's paths go from portable up to %s",
                   PLA_SHOW_STRING(cpu), pla_cpu()->name);
    uint64_t count = 0;
    if (threads && *threads &&
        (!parse_whole(threads, &count) || !count || count > PLA_MOST_THREADS))
        pla_misuse("PLA_THREADS must be from 1 to %d, not \"%s\"", PLA_MOST_THREADS,
                   PLA_SHOW_STRING(threads));
    pla_set_threads(count);
}

static bool same_file(const struct stat *a, const struct stat *b)
{
    return S_ISREG(a->st_mode) && a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static const char *output_path(size_t i)
{
    const char *const path =
        given[i] && options[i]->kind == PLA_OUTPUT_FILE ? *(const char **)options[i]->value : "-";
    return strcmp(path, "-") == 0 ? NULL : path;
}

/* Returns the first of the options before `end` that would overwrite the file, or NULL. */
static const char *overwriter(const struct stat *file, size_t end)
{
    struct stat other;
    for (size_t i = 0; i < end; i++)
        if (output_path(i) && !stat(output_path(i), &other) && same_file(file, &other))
            return options[i]->name;
    return NULL;
}

static void check_outputs(void)
{
    struct stat file;
    if (!fstat(STDOUT_FILENO, &file) && overwriter(&file, option_count))
        pla_misuse("--%s names the file that standard output goes to; choose another",
                   overwriter(&file, option_count));
    for (size_t i = 0; i < option_count; i++) {
        if (!output_path(i))
            continue;
        const char *clash = stat(output_path(i), &file) ? NULL : overwriter(&file, i);
        for (size_t k = 0; k < i && !pla_begins(pla_span_of(output_path(i)), "/dev/"); k++)
            if (output_path(k) && strcmp(output_path(k), output_path(i)) == 0)
                clash = options[k]->name;
        if (clash)
            pla_misuse("--%s and --%s name the same file; choose another", clash, options[i]->name);
    }
}

void pla_protect_input(const char *path)
{
    static bool stdin_taken;
    const bool standard = strcmp(path, "-") == 0;
    if (standard && stdin_taken)
        pla_misuse("standard input can be read only once; name a file for the rows or the model");
    stdin_taken |= standard;
    struct stat input, output;
    if (standard ? fstat(STDIN_FILENO, &input) : stat(path, &input))
        return;
    const char *const name = standard ? "standard input" : path;
    if (!fstat(STDOUT_FILENO, &output) && same_file(&input, &output)) {
        pla_stdout->is_stream = false;
        pla_misuse("the output goes to %s, which is an input; write to another file",
                   PLA_SHOW_STRING(name));
    }
    if (overwriter(&input, option_count))
        pla_misuse("--%s would overwrite %s, which is an input; choose another file",
                   overwriter(&input, option_count), PLA_SHOW_STRING(name));
}

static void add_options(const struct pla_option *table)
{
    for (; table && table->name; table++)
        options[option_count++] = table;
}

static void read_arguments(int argc, char **argv)
{
    struct option longs[MOST_OPTIONS + 1] = {{0}};
    char letters[2 * MOST_OPTIONS + 2] = ":", *end = letters + 1;
    for (size_t i = 0; i < option_count; i++) {
        const struct pla_option *const option = options[i];
        longs[i] = (struct option){option->name, option->argument != NULL, NULL,
                                   option->letter ? option->letter : LONG_ONLY + (int)i};
        if (option->letter)
            *end++ = option->letter;
        if (option->letter && option->argument)
            *end++ = ':';
    }
    for (int found; (found = getopt_long(argc, argv, letters, longs, NULL)) != -1;) {
        const bool faulty = found == ':' || found == '?';
        size_t i = 0;
        while (i < option_count && longs[i].val != (faulty ? optopt : found))
            i++;
        if (i == option_count && optopt)
            pla_misuse("unknown option -%s",
                       PLA_SHOW(((struct pla_span){&(char){(char)optopt}, 1})));
        if (i == option_count)
            pla_misuse("unknown or ambiguous option %s", PLA_SHOW_STRING(argv[optind - 1]));
        if (faulty)
            pla_misuse("--%s %s", options[i]->name,
                       found == ':' ? "needs a value" : "takes no value");
        set_option(options[i], optarg);
        given[i] = true;
    }
}

struct pla_operands pla_parse_options(const struct pla_tool *tool, int argc, char **argv)
{
    pla_begin(tool->name, tool->writes_rows);
    for (size_t i = 0; i < PLA_OPTION_TABLES; i++)
        add_options(tool->options[i]);
    add_options(standard_options);
    read_arguments(argc, argv);
    obey_environment();
    if (wants_help)
        put_help(&pla_stdout->text, tool);
    else if (wants_version)
        pla_put_format(&pla_stdout->text, "%s %s (cpu %s, threads %zu)\n", tool->name, PLA_VERSION,
                       pla_cpu()->name, pla_threads());
    if (wants_help || wants_version)
        pla_exit(0);
    check_outputs();
    return (struct pla_operands){(const char *const *)argv + optind, (size_t)(argc - optind)};
}

bool pla_given(const char *name)
{
    for (size_t i = 0; i < option_count; i++)
        if (given[i] && strcmp(options[i]->name, name) == 0)
            return true;
    return false;
}

void pla_conflict(const char *one, const char *other)
{
    if (pla_given(one) && pla_given(other))
        pla_misuse("--%s and --%s contradict each other", one, other);
}

void pla_requires(const char *one, const char *other)
{
    if (pla_given(one) && !pla_given(other))
        pla_misuse("--%s needs --%s", one, other);
}
