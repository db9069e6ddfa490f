/* Memory, text, lists of names, threads and the choice of instruction set. */
#ifndef PLA_BASE_H
#define PLA_BASE_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define PLA_COUNT(array) (sizeof(array) / sizeof *(array))
#define PLA_MIN(a, b) ((a) < (b) ? (a) : (b))
#define PLA_MAX(a, b) ((a) > (b) ? (a) : (b))
#define PLA_PRINTF(string, first) __attribute__((format(printf, string, first)))

/* An index that refers to nothing. */
#define PLA_NONE SIZE_MAX

/* memory.c. These exit if memory runs out, so the code behind pla.h uses malloc instead. */

enum { PLA_ALIGNMENT = 64 };

/* Returns `count` zeroed items. Those that vector kernels will load should be aligned. */
void *pla_allocate(size_t count, size_t size);
void *pla_allocate_aligned(size_t count, size_t size);
void *pla_duplicate(const void *items, size_t count, size_t size);
/* Returns the array with room for at least `need` items, and updates *room. */
void *pla_grow(void *items, size_t *room, size_t need, size_t size);

#define PLA_RESERVE(items, room, need)                                                             \
    ((need) > (room) ? (void)((items) = pla_grow(items, &(room), need, sizeof *(items))) : (void)0)

/* text.c. A span borrows its bytes; a text owns them, and grows. */

struct pla_span {
    const char *bytes;
    size_t size;
};

struct pla_text {
    char *bytes;
    size_t size, room;
};

static inline struct pla_span pla_span_of(const char *string)
{
    return (struct pla_span){string, strlen(string)};
}

static inline struct pla_span pla_text_span(const struct pla_text *text)
{
    return (struct pla_span){text->bytes ? text->bytes : "", text->size};
}

static inline struct pla_span pla_after(struct pla_span span, size_t skipped)
{
    return (struct pla_span){span.bytes + skipped, span.size - skipped};
}

static inline bool pla_same(struct pla_span a, struct pla_span b)
{
    return a.size == b.size && memcmp(a.bytes, b.bytes, a.size) == 0;
}

static inline bool pla_is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static inline bool pla_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Returns the end of the text, with room for `more` bytes after it. */
static inline char *pla_text_room(struct pla_text *text, size_t more)
{
    PLA_RESERVE(text->bytes, text->room, text->size + more + 1);
    return text->bytes + text->size;
}

static inline void pla_put(struct pla_text *text, struct pla_span span)
{
    memcpy(pla_text_room(text, span.size), span.bytes, span.size);
    text->size += span.size;
}

static inline void pla_put_char(struct pla_text *text, char c)
{
    *pla_text_room(text, 1) = c;
    text->size++;
}

bool pla_begins(struct pla_span span, const char *prefix);
bool pla_holds(struct pla_span span, char c);
size_t pla_count_of(struct pla_span span, char c);
/* Names are the same whatever their case or outer blanks. */
bool pla_same_name(struct pla_span a, struct pla_span b);
/* True if the span is one of these blank-separated words, in any case. */
bool pla_among(struct pla_span span, const char *words);
struct pla_span pla_trim(struct pla_span span);
/* The choice at this place in "a|b|c", which is empty past the last. */
struct pla_span pla_choice_at(const char *choices, size_t place);
/* The place of a choice, or PLA_NONE. */
size_t pla_find_choice(const char *choices, const char *text);
/* Returns a copy for the caller to free. */
char *pla_string_of(struct pla_span span);
void pla_put_string(struct pla_text *text, const char *string);
void pla_put_format(struct pla_text *text, const char *format, ...) PLA_PRINTF(2, 3);
/* Returns the text as a C string, valid until it next changes. */
const char *pla_text_string(struct pla_text *text);

/* Users' text made fit for a message: control bytes escaped, and cut short if long. */
enum { PLA_SHOWN_ROOM = 200, PLA_MESSAGE_ROOM = 1024 };
const char *pla_show(char shown[PLA_SHOWN_ROOM], struct pla_span span);
#define PLA_SHOW(span) pla_show((char[PLA_SHOWN_ROOM]){0}, span)
#define PLA_SHOW_STRING(string) PLA_SHOW(pla_span_of(string))

/* Replaces each control character that is not among those `kept` with question marks. */
void pla_hide_controls(char *bytes, size_t size, const char *kept);

/* A list of column names or labels. */
struct pla_names {
    char **items;
    size_t count, room;
};

void pla_names_add(struct pla_names *names, struct pla_span name);
void pla_names_copy(struct pla_names *to, const struct pla_names *from);
/* Returns the first place of the name from `from` on, or PLA_NONE. */
size_t pla_names_find(const struct pla_names *names, const char *name, size_t from);
bool pla_names_equal(const struct pla_names *a, const struct pla_names *b);
/* The first place that both lists have and where they differ by more than case, or PLA_NONE. */
size_t pla_names_differ(const struct pla_names *a, const struct pla_names *b);
bool pla_names_match(const struct pla_names *names, const char *name);
void pla_names_free(struct pla_names *names);

/* For looking up many names in a long list. The caller frees `sorted`. */
struct pla_name_index {
    const struct pla_names *names;
    char ***sorted; /* the list's items, by name whatever its case */
};

struct pla_name_index pla_index_names(const struct pla_names *names);
/* Returns the place of a name, or PLA_NONE. Its exact spelling comes first. *twin is any other. */
size_t pla_look_up_name(const struct pla_name_index *index, struct pla_span name, size_t *twin);

/* parallel.c */

enum { PLA_MOST_THREADS = 256 };

/* In cores, rounded up: the least quota of the cgroups listed in that file, and of those above. */
size_t pla_cpu_quota(const char *groups, const char *root);
/* One for each core that the process may use and has the CPU quota for, unless set. */
size_t pla_threads(void);
void pla_set_threads(size_t count);

/* Lets numbered jobs through one at a time and in order, so results never depend on timing. */
struct pla_turn {
    size_t job;
    pthread_mutex_t lock;
    pthread_cond_t changed;
};

#define PLA_FIRST_TURN ((struct pla_turn){0, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER})

void pla_await_turn(struct pla_turn *turn, size_t job);
void pla_pass_turn(struct pla_turn *turn);

/* `worker` is below PLA_MOST_THREADS, and no two jobs hold the same one at once. */
typedef void pla_job(void *context, size_t job, size_t worker);

/*
 * Calls `work` for `count` jobs, several at a time, and then `deliver`, if any, for each in turn.
 */
void pla_parallel(size_t count, pla_job *work, pla_job *deliver, void *context);

/* cpu.c. Each file named *_simd.c is compiled once for each of these instruction sets. */

enum pla_cpu { PLA_PORTABLE, PLA_AVX2, PLA_AVX512 };
#define PLA_CPU_NAMES "portable|avx2|avx512"

/* The set in use. It starts as the best that the machine has, and may be lowered. */
extern enum pla_cpu pla_cpu;

/* Declares a kernel, and picks its version for the set in use. All versions give one result. */
#define PLA_DECLARE_KERNEL(type, name) type name##_portable, name##_avx2, name##_avx512
#ifdef __x86_64__
#define PLA_KERNEL(name)                                                                           \
    (pla_cpu == PLA_AVX512 ? name##_avx512 : pla_cpu == PLA_AVX2 ? name##_avx2 : name##_portable)
#else
#define PLA_KERNEL(name) name##_portable
#endif

#endif
