/* Reads the numbers for a histogram or for curves. */
#include "plot/charts.h"

#include "data/dataset.h"
#include "reader.h"

static struct {
    struct pla_chart *chart;
    const char *against;
    size_t most, groups_room;
    struct pla_store store;
    struct pla_dictionary groups;
    struct pla_text name;
} reading;

/* -l picks one column to draw. */
static void choose_numbers(struct pla_reader *reader)
{
    struct pla_columns *const columns = &reader->columns;
    struct pla_range x = {PLA_NONE, PLA_NONE};
    if (reader->schema.sparse)
        PLA_DIE_HERE(reader, "the rows are sparse, not columns of numbers");
    const struct pla_name_index names = pla_index_names(&reader->dialect.header);
    const char *const fault =
        reading.against ? pla_find_columns(reading.against, columns->count, &names, &x) : nullptr;
    free(names.sorted);
    if (fault || x.first != x.last)
        PLA_DIE_HERE(reader, "%s", fault ? fault : "--against takes one column");
    if (reader->selection.label)
        memset(columns->roles, PLA_EXCLUDED, columns->count);
    if (reading.against)
        columns->roles[x.first] = PLA_FEATURE;
    pla_make_label_a_feature(reader);
    reading.chart->against = reading.against ? 0 : PLA_NONE;
    for (size_t k = 0; reading.against && k < x.first; k++)
        reading.chart->against += columns->roles[k] == PLA_FEATURE;
    const size_t drawn = columns->features - (reading.against != nullptr);
    if (!drawn || drawn > reading.most)
        PLA_DIE_HERE(reader, drawn ? "the rows have too many columns; choose a column with -l"
                                   : "no column is left to draw against that one");
}

static void store_numbers(struct pla_reader *reader, struct pla_block *block)
{
    struct pla_chart *const chart = reading.chart;
    pla_store_rows(&reading.store, &block->matrix);
    for (size_t i = 0; reader->selection.id && i < block->matrix.count; i++) {
        reading.name.size = 0;
        pla_put_id(&reading.name, reader, block, i);
        const struct pla_span name = pla_padded_span(&reading.name);
        size_t group = pla_look_up(&reading.groups, name);
        if (group == PLA_NONE) {
            group = pla_add_word(&reading.groups, name);
            pla_names_add(&chart->group_names, name);
        }
        PLA_RESERVE(chart->groups, reading.groups_room, reading.store.rows.count);
        chart->groups[reader->total + i] = (uint32_t)group;
    }
}

void pla_read_chart(struct pla_chart *chart, struct pla_reader *reader, const char *against,
                    const char *by, size_t most)
{
    reading.chart = chart;
    reading.against = against;
    reading.most = most;
    /* Like an id, the column of groups may hold words and is not drawn. */
    if (reader->selection.id)
        pla_names_add(&reader->selection.excluded, pla_span_of(reader->selection.id));
    reader->selection.id = by;
    reader->begin = choose_numbers;
    reader->deliver = store_numbers;
    pla_read(reader);
    if (!reader->total)
        pla_die_of_no_rows(reader);
    chart->numbers = reading.store.rows;
    chart->names = reader->schema.names;
}

void pla_note_unshown(struct pla_chart *chart, size_t shown, size_t all)
{
    const bool is_fixed = chart->figure.x.is_fixed || chart->figure.y.is_fixed;
    if (!shown)
        pla_die(is_fixed ? "no value lies within --xrange and --yrange"
                         : "--log needs values above 0, and there are none");
    if (shown < all)
        pla_put_format(&chart->figure.notes, "Off the scale: %zu of the %zu values%s.\n",
                       all - shown, all, is_fixed ? "" : ", which are not above 0");
}
