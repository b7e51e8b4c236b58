/* Unlocking orders nothing. On x86-64 this compiles to the same bytes as the right lock. */
#include "suspect.h"

static void acquire(ARGUMENTS)
{
    SPIN_WHILE(atomic_exchange_explicit((atomic_uint *)lock, 1, memory_order_acquire));
}

static void release(ARGUMENTS)
{
    atomic_store_explicit((atomic_uint *)lock, 0,
                          FAULT(memory_order_relaxed, memory_order_release));
}

SUSPECT(atomic_uint);
