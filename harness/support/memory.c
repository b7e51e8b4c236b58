#include "harness/support/memory.h"

#include "harness/support/error.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct kept_block {
    struct kept_block *next;
    void *block;
};

/* Keeps the blocks reachable, so that a leak checker reports only what is really lost. */
static struct kept_block *volatile kept_blocks;

void *allocated(void *pointer)
{
    if (!pointer) {
        fputs("harness: out of memory\n", stderr);
        exit(EXIT_USAGE);
    }
    return pointer;
}

void *keep_block(void *block)
{
    struct kept_block *link = allocated(malloc(sizeof *link));
    *link = (struct kept_block){kept_blocks, allocated(block)};
    kept_blocks = link;
    return link->block;
}

struct scope scope_begin(void)
{
    return (struct scope){kept_blocks};
}

void scope_end(struct scope scope)
{
    while (kept_blocks != scope.last_outside) {
        struct kept_block *link = kept_blocks;
        kept_blocks = link->next;
        free(link->block);
        free(link);
    }
}

void *keep_array(size_t count, size_t size)
{
    return keep_block(calloc(count ? count : 1, size));
}

char *keep_text(const char *text)
{
    return keep_block(strdup(text));
}

char *keep_vformat(const char *format, va_list arguments)
{
    char *text = NULL;
    return keep_block(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *keep_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = keep_vformat(format, arguments);
    va_end(arguments);
    return text;
}

/* The capacity is the next power of two, so it need not be stored. */
void *keep_room_for_one_more(void *items, size_t count, size_t size)
{
    if (count == 0)
        return keep_array(1, size);
    if ((count & (count - 1)) != 0)
        return items;
    return memcpy(keep_array(2 * count, size), items, count * size);
}
