/*
 * Mellor-Crummey and Scott's queue lock, spinning (mcs) or spinning and then sleeping (mcs-park).
 *
 * The lock is the tail of a queue of nodes, and each waiter watches only its own node. Joining
 * takes two steps, becoming the tail and then linking behind the old one, so a releaser that is no
 * longer the tail may have to wait for the link.
 *
 * To park, a waiter changes its node from WAITING to PARKED, and the releaser exchanges GRANTED in,
 * so exactly one of them learns of the other. A wake-up may arrive after its node has been reused.
 * It then looks spurious, and the waiter goes back to sleep.
 */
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

static bool try_acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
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

static void acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    if (join_queue(lock, context, (struct mcs_node *)node))
        return;
    while (!is_granted(node, 0))
        spin_one_turn(context);
}

static void release(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    struct mcs_node *self = (struct mcs_node *)node;
    if (leave_queue(lock, self))
        return;
    struct mcs_node *successor = NULL;
    while (!(successor = successor_of(self)))
        spin_one_turn(context);
    atomic_store_explicit(&successor->status, GRANTED, memory_order_release);
}

static __attribute__((noinline)) void spin_then_park(struct mcs_node *self,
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

static void acquire_parking(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    if (!join_queue(lock, context, (struct mcs_node *)node))
        spin_then_park((struct mcs_node *)node, context);
}

static bool is_linked(void *node, uint32_t mode)
{
    (void)mode;
    return successor_of(node) != NULL;
}

static __attribute__((noinline)) void grant_and_wake(struct mcs_node *self,
                                                     struct lb_lock_context *context)
{
    /* A successor that stays unlinked for long has lost its CPU, perhaps to this worker. */
    while (!successor_of(self) && !brief_spin(context, is_linked, self, 0))
        sched_yield();
    _Atomic uint32_t *status = &successor_of(self)->status;
    if (atomic_exchange_explicit(status, GRANTED, memory_order_release) == PARKED) {
        lb_count(&context->counters->wakeups, 1);
        futex_wake(status, 1);
    }
}

static void release_waking(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    if (!leave_queue(lock, (struct mcs_node *)node))
        grant_and_wake((struct mcs_node *)node, context);
}

#define MCS_COMMON(more_capabilities)                                                              \
    LB_PRIMITIVE_HEADER,                                                                           \
        .capabilities = LB_TRY | LB_SAFE_TO_FREE | LB_FIFO | LB_COUNTS_ALL | (more_capabilities),  \
        .delay_instruction = ARCH_DELAY_NAME, .lock_size = sizeof(mcs_lock),                       \
        .lock_alignment = sizeof(mcs_lock), .try_acquire = try_acquire

const struct lb_primitive mcs_primitive = {
    MCS_COMMON(0),
    .name = "mcs",
    .summary = "the MCS queue lock, where each waiter spins on its own line; it never sleeps",
    .acquire = acquire,
    .release = release,
};

const struct lb_primitive mcs_park_primitive = {
    MCS_COMMON(LB_SLEEPS),
    .name = "mcs-park",
    .summary = "mcs, but a waiter sleeps on a futex after spinning for a while",
    .params = BRIEF_SPIN_PARAMS("1000"),
    .acquire = acquire_parking,
    .release = release_waking,
};
