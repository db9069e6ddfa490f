#include "comments.h"

#include <sys/stat.h>

#include "cells.h"
#include "kinds.h"
#include "messages.h"

bool pla_begins_as_comment(struct pla_span line)
{
    line = pla_trim(line);
    return line.size && strchr("#%@", line.bytes[0]) && !pla_is_sheet_error(line);
}

/* psql ends a table with a line such as "(2 rows)". */
static bool counts_rows(struct pla_span line)
{
    const size_t digits = pla_begins(line, "(") ? pla_count_digits(pla_after(line, 1)) : 0;
    return digits && pla_same(pla_after(line, 1 + digits),
                              pla_span_of(pla_begins(line, "(1 ") ? " row)" : " rows)"));
}

bool pla_is_comment(struct pla_span line)
{
    if (pla_begins_as_comment(line) || counts_rows(line))
        return true;
    /* sqlite and Markdown rule off the header with dashes. */
    const bool may_be_ruling = pla_begins(line, "---") || pla_begins(line, "|-") ||
                               pla_begins(line, "| -") || pla_begins(line, "|:");
    for (size_t i = 0; i < line.size; i++) {
        if (pla_begins(pla_after(line, i), "\"\"") && (i == 0 || line.bytes[i - 1] != '"'))
            i++;
        else if (!strchr(may_be_ruling ? " \t|-+:" : PLA_SEPARATORS, line.bytes[i]))
            return false;
    }
    return true;
}

bool pla_is_failure(struct pla_span line)
{
    if (!pla_begins(line, "! pla"))
        return pla_same(line, pla_span_of("!"));
    return line.bytes[2 + strspn(line.bytes + 2, "abcdefghijklmnopqrstuvwxyz")] == ':';
}

/* In a pipe the stage that failed has just given the cause, but in a file it may be long gone. */
void pla_die_of_failure(const struct pla_input *input, uint64_t number, struct pla_span line)
{
    struct stat status;
    char cause[PLA_MESSAGE_ROOM / 2] = "";
    memcpy(cause, line.bytes, PLA_MIN(line.size, sizeof cause - 1));
    pla_hide_controls(cause, strlen(cause), "");
    if (!fstat(input->fd, &status) && S_ISFIFO(status.st_mode))
        pla_pass_on_failure(cause);
    pla_die_at(input->name, number, "an earlier stage failed:%s", cause + 1);
}

bool pla_comment_value(struct pla_span line, const char *key, struct pla_span *value)
{
    line = pla_trim(line);
    if (!pla_begins(line, "#"))
        return false;
    line = pla_trim(pla_after(line, 1));
    if (!pla_begins(line, key) || !pla_begins(pla_after(line, strlen(key)), ":"))
        return false;
    *value = pla_trim(pla_after(line, strlen(key) + 1));
    return true;
}

#define NO_LABEL " # label: none"

bool pla_parse_columns(struct pla_span list, struct pla_names *names, char **history)
{
    struct pla_cells cells = {};
    struct pla_text line = {};
    struct pla_span value;
    const size_t tail = strlen(NO_LABEL);
    const bool unlabelled =
        list.size >= tail && pla_begins(pla_after(list, list.size - tail), NO_LABEL);
    list.size -= unlabelled ? tail : 0;
    /* A comment needs a blank before it, even where there are no names. */
    pla_put_char(&line, ' ');
    pla_put(&line, list);
    pla_split_line(&cells, pla_text_span(&line), PLA_BLANKS);
    pla_names_free(names);
    for (size_t k = 0; k < cells.count; k++)
        pla_names_add_cell(names, pla_cell(&cells, k));
    free(*history);
    *history = pla_comment_value(pla_after(pla_text_span(&line), cells.records->comment), "filters",
                                 &value)
                   ? pla_string_of(value)
                   : nullptr;
    pla_cells_free(&cells);
    free(line.bytes);
    return unlabelled;
}

void pla_put_columns(struct pla_text *text, const struct pla_names *names, const char *label,
                     const char *history, bool unlabelled)
{
    const bool has_history = history && *history;
    if (!names->count && !has_history)
        return;
    pla_put_string(text, "# columns:");
    pla_put_names(text, names);
    if (label) {
        pla_put_char(text, ' ');
        pla_put_quoted(text, pla_span_of(label));
    }
    pla_put_format(text, "%s%s%s\n", has_history ? " # filters: " : "", has_history ? history : "",
                   unlabelled ? NO_LABEL : "");
}
