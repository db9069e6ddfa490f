/* A byte that is not UTF-8 is read as Latin-1. */
#include "encode/words.h"

#include "data/dictionary.h"

static uint32_t next_character(struct pla_span text, size_t *at)
{
    const unsigned char *const bytes = (const unsigned char *)text.bytes + (*at)++;
    const size_t more = (size_t)(*bytes >= 0xc2) + (*bytes >= 0xe0) + (*bytes >= 0xf0);
    if (!more || *bytes > 0xf4 || *at + more > text.size)
        return *bytes;
    uint32_t c = *bytes & (0x3fU >> more);
    for (size_t k = 1; k <= more; k++) {
        if (bytes[k] >> 6 != 2)
            return *bytes;
        c = c << 6 | (bytes[k] & 0x3fU);
    }
    *at += more;
    return c < 0x80 ? ' ' : c;
}

/* Writes at most twice as many bytes as were read. */
static char *put_character(char *out, uint32_t c)
{
    unsigned more = (unsigned)(c >= 0x80) + (c >= 0x800) + (c >= 0x10000);
    *out++ = (char)(more ? 0xff80U >> more | c >> 6 * more : c);
    while (more--)
        *out++ = (char)(0x80 | (c >> 6 * more & 0x3f));
    return out;
}

/* Of the Latin, Greek and Cyrillic alphabets, by the order of their blocks in Unicode. */
static uint32_t lower_case(uint32_t c)
{
    static const struct {
        uint16_t first, last, step, small; /* the last is the first one's small letter */
    } capitals[] = {{0x41, 0x5a, 1, 0x61},    {0xc0, 0xd6, 1, 0xe0},      {0xd8, 0xde, 1, 0xf8},
                    {0x100, 0x12e, 2, 0x101}, {0x130, 0x130, 1, 0x69},    {0x139, 0x147, 2, 0x13a},
                    {0x14a, 0x176, 2, 0x14b}, {0x179, 0x17d, 2, 0x17a},   {0x18f, 0x18f, 1, 0x259},
                    {0x1a0, 0x1a0, 1, 0x1a1}, {0x1af, 0x1af, 1, 0x1b0},   {0x1f8, 0x21e, 2, 0x1f9},
                    {0x386, 0x386, 1, 0x3ac}, {0x388, 0x38a, 1, 0x3ad},   {0x38c, 0x38c, 1, 0x3cc},
                    {0x38e, 0x38f, 1, 0x3cd}, {0x391, 0x3ab, 1, 0x3b1},   {0x3c2, 0x3c2, 1, 0x3c3},
                    {0x400, 0x40f, 1, 0x450}, {0x410, 0x42f, 1, 0x430},   {0x48a, 0x4be, 2, 0x48b},
                    {0x4d0, 0x52e, 2, 0x4d1}, {0x1ea0, 0x1ef8, 2, 0x1ea1}};
    for (size_t i = 0; i < PLA_COUNT(capitals) && c >= capitals[i].first; i++)
        if (c <= capitals[i].last && (c - capitals[i].first) % capitals[i].step == 0)
            return c - capitals[i].first + capitals[i].small;
    return c;
}

/* Joins a small letter to a combining accent, as macOS leaves them apart; or else returns 0. */
static uint32_t compose(uint32_t letter, uint32_t accent)
{
    static const struct {
        uint32_t accent;
        const char *letters, *composed;
    } accents[] = {{0x300, "aeiou", "àèìòù"}, {0x301, "aceinosuyz", "áćéíńóśúýź"},
                   {0x302, "aeiou", "âêîôû"}, {0x303, "ano", "ãñõ"},
                   {0x306, "ag", "ăğ"},       {0x308, "aeiouy", "äëïöüÿ"},
                   {0x30a, "au", "åů"},       {0x30c, "cdenrstz", "čďěňřšťž"},
                   {0x327, "cst", "çşţ"},     {0x328, "ae", "ąę"}};
    for (size_t i = 0; i < PLA_COUNT(accents); i++) {
        const char *const found = accents[i].accent == accent && letter >= 'a' && letter <= 'z'
                                      ? strchr(accents[i].letters, (int)letter)
                                      : nullptr;
        if (found)
            return next_character(pla_span_of(accents[i].composed),
                                  &(size_t){2 * (size_t)(found - accents[i].letters)});
    }
    return 0;
}

struct pla_span pla_level_key(struct pla_text *text, struct pla_span content)
{
    text->size = 0;
    content = pla_trim(content);
    while (content.size > 1 && content.bytes[content.size - 1] == '.')
        content.size--;
    char *out = pla_text_room(text, 2 * content.size);
    bool after_blank = false;
    for (size_t at = 0; at < content.size;) {
        uint32_t c = next_character(content, &at);
        /* East Asian keyboards have wide forms of the ASCII characters. */
        c -= c > 0xff00 && c < 0xff5f ? 0xfee0 : 0;
        const uint32_t composed = c >= 0x300 && out > text->bytes && !after_blank
                                      ? compose((unsigned char)out[-1], c)
                                      : 0;
        out -= composed != 0;
        c = composed ? composed : c;
        const bool is_blank = c <= ' ' || c == 0xa0;
        if (!is_blank && after_blank && out > text->bytes)
            *out++ = ' ';
        out = is_blank ? out : put_character(out, lower_case(c));
        after_blank = is_blank;
    }
    text->size = (size_t)(out - text->bytes);
    return pla_padded_span(text);
}

/* A symbol is a word by itself. UNSPACED letters are those of scripts that have no blanks. */
enum character_kind { SEPARATOR, LETTER, SYMBOL, UNSPACED };

static enum character_kind kind_of(uint32_t c)
{
    static const struct {
        uint32_t end;
        enum character_kind kind;
    } blocks[] = {
        {0xc0, SEPARATOR},   {0xe00, LETTER},     {0xf00, UNSPACED},      /* Thai, Lao */
        {0x1000, LETTER},    {0x10a0, UNSPACED},                          /* Burmese */
        {0x1780, LETTER},    {0x1800, UNSPACED},                          /* Khmer */
        {0x2000, LETTER},    {0x2070, SEPARATOR}, {0x2c00, SYMBOL},       /* punctuation, signs */
        {0x2e00, LETTER},    {0x3040, SEPARATOR}, {0xa000, UNSPACED},     /* kana, Chinese */
        {0xac00, LETTER},    {0xd800, UNSPACED},                          /* Korean */
        {0xfe00, LETTER},    {0xfe70, SEPARATOR}, {0xfeff, LETTER},       /* small forms */
        {0xff10, SEPARATOR}, {0xff1a, UNSPACED},  {0xff21, SEPARATOR},    /* wide digits */
        {0x1f000, UNSPACED}, {0x20000, SYMBOL},   {UINT32_MAX, UNSPACED}, /* emoji, rare Chinese */
    };
    /* These are the commas and stops of Arabic and of the Indian scripts. */
    if (c > 0x600 &&
        (c == 0x60c || c == 0x61b || c == 0x61f || c == 0x6d4 || c == 0x964 || c == 0x965))
        return SEPARATOR;
    size_t b = 0;
    while (c >= blocks[b].end)
        b++;
    return blocks[b].kind;
}

static bool is_ascii_letter_or_digit(char c)
{
    return ((unsigned char)((c | 32) - 'a') < 26) | ((unsigned char)(c - '0') < 10);
}

/* An empty word is written too, but not counted, so that there is no branch to mispredict. */
static inline struct pla_span *add_word(struct pla_span *next, const char *start, const char *end)
{
    *next = (struct pla_span){start, (size_t)(end - start)};
    return next + (start < end);
}

/* With no blanks to go by, each character is a word, and so is each pair of neighbours. */
void pla_split_words(struct pla_words *words, struct pla_span text)
{
    char *out = pla_text_room(&words->bytes, 2 * text.size + sizeof(uint64_t));
    const char *word = out, *unspaced = nullptr;
    PLA_RESERVE(words->items, words->room, text.size + 2);
    struct pla_span *next = words->items;
    for (size_t at = 0; at < text.size;) {
        if ((unsigned char)text.bytes[at] < 0x80) {
            const char c = text.bytes[at++];
            const size_t is_letter = is_ascii_letter_or_digit(c);
            /* Setting this bit lowers a letter, and digits have it already. */
            *out = (char)(c | 32);
            next = add_word(next, word, word + ((size_t)(out - word) & (is_letter - 1)));
            word += (size_t)(out - word) & (is_letter - 1);
            out += is_letter;
            unspaced = nullptr;
            continue;
        }
        const uint32_t c = next_character(text, &at);
        const enum character_kind kind = kind_of(c);
        const char *const start = out;
        if (kind != SEPARATOR)
            out = put_character(out, lower_case(c));
        if (kind != LETTER) {
            next = add_word(next, word, start);
            next = add_word(next, start, out);
            word = out;
        }
        if (kind == UNSPACED && unspaced)
            next = add_word(next, unspaced, out);
        unspaced = kind == UNSPACED ? start : nullptr;
    }
    words->count = (size_t)(add_word(next, word, out) - words->items);
}
