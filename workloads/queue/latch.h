/*
 * A worker's sticky wake-up flag, with the protocol of PostgreSQL's latch. The owner sleeps on a
 * futex, where PostgreSQL's waits in epoll for a signal.
 *
 * Each side writes one thing and then reads another, twice over: the setter publishes work and
 * reads is_set, while the owner clears is_set and looks for work; the setter raises is_set and
 * reads maybe_sleeping, while the owner does the reverse. A full fence between each write and its
 * read means that at least one side sees the other. The relaxed accesses rely on those paired
 * fences.
 */
#ifndef LOCKBENCH_WORKLOADS_QUEUE_LATCH_H
#define LOCKBENCH_WORKLOADS_QUEUE_LATCH_H

#include "primitives/futex_call.h"
#include "primitives/primitive.h"

struct latch {
    _Alignas(LB_SLOT_SPACING) _Atomic uint32_t is_set;
    _Atomic uint32_t maybe_sleeping; /* written by the owner alone */
};

static inline void latch_set(struct latch *latch)
{
    atomic_thread_fence(memory_order_seq_cst);
    if (atomic_load_explicit(&latch->is_set, memory_order_relaxed))
        return;
    atomic_store_explicit(&latch->is_set, 1, memory_order_relaxed);
    atomic_thread_fence(memory_order_seq_cst);
    if (atomic_load_explicit(&latch->maybe_sleeping, memory_order_relaxed))
        futex_wake(&latch->is_set, 1);
}

/*
 * Waits until the latch is set or a signal comes, clears it, and returns whether that took a system
 * call. The owner must then look for work again before it next waits.
 */
static inline bool latch_wait_and_reset(struct latch *latch)
{
    bool slept = false;
    if (!atomic_load_explicit(&latch->is_set, memory_order_relaxed)) {
        atomic_store_explicit(&latch->maybe_sleeping, 1, memory_order_relaxed);
        atomic_thread_fence(memory_order_seq_cst);
        slept = !atomic_load_explicit(&latch->is_set, memory_order_relaxed);
        if (slept)
            futex_wait(&latch->is_set, 0);
        atomic_store_explicit(&latch->maybe_sleeping, 0, memory_order_relaxed);
    }
    atomic_store_explicit(&latch->is_set, 0, memory_order_relaxed);
    atomic_thread_fence(memory_order_seq_cst);
    return slept;
}

#endif
