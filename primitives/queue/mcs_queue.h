/*
 * Mellor-Crummey and Scott's queue, on which several locks are built.
 *
 * The lock is the tail of a queue of nodes, and each waiter watches only its own node. Joining
 * takes two steps, becoming the tail and then linking behind the old one, so a releaser that is no
 * longer the tail may have to wait for the link.
 *
 * To park, a waiter changes its node from WAITING to PARKED, and the releaser exchanges GRANTED in,
 * so exactly one of them learns of the other. A wake-up may arrive after its node has been reused.
 * It then looks spurious, and the waiter goes back to sleep.
 */
#ifndef LOCKBENCH_PRIMITIVES_QUEUE_MCS_QUEUE_H
#define LOCKBENCH_PRIMITIVES_QUEUE_MCS_QUEUE_H

#include "primitives/brief_spin.h"
#include "primitives/futex_call.h"

#include <sched.h>

enum { WAITING, PARKED, GRANTED };

struct mcs_node {
    _Atomic uint32_t status;
    struct mcs_node *_Atomic next;
};

_Static_assert(sizeof(struct mcs_node) <= sizeof(struct lb_node), "a node fits its scratch space");

typedef struct mcs_node *_Atomic mcs_lock; /* NULL when free */

/*
 * Changing the tail publishes the cleared link to the successor that will overwrite it, and, on a
 * free lock, pairs with the compare-and-swap in leave_queue.
 */
static inline struct mcs_node *become_tail(mcs_lock *lock, struct mcs_node *self)
{
    atomic_store_explicit(&self->next, NULL, memory_order_relaxed);
    return atomic_exchange_explicit(lock, self, memory_order_acq_rel);
}

static inline bool try_join(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)context;
    struct mcs_node *self = (struct mcs_node *)node;
    struct mcs_node *nobody = NULL;
    /* Ordered as in become_tail. */
    atomic_store_explicit(&self->next, NULL, memory_order_relaxed);
    return atomic_compare_exchange_strong_explicit((mcs_lock *)lock, &nobody, self,
                                                   memory_order_acq_rel, memory_order_relaxed);
}

/*
 * True if the lock was free. The link publishes the status, and pairs with successor_of. A free
 * lock needs no status, but taking one measured faster with the store made before the exchange.
 */
static inline bool join_queue(mcs_lock *lock, struct lb_lock_context *context,
                              struct mcs_node *self)
{
    atomic_store_explicit(&self->status, WAITING, memory_order_relaxed);
    struct mcs_node *predecessor = become_tail(lock, self);
    if (__builtin_expect(!predecessor, 1))
        return true;
    atomic_store_explicit(&predecessor->next, self, memory_order_release);
    lb_count(&context->counters->contended, 1);
    return false;
}

static inline struct mcs_node *successor_of(struct mcs_node *self)
{
    return atomic_load_explicit(&self->next, memory_order_acquire);
}

/* Pairs with the releaser's write of GRANTED. */
static inline bool is_granted(void *node, uint32_t mode)
{
    (void)mode;
    struct mcs_node *self = node;
    return atomic_load_explicit(&self->status, memory_order_acquire) == GRANTED;
}

/* True if nobody follows, so that the lock is now free. */
static inline bool leave_queue(mcs_lock *lock, struct mcs_node *self)
{
    /* The read only filters, and leaves the line with a successor that has just taken it. */
    return !successor_of(self) && atomic_load_explicit(lock, memory_order_relaxed) == self &&
           atomic_compare_exchange_strong_explicit(lock, &self, NULL, memory_order_release,
                                                   memory_order_relaxed);
}

static __attribute__((noinline, unused)) void spin_then_park(struct mcs_node *self,
                                                             struct lb_lock_context *context)
{
    uint32_t status = WAITING;
    if (brief_spin(context, is_granted, self, 0) ||
        !atomic_compare_exchange_strong(&self->status, &status, PARKED))
        return;
    do {
        lb_count(&context->counters->sleeps, 1);
        futex_wait(&self->status, PARKED);
    } while (!is_granted(self, 0));
}

static inline bool is_linked(void *node, uint32_t mode)
{
    (void)mode;
    return successor_of(node) != NULL;
}

static inline struct mcs_node *spin_for_successor(struct mcs_node *self,
                                                  struct lb_lock_context *context)
{
    struct mcs_node *successor = NULL;
    while (!(successor = successor_of(self)))
        spin_one_turn(context);
    return successor;
}

/* A successor that stays unlinked for long has lost its CPU, perhaps to this worker. */
static inline struct mcs_node *yield_for_successor(struct mcs_node *self,
                                                   struct lb_lock_context *context)
{
    while (!successor_of(self) && !brief_spin(context, is_linked, self, 0))
        sched_yield();
    return successor_of(self);
}

static inline void grant(struct mcs_node *waiter)
{
    atomic_store_explicit(&waiter->status, GRANTED, memory_order_release);
}

static inline void grant_and_wake(struct mcs_node *waiter, struct lb_lock_context *context)
{
    if (atomic_exchange_explicit(&waiter->status, GRANTED, memory_order_release) == PARKED) {
        lb_count(&context->counters->wakeups, 1);
        futex_wake(&waiter->status, 1);
    }
}

/* For a holder that rearranges the waiters. Granting the lock publishes it. */
static inline void relink(struct mcs_node *waiter, struct mcs_node *next)
{
    atomic_store_explicit(&waiter->next, next, memory_order_relaxed);
}

#endif
