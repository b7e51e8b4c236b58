/* A lock in the style before C11, which releases with a volatile store and no barrier. */
#include "suspect.h"

static void acquire(ARGUMENTS)
{
    volatile int *word = lock;
    SPIN_WHILE(*word || __sync_lock_test_and_set(word, 1));
}

static void release(ARGUMENTS)
{
    FAULT((void)0, __sync_synchronize());
    *(volatile int *)lock = 0;
}

SUSPECT(int);
