/*
 * Memory that is kept until its scope ends. Plans, records and documents are built once and read to
 * the end, so nothing frees them singly. The outermost scope is the command. Work that is repeated,
 * such as a trial, takes a scope of its own: a growing coordinator makes every fork slower.
 */
#ifndef LOCKBENCH_HARNESS_SUPPORT_MEMORY_H
#define LOCKBENCH_HARNESS_SUPPORT_MEMORY_H

#include <stdarg.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Ends the program with a message if an allocation returned NULL. */
void *allocated(void *pointer) __attribute__((returns_nonnull));

struct scope {
    const struct kept_block *last_outside;
};

/* Scopes nest. Nothing that outlives one may be made or grown within it. */
struct scope scope_begin(void);
void scope_end(struct scope scope);

/* Zeroed. */
void *keep_array(size_t count, size_t size) __attribute__((returns_nonnull));
#define KEEP(type, count) ((type *)keep_array(count, sizeof(type)))

/* Takes over a block from malloc. */
void *keep_block(void *block) __attribute__((returns_nonnull));

char *keep_text(const char *text) __attribute__((returns_nonnull));
char *keep_vformat(const char *format, va_list arguments)
    __attribute__((format(printf, 1, 0), returns_nonnull));
char *keep_format(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

void *keep_room_for_one_more(void *items, size_t count, size_t size)
    __attribute__((returns_nonnull));

/* Points to a new zeroed element at the end of an array that only APPEND has grown. */
#define APPEND(items, count)                                                                       \
    ((items) = keep_room_for_one_more(items, count, sizeof(__typeof__(*(items)))),                 \
     &(items)[(count)++])

#endif
