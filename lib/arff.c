#include "arff.h"

#include "cells.h"
#include "comments.h"
#include "kinds.h"
#include "messages.h"

/* `rest` follows "@attribute". A list of levels may touch the name, as in "sky{fog,sun}". */
static void declare(struct pla_dialect *dialect, struct pla_span rest)
{
    struct pla_text line = {};
    struct pla_names words = {};
    pla_put(&line, rest);
    line.size = pla_unescape_arff(pla_text_room(&line, 1) - line.size, line.size);
    char *const brace = strchr("'\"", *rest.bytes) ? nullptr : memchr(line.bytes, '{', line.size);
    if (brace)
        *brace = ' ';
    pla_names_parse(&words, pla_text_span(&line), PLA_BLANKS);
    const struct pla_span type = pla_span_of(words.count > 1 ? words.items[1] : "");
    const size_t k = dialect->declared ? dialect->header.count : 0;
    if (!k)
        pla_names_free(&dialect->header);
    pla_names_add(&dialect->header, pla_span_of(words.count ? words.items[0] : ""));
    PLA_RESERVE(dialect->declared, dialect->declared_room, k + 1);
    dialect->declared[k] = brace || pla_begins(type, "{") || pla_among(type, "string") ? PLA_WORD
                           : pla_among(type, "date") ? PLA_NUMBERLIKE
                                                     : PLA_NUMBER;
    pla_names_free(&words);
    free(line.bytes);
}

void pla_read_arff_line(struct pla_dialect *dialect, const struct pla_input *input,
                        struct pla_span line)
{
    const struct pla_span keyword = {line.bytes, PLA_MIN(strcspn(line.bytes, " \t\n"), line.size)};
    const struct pla_span rest = pla_trim(pla_after(line, keyword.size));
    if (pla_among(keyword, "@relation @attribute @data"))
        dialect->syntax.comment = '%';
    if (pla_among(keyword, "@attribute") && rest.size)
        declare(dialect, rest);
    if (pla_among(keyword, "@data") && rest.size && *rest.bytes != '%')
        pla_die_at(input->name, input->line, "put the row on a line after @data");
    if (dialect->syntax.comment == '%' && !pla_is_comment(line) && line.bytes[line.size - 1] == '}')
        pla_die_at(input->name, input->line,
                   "sparse ARFF and its weights in braces are not read; save the rows as CSV");
}

char pla_arff_separator(const struct pla_reader *reader, size_t first_row)
{
    const char *const row = pla_input_lines(&reader->input).bytes + first_row;
    const char given = reader->selection.separator;
    return (char)(given ? given : row[strcspn(row, ",\n")] == ',' ? ',' : PLA_BLANKS);
}

size_t pla_unescape_arff(char *text, size_t size)
{
    size_t kept = 0;
    char quote = '\0', before = '\n';
    for (size_t at = 0; at < size; at++) {
        char c = text[at];
        if (quote && c == '\\' && at + 1 < size && text[at + 1] != '\n') {
            c = text[++at];
            if (c == quote)
                text[kept++] = c;
            c = (char)(strchr("nrt", c) ? ' ' : c);
        } else if (c == '\n' || c == quote) {
            quote = '\0';
        } else if (!quote && (c == '\'' || c == '"') && strchr("\n\t ,'\"", before)) {
            quote = c;
        }
        text[kept++] = before = c;
    }
    return kept;
}
