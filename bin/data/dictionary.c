#include "data/dictionary.h"

static void place(struct pla_dictionary *dictionary, size_t number)
{
    const struct pla_span word = pla_word(dictionary, number);
    *pla_entry_for(dictionary, word) =
        (struct pla_entry){pla_head_of(word), (uint32_t)word.size, (uint32_t)number + 1};
}

size_t pla_add_word(struct pla_dictionary *dictionary, struct pla_span word)
{
    const size_t number = dictionary->count++;
    PLA_RESERVE(dictionary->starts, dictionary->starts_room, number + 2);
    dictionary->starts[number] = dictionary->bytes.size;
    pla_put(&dictionary->bytes, word);
    memset(pla_text_room(&dictionary->bytes, 8), 0, 8);
    dictionary->starts[number + 1] = dictionary->bytes.size;
    if (2 * dictionary->count > dictionary->mask) {
        dictionary->mask = 2 * dictionary->mask | 63;
        free(dictionary->slots);
        dictionary->slots = pla_allocate(dictionary->mask + 1, sizeof *dictionary->slots);
        for (size_t earlier = 0; earlier < number; earlier++)
            place(dictionary, earlier);
    }
    place(dictionary, number);
    return number;
}

void pla_dictionary_free(struct pla_dictionary *dictionary)
{
    free(dictionary->bytes.bytes);
    free(dictionary->starts);
    free(dictionary->slots);
    *dictionary = (struct pla_dictionary){0};
}
