/*
 * Dice and Kogan's Reciprocating Lock (PPoPP 2025).
 *
 * Arrivals push themselves on a stack, each learning who came before. A releaser with no successor
 * detaches the stack, which is then served from its top. So a waiter is overtaken at most once by
 * any other. The bottom of a stack may be a worker who has long since left: its address is passed
 * from holder to holder, only to be recognised.
 */
#include "primitives/brief_spin.h"

struct waiter {
    struct waiter *_Atomic gate; /* NULL until the lock is granted, with the bottom of the stack */
    struct waiter *successor;
    struct waiter *bottom;
};

typedef struct waiter *_Atomic arrivals; /* NULL when free */

/* Any address that is no waiter's would do. */
static inline struct waiter *held_and_empty(void *lock)
{
    return lock;
}

static inline struct waiter *prepare(struct lb_node *node)
{
    struct waiter *self = (struct waiter *)node;
    atomic_store_explicit(&self->gate, NULL, memory_order_relaxed);
    self->successor = NULL;
    return self->bottom = self;
}

static bool try_acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)context;
    return atomic_compare_exchange_strong_explicit((arrivals *)lock, &(struct waiter *){NULL},
                                                   prepare(node), memory_order_acquire,
                                                   memory_order_relaxed);
}

/* The exchange publishes the closed gate to whoever will open it. */
static void acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    struct waiter *self = prepare(node);
    struct waiter *below = atomic_exchange_explicit((arrivals *)lock, self, memory_order_acq_rel);
    if (__builtin_expect(!below, 1))
        return;
    lb_count(&context->counters->contended, 1);
    while (!(self->bottom = atomic_load_explicit(&self->gate, memory_order_acquire)))
        spin_one_turn(context);
    if (below == self->bottom)
        self->bottom = held_and_empty(lock);
    else
        self->successor = below;
}

static void release(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)context;
    struct waiter *self = (struct waiter *)node;
    struct waiter *next = self->successor;
    if (!next &&
        atomic_compare_exchange_strong_explicit((arrivals *)lock, &(struct waiter *){self->bottom},
                                                NULL, memory_order_release, memory_order_relaxed))
        return;
    next = next
               ?: atomic_exchange_explicit((arrivals *)lock, held_and_empty(lock),
                                           memory_order_acquire);
    atomic_store_explicit(&next->gate, self->bottom, memory_order_release);
}

const struct lb_primitive reciprocating_primitive = {
    LB_PRIMITIVE_HEADER,
    .name = "reciprocating",
    .summary = "serves each batch of arrivals last to first",
    .capabilities = LB_TRY | LB_SAFE_TO_FREE | LB_COUNTS_ALL,
    .delay_instruction = ARCH_DELAY_NAME,
    .lock_size = sizeof(arrivals),
    .lock_alignment = _Alignof(arrivals),
    .acquire = acquire,
    .release = release,
    .try_acquire = try_acquire,
};

LB_INLINE_LOOP(reciprocating_primitive);
