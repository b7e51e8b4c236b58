/*
 * Dice and Kogan's Hemlock (SPAA 2021): a queue lock with one word for each lock and each worker.
 *
 * A releaser writes the lock's address in its own word, where the successor is watching, and waits
 * for that to be cleared. Waiters watch with read-modify-writes, the paper's coherence traffic
 * reduction, so that the line is already theirs when they come to clear it.
 */
#include "primitives/brief_spin.h"

typedef void *_Atomic grant_word;
typedef grant_word *_Atomic hemlock; /* the last arrival's word; NULL when free */

/* On a free lock, both pair with the compare-and-swap in release. */
static bool try_acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)node;
    return atomic_compare_exchange_strong_explicit((hemlock *)lock, &(grant_word *){NULL},
                                                   (grant_word *)context->state,
                                                   memory_order_acq_rel, memory_order_relaxed);
}

static void acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)node;
    grant_word *predecessor = atomic_exchange_explicit(
        (hemlock *)lock, (grant_word *)context->state, memory_order_acq_rel);
    if (__builtin_expect(!predecessor, 1))
        return;
    lb_count(&context->counters->contended, 1);
    while (!atomic_compare_exchange_strong_explicit(predecessor, &(void *){lock}, NULL,
                                                    memory_order_acquire, memory_order_relaxed))
        spin_one_turn(context);
}

static void release(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)node;
    grant_word *own = context->state;
    if (atomic_compare_exchange_strong_explicit((hemlock *)lock, &(grant_word *){own}, NULL,
                                                memory_order_release, memory_order_relaxed))
        return;
    atomic_store_explicit(own, lock, memory_order_release);
    while (!atomic_compare_exchange_strong_explicit(own, &(void *){NULL}, NULL,
                                                    memory_order_relaxed, memory_order_relaxed))
        spin_one_turn(context);
}

const struct lb_primitive hemlock_primitive = {
    LB_PRIMITIVE_HEADER,
    .name = "hemlock",
    .summary = "a queue with one word for each lock and worker",
    .capabilities = LB_TRY | LB_FIFO | LB_SAFE_TO_FREE | LB_COUNTS_ALL,
    .delay_instruction = ARCH_DELAY_NAME,
    .lock_size = sizeof(hemlock),
    .lock_alignment = _Alignof(hemlock),
    .acquire = acquire,
    .release = release,
    .try_acquire = try_acquire,
    .worker_state_size = sizeof(grant_word),
};

LB_INLINE_LOOP(hemlock_primitive);
