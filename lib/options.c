/* A tool's options and environment. */
#include "options.h"

#include <errno.h>
#include <getopt.h>
#include <math.h>

#include "cpu.h"
#include "files.h"
#include "messages.h"
#include "names.h"
#include "number.h"
#include "parallel.h"
#include "pla.h"

enum { MOST_OPTIONS = 48, LONG_ONLY = 256, HELP_COLUMN = 26 };

static bool wants_help, wants_version;
static const struct pla_option standard_options[] = {
    {'h', "help", nullptr, PLA_FLAG, &wants_help, "show this help"},
    {0, "version", nullptr, PLA_FLAG, &wants_version, "show the version, CPU path and threads"},
    {.help = "About the tool"},
};

static const struct pla_option *options[MOST_OPTIONS];
static bool given[MOST_OPTIONS];
static size_t option_count, listed_count;

[[noreturn]] static void refuse_value(const struct pla_option *option, const char *wanted,
                                      const char *text)
{
    pla_usage_error("--%s takes %s, not \"%s\"", option->name, wanted, PLA_SHOW_STRING(text));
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
        refuse_value(option, "a number", text);
    if (option->kind == PLA_NON_ZERO && value == 0)
        refuse_value(option, "a number other than 0", text);
    if (option->kind == PLA_POSITIVE && value <= 0)
        refuse_value(option, "a number above 0", text);
    if (option->kind == PLA_NON_NEGATIVE && value < 0)
        refuse_value(option, "a number from 0 up", text);
    if (option->kind == PLA_SHARE && (value < 0 || value > 1))
        refuse_value(option, "a number from 0 to 1", text);
    return value;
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
        if (pla_find_choice(option->argument, text) == PLA_NONE)
            refuse_value(option, option->argument, text);
        *(unsigned *)option->value = (unsigned)pla_find_choice(option->argument, text);
        break;
    case PLA_STRINGS:
        pla_names_add(option->value, pla_span_of(text));
        break;
    case PLA_STRING:
    case PLA_OUTPUT_FILE:
        if (!*text)
            refuse_value(option, option->argument, text);
        *(const char **)option->value = text; /* an output begins with its name */
        break;
    default:
        *(double *)option->value = parse_real(option, text);
    }
}

static void put_help(struct pla_text *text, const struct pla_tool *tool)
{
    pla_put_format(text, "usage: %s [option ...]%s%s\n%s\n\n", tool->name,
                   *tool->operands ? " " : "", tool->operands, tool->purpose);
    for (size_t i = 0; i < listed_count; i++) {
        const struct pla_option *const option = options[i];
        const struct pla_option *end = option;
        if (!option->help)
            continue;
        while (end->name)
            end++;
        if (end->help && (!i || options[i - 1] + 1 != option))
            pla_put_format(text, "%s%s:\n", i ? "\n" : "", end->help);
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
    const size_t chosen = cpu && *cpu ? pla_find_choice(PLA_CPU_NAMES, cpu) : pla_cpu;
    if (chosen > pla_cpu)
        pla_usage_error("PLA_CPU is \"%s\", but this machine's paths go from portable up to %s",
                        PLA_SHOW_STRING(cpu), PLA_SHOW(pla_choice_at(PLA_CPU_NAMES, pla_cpu)));
    pla_cpu = (enum pla_cpu)chosen;
    uint64_t count = 0;
    if (threads && *threads &&
        (!parse_whole(threads, &count) || !count || count > PLA_MOST_THREADS))
        pla_usage_error("PLA_THREADS must be from 1 to %d, not \"%s\"", PLA_MOST_THREADS,
                        PLA_SHOW_STRING(threads));
    pla_set_threads(count);
}

static void add_options(const struct pla_option *table)
{
    for (; table && table->name; table++)
        options[option_count++] = table;
}

static void read_arguments(int argc, char **argv)
{
    struct option longs[MOST_OPTIONS + 1] = {};
    char letters[2 * MOST_OPTIONS + 2] = ":", *end = letters + 1;
    for (size_t i = 0; i < option_count; i++) {
        const struct pla_option *const option = options[i];
        longs[i] = (struct option){option->name, option->argument != nullptr, nullptr,
                                   option->letter ? option->letter : LONG_ONLY + (int)i};
        if (option->letter)
            *end++ = option->letter;
        if (option->letter && option->argument)
            *end++ = ':';
    }
    for (int found; (found = getopt_long(argc, argv, letters, longs, nullptr)) != -1;) {
        const bool faulty = found == ':' || found == '?';
        size_t i = 0;
        while (i < option_count && longs[i].val != (faulty ? optopt : found))
            i++;
        if (i == option_count && optopt)
            pla_usage_error("unknown option -%s",
                            PLA_SHOW(((struct pla_span){&(char){(char)optopt}, 1})));
        if (i == option_count)
            pla_usage_error("unknown or ambiguous option %s", PLA_SHOW_STRING(argv[optind - 1]));
        if (faulty)
            pla_usage_error("--%s %s", options[i]->name,
                            found == ':' ? "needs a value" : "takes no value");
        set_option(options[i], optarg);
        given[i] = true;
    }
}

struct pla_operands pla_parse_options(const struct pla_tool *tool, int argc, char **argv)
{
    pla_begin(tool->name, &tool->writes);
    for (size_t i = 0; i < PLA_COUNT(tool->options); i++)
        add_options(tool->options[i]);
    add_options(standard_options);
    listed_count = option_count;
    add_options(tool->unlisted);
    read_arguments(argc, argv);
    obey_environment();
    if (wants_help)
        put_help(&pla_stdout.text, tool);
    else if (wants_version)
        pla_put_format(&pla_stdout.text, "%s %s (cpu %s, threads %zu)\n", tool->name, PLA_VERSION,
                       PLA_SHOW(pla_choice_at(PLA_CPU_NAMES, pla_cpu)), pla_threads());
    if (wants_help || wants_version)
        pla_exit(0);
    for (size_t i = 0; i < option_count; i++)
        if (given[i] && options[i]->kind == PLA_OUTPUT_FILE)
            pla_declare_output(options[i]->value, options[i]->name);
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
        pla_usage_error("--%s and --%s contradict each other", one, other);
}

void pla_requires(const char *one, const char *other)
{
    if (pla_given(one) && !pla_given(other))
        pla_usage_error("--%s needs --%s", one, other);
}
