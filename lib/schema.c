#include "schema.h"

uint32_t pla_first_index(const struct pla_schema *schema)
{
    return !schema->biased && pla_column_of(&schema->indexes, 0) == PLA_NO_COLUMN;
}

size_t pla_dense_width(const struct pla_schema *schema)
{
    if (!schema->sparse)
        return schema->width;
    size_t end = 1;
    for (size_t column = 0; column < schema->width; column++)
        end = PLA_MAX(end, (size_t)pla_index_at(schema, column) + 1);
    return end - pla_first_index(schema);
}

void pla_copy_indexes(struct pla_indexes *to, const struct pla_schema *schema)
{
    for (size_t column = 0; column < schema->width; column++)
        pla_indexes_add(to, pla_index_at(schema, column));
}
