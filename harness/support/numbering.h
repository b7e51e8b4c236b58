/* Numbers texts from 0, in the order in which they are first seen. It takes any number of them. */
#ifndef LOCKBENCH_HARNESS_SUPPORT_NUMBERING_H
#define LOCKBENCH_HARNESS_SUPPORT_NUMBERING_H

#include "harness/support/words.h"

/* Zeroed, it is empty. */
struct numbering {
    struct words texts; /* by number */
    size_t *slots;      /* a hash table of numbers plus one */
    size_t slot_count;
};

/* texts.count if the text has no number. */
size_t numbering_find(const struct numbering *numbering, const char *text);
/* A new text is copied, and gets the next number. */
size_t number_of(struct numbering *numbering, const char *text);

#endif
