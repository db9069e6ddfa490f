#include "data/dictionary.h"

static void place(struct pla_dictionary *dictionary, struct pla_entry entry)
{
    uint64_t hash = pla_scramble(entry.key);
    while (dictionary->slots[hash & dictionary->mask].end)
        hash++;
    dictionary->slots[hash & dictionary->mask] = entry;
}

static void double_slots(struct pla_dictionary *dictionary)
{
    struct pla_entry *const old = dictionary->slots;
    const size_t count = old ? dictionary->mask + 1 : 0;
    dictionary->mask = 2 * dictionary->mask | 63;
    dictionary->slots = pla_allocate(dictionary->mask + 1, sizeof *dictionary->slots);
    for (size_t s = 0; s < count; s++)
        if (old[s].end)
            place(dictionary, old[s]);
    free(old);
}

size_t pla_add_word(struct pla_dictionary *dictionary, struct pla_span word)
{
    const size_t number = dictionary->count++;
    PLA_RESERVE(dictionary->starts, dictionary->starts_room, number + 2);
    dictionary->starts[number] = dictionary->bytes.size;
    pla_put(&dictionary->bytes, word);
    memset(pla_text_room(&dictionary->bytes, 8), 0, 8);
    dictionary->starts[number + 1] = dictionary->bytes.size;
    if (2 * dictionary->count > dictionary->mask)
        double_slots(dictionary);
    place(dictionary, (struct pla_entry){pla_word_key(pla_word(dictionary, number)),
                                         (uint32_t)word.size, (uint32_t)number + 1});
    return number;
}

void pla_dictionary_free(struct pla_dictionary *dictionary)
{
    free(dictionary->bytes.bytes);
    free(dictionary->starts);
    free(dictionary->slots);
    *dictionary = (struct pla_dictionary){};
}
