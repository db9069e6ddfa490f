/* A picture made of characters, for an 80-column terminal. */
#ifndef PLA_SCREEN_H
#define PLA_SCREEN_H

#include "plot/axis.h"

constexpr int PLA_SCREEN_COLUMNS = 66;
constexpr int PLA_SCREEN_ROWS = 20;

/* Row 0 is at the bottom. A cell left 0 is blank. */
struct pla_screen {
    char cells[PLA_SCREEN_ROWS][PLA_SCREEN_COLUMNS];
    char outside; /* takes what is drawn beyond the axes */
};

/* Which of `count` cells along the axis holds the value. */
size_t pla_cell_along(const struct pla_axis *axis, double value, size_t count);
char *pla_screen_at(struct pla_screen *screen, const struct pla_figure *figure,
                    struct pla_point point);
char pla_symbol_of(size_t class);

/* Adds a symbol and its meaning to a legend of one line. */
void pla_put_text_key(struct pla_text *legend, char symbol, const char *words);
/* The title, the cells within their axes, a legend that is already harmless, and the notes. */
void pla_put_screen(struct pla_text *text, const struct pla_screen *screen,
                    const struct pla_figure *figure, struct pla_span legend);

#endif
