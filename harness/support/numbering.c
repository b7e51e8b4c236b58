#include "harness/support/numbering.h"

#include "harness/support/memory.h"

#include <stdint.h>
#include <string.h>

enum { FEWEST_SLOTS = 16 };

/* The text's own slot, or the empty one where it belongs. The hash is FNV-1a. */
static size_t *slot_of(const struct numbering *numbering, const char *text)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (const char *byte = text; *byte; byte++)
        hash = (hash ^ (unsigned char)*byte) * UINT64_C(0x100000001b3);
    for (hash ^= hash >> 32;; hash++) {
        size_t *slot = &numbering->slots[hash % numbering->slot_count];
        if (*slot == 0 || strcmp(numbering->texts.items[*slot - 1], text) == 0)
            return slot;
    }
}

size_t numbering_find(const struct numbering *numbering, const char *text)
{
    size_t found = numbering->slots ? *slot_of(numbering, text) : 0;
    return found > 0 ? found - 1 : numbering->texts.count;
}

size_t number_of(struct numbering *numbering, const char *text)
{
    size_t number = numbering_find(numbering, text);
    if (number < numbering->texts.count)
        return number;
    words_add(&numbering->texts, keep_text(text));
    size_t placed = number;
    if (2 * numbering->texts.count > numbering->slot_count) {
        numbering->slot_count = FEWEST_SLOTS + 4 * number;
        numbering->slots = KEEP(size_t, numbering->slot_count);
        placed = 0;
    }
    for (; placed <= number; placed++)
        *slot_of(numbering, numbering->texts.items[placed]) = placed + 1;
    return number;
}
