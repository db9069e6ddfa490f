#include "cells.h"

#include "input.h"

void pla_split_line(struct pla_cells *cells, struct pla_span line, char separator)
{
    const size_t size = line.size + 1 + 3 * (size_t)PLA_PADDING;
    char *const copy = (char *)memset(pla_text_room(&cells->copy, size), 0, size) + PLA_PADDING;
    for (size_t i = 0; i < line.size; i++)
        copy[i] = (char)(line.bytes[i] == '\n' || line.bytes[i] == '\r' ? ' ' : line.bytes[i]);
    copy[line.size] = '\n';
    PLA_KERNEL(pla_split)
    (cells, (struct pla_span){copy, line.size + 1},
     (struct pla_syntax){.separator = separator, .comment = '#'});
    cells->count = line.size ? cells->records->count : 0;
}

void pla_cells_free(struct pla_cells *cells)
{
    free(cells->starts);
    free(cells->ends);
    free(cells->records);
    free(cells->copy.bytes);
}

struct pla_span pla_record_text(const struct pla_cells *cells, const struct pla_record *record)
{
    return pla_trim((struct pla_span){cells->text + record->start, record->end - record->start});
}

size_t pla_filled(const struct pla_cells *cells, const struct pla_record *record)
{
    size_t count = record->count;
    while (count && !pla_trim(pla_cell(cells, record->first + count - 1)).size)
        count--;
    return count;
}

void pla_put_unquoted(struct pla_text *text, struct pla_span cell)
{
    const char quote = pla_quote_of(cell);
    cell = pla_trim(cell);
    for (size_t i = 0; i < cell.size; i++) {
        pla_put_char(text, cell.bytes[i]);
        i += cell.bytes[i] == quote && cell.bytes[i + 1] == quote;
    }
}

void pla_put_quoted(struct pla_text *text, struct pla_span content)
{
    bool needed = !content.size || strchr("'#%@!", content.bytes[0]);
    for (size_t i = 0; i < content.size; i++)
        needed |= strchr(PLA_SEPARATORS "\":", content.bytes[i]) != nullptr;
    pla_put_string(text, needed ? "\"" : "");
    for (size_t i = 0; i < content.size; i++) {
        if (content.bytes[i] == '"')
            pla_put_char(text, '"');
        pla_put_char(text, content.bytes[i]);
    }
    pla_put_string(text, needed ? "\"" : "");
}

void pla_names_add_cell(struct pla_names *names, struct pla_span cell)
{
    struct pla_text name = {};
    pla_put_unquoted(&name, cell);
    for (size_t i = 0; i < name.size; i++)
        name.bytes[i] = (char)(name.bytes[i] == '\n' ? ' ' : name.bytes[i]);
    pla_names_add(names, pla_trim(pla_text_span(&name)));
    free(name.bytes);
}

void pla_names_parse(struct pla_names *names, struct pla_span list, char separator)
{
    struct pla_cells cells = {};
    pla_split_line(&cells, list, separator);
    for (size_t k = 0; k < cells.count; k++)
        pla_names_add_cell(names, pla_cell(&cells, k));
    pla_cells_free(&cells);
}

void pla_put_names(struct pla_text *text, const struct pla_names *names)
{
    for (size_t k = 0; k < names->count; k++) {
        pla_put_char(text, ' ');
        pla_put_quoted(text, pla_span_of(names->items[k]));
    }
}

const char *pla_show_names(char shown[PLA_SHOWN_ROOM], const struct pla_names *names)
{
    struct pla_text text = {};
    pla_put_names(&text, names);
    pla_show(shown, pla_trim(pla_text_span(&text)));
    free(text.bytes);
    return shown;
}
