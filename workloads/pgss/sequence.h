/*
 * update=seqlock: a count that is odd while a writer is at work. Writers exclude one another with
 * the entry's lock. A reader writes nothing, and keeps its copy only if the count was even and
 * stayed the same. The relaxed accesses are ordered by the fences beside them.
 */
#ifndef LOCKBENCH_WORKLOADS_PGSS_SEQUENCE_H
#define LOCKBENCH_WORKLOADS_PGSS_SEQUENCE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Sets the bit and does not add, so that a broken lock cannot leave the count odd for good. */
static inline uint64_t sequence_begin_write(_Atomic uint64_t *sequence)
{
    uint64_t odd = atomic_load_explicit(sequence, memory_order_relaxed) | 1;
    atomic_store_explicit(sequence, odd, memory_order_relaxed);
    /* Pairs with the fence in sequence_unchanged: whoever sees new data then sees this count. */
    atomic_thread_fence(memory_order_release);
    return odd;
}

static inline void sequence_end_write(_Atomic uint64_t *sequence, uint64_t odd)
{
    /* Pairs with sequence_read. */
    atomic_store_explicit(sequence, odd + 1, memory_order_release);
}

static inline uint64_t sequence_read(const _Atomic uint64_t *sequence)
{
    /* Pairs with sequence_end_write. */
    return atomic_load_explicit(sequence, memory_order_acquire);
}

static inline bool sequence_unchanged(const _Atomic uint64_t *sequence, uint64_t before)
{
    /* Pairs with the fence in sequence_begin_write. */
    atomic_thread_fence(memory_order_acquire);
    return atomic_load_explicit(sequence, memory_order_relaxed) == before;
}

#endif
