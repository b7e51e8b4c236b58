/* A writer wakes one waiter, so readers who queued behind it do not enter together. */
#include "suspect.h"

#define WRITER (1U << 31)

static void acquire(ARGUMENTS)
{
    for (unsigned seen = 0; !atomic_compare_exchange_strong((atomic_uint *)lock, &seen, WRITER);
         seen = 0)
        futex(lock, FUTEX_WAIT, seen);
}

static void release(ARGUMENTS)
{
    atomic_store((atomic_uint *)lock, 0);
    futex(lock, FUTEX_WAKE, FAULT(1, INT_MAX));
}

static void acquire_shared(ARGUMENTS)
{
    for (;;) {
        unsigned seen = atomic_load((atomic_uint *)lock);
        if (seen & WRITER)
            futex(lock, FUTEX_WAIT, seen);
        else if (atomic_compare_exchange_strong((atomic_uint *)lock, &seen, seen + 1))
            return;
    }
}

static void release_shared(ARGUMENTS)
{
    if (atomic_fetch_sub_explicit((atomic_uint *)lock, 1, memory_order_seq_cst) == 1)
        futex(lock, FUTEX_WAKE, INT_MAX);
}

SUSPECT(atomic_uint, .capabilities = LB_SLEEPS | LB_SHARED_MODE, .acquire_shared = acquire_shared,
        .release_shared = release_shared);
