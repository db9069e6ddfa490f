/* A hash table that numbers words in the order of their first use. */
#ifndef PLA_DICTIONARY_H
#define PLA_DICTIONARY_H

#include "random.h"

struct pla_entry {
    uint64_t key;       /* a word of up to eight bytes, or the hash of a longer one */
    uint32_t size, end; /* the latter is its number plus one, and 0 in a free slot */
};

struct pla_dictionary {
    struct pla_text bytes; /* of all the words, one after another */
    size_t *starts, count, starts_room;
    struct pla_entry *slots;
    size_t mask;
};

static inline struct pla_span pla_word(const struct pla_dictionary *dictionary, size_t number)
{
    const size_t *const start = dictionary->starts + number;
    return (struct pla_span){dictionary->bytes.bytes + start[0], start[1] - start[0]};
}

/* Words are read eight bytes at a time, so that many must be readable after each one. */
static inline uint64_t pla_head_of(struct pla_span word)
{
    return word.size ? pla_load_word(word.bytes) << (64 - 8 * PLA_MIN(word.size, 8)) : 0;
}

/* A text as such a word. */
static inline struct pla_span pla_padded_span(struct pla_text *text)
{
    memset(pla_text_room(text, sizeof(uint64_t)), 0, sizeof(uint64_t));
    return pla_text_span(text);
}

static inline uint64_t pla_word_key(struct pla_span word)
{
    uint64_t key = pla_head_of(word);
    for (size_t at = 8; at < word.size; at += 8)
        key = pla_scramble(key) + pla_head_of(pla_after(word, at));
    return key;
}

/* Returns the word's number, or PLA_NONE. */
static inline size_t pla_look_up(const struct pla_dictionary *dictionary, struct pla_span word)
{
    const uint64_t key = pla_word_key(word);
    for (uint64_t hash = pla_scramble(key); dictionary->count; hash++) {
        const struct pla_entry *const entry = &dictionary->slots[hash & dictionary->mask];
        if (!entry->end ||
            (entry->key == key && entry->size == word.size &&
             (word.size <= 8 || pla_same(word, pla_word(dictionary, entry->end - 1)))))
            return (size_t)entry->end - 1;
    }
    return PLA_NONE;
}

/* Adds a word that is new, and returns its number. */
size_t pla_add_word(struct pla_dictionary *dictionary, struct pla_span word);
void pla_dictionary_free(struct pla_dictionary *dictionary);

#endif
