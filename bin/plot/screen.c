#include "plot/screen.h"

#include <math.h>

#include "plot/glyphs.h"

size_t pla_cell_along(const struct pla_axis *axis, double value, size_t count)
{
    return (size_t)fmax(0, fmin((double)count - 1, pla_axis_share(axis, value) * (double)count));
}

char *pla_screen_at(struct pla_screen *screen, const struct pla_figure *figure,
                    struct pla_point point)
{
    if (!pla_figure_shows(figure, point))
        return &screen->outside;
    return &screen->cells[pla_cell_along(&figure->y, point.y, PLA_SCREEN_ROWS)]
                         [pla_cell_along(&figure->x, point.x, PLA_SCREEN_COLUMNS)];
}

char pla_symbol_of(size_t class)
{
    static const char symbols[] = "ox+#@%&=abcdefghkmnpqrstuvwyz";
    return symbols[class % (sizeof symbols - 1)];
}

/* Appends users' text, with nothing in it that a terminal would obey. */
static void put_harmless(struct pla_text *text, const char *words)
{
    for (struct pla_span rest = pla_span_of(words); rest.size;)
        pla_put(text, pla_take_glyph(&rest));
}

static void put_line(struct pla_text *text, int indent, const char *words)
{
    if (!words)
        return;
    pla_put_format(text, "%*s", indent, "");
    put_harmless(text, words);
    pla_put_char(text, '\n');
}

static void put_x_axis(struct pla_text *text, const struct pla_axis *axis, int indent)
{
    const struct pla_ticks ticks = pla_ticks_of(axis, 8);
    char line[PLA_SCREEN_COLUMNS];
    memset(line, '-', sizeof line);
    for (size_t k = 0; k < ticks.count; k++)
        line[pla_cell_along(axis, ticks.values[k], PLA_SCREEN_COLUMNS)] = '+';
    pla_put_format(text, "%*s+%.*s\n", indent - 1, "", PLA_SCREEN_COLUMNS, line);
    int used = 0;
    for (size_t k = 0; k < ticks.count; k++) {
        const int size = (int)strlen(ticks.texts[k]);
        const int end = indent + (int)pla_cell_along(axis, ticks.values[k], PLA_SCREEN_COLUMNS) +
                        (size + 1) / 2;
        if (end - size > used) {
            pla_put_format(text, "%*s", end - used, ticks.texts[k]);
            used = end;
        }
    }
    pla_put_char(text, '\n');
    const int spare = PLA_SCREEN_COLUMNS - (int)PLA_MIN(strlen(axis->name), PLA_SCREEN_COLUMNS);
    put_line(text, indent + spare / 2, axis->name);
}

void pla_put_screen(struct pla_text *text, const struct pla_screen *screen,
                    const struct pla_figure *figure, struct pla_span legend)
{
    const struct pla_ticks ticks = pla_ticks_of(&figure->y, 7);
    const char *labels[PLA_SCREEN_ROWS] = {};
    int width = 0;
    for (size_t k = 0; k < ticks.count; k++) {
        labels[pla_cell_along(&figure->y, ticks.values[k], PLA_SCREEN_ROWS)] = ticks.texts[k];
        width = PLA_MAX(width, (int)strlen(ticks.texts[k]));
    }
    put_line(text, 0, figure->title);
    put_line(text, 0, figure->y.name);
    for (size_t row = PLA_SCREEN_ROWS; row-- > 0;) {
        size_t end = PLA_SCREEN_COLUMNS;
        while (end && !screen->cells[row][end - 1])
            end--;
        pla_put_format(text, "%*s %c", width, labels[row] ? labels[row] : "",
                       labels[row] ? '+' : '|');
        for (size_t column = 0; column < end; column++)
            pla_put_char(text,
                         (char)(screen->cells[row][column] ? screen->cells[row][column] : ' '));
        pla_put_char(text, '\n');
    }
    put_x_axis(text, &figure->x, width + 2);
    pla_put(text, legend);
    pla_put(text, pla_text_span(&figure->notes));
}

void pla_put_text_key(struct pla_text *legend, char symbol, const char *words)
{
    const bool is_first = !legend->size;
    legend->size -= !is_first;
    pla_put_format(legend, "%s%c ", is_first ? "" : "   ", symbol);
    put_harmless(legend, words);
    pla_put_char(legend, '\n');
}
