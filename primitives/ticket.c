/*
 * A ticket lock: take the next number, and spin until it is served.
 *
 * It never sleeps, and only one waiter may enter next. If that one has lost its CPU, everybody
 * waits for the scheduler.
 */
#include "primitives/brief_spin.h"

/* Both wrap around. Reads of `serving` that admit a worker pair with the store in release. */
struct ticket_lock {
    _Atomic uint32_t next;    /* only hands out numbers, and orders nothing */
    _Atomic uint32_t serving; /* written by the holder */
};

/* The holder keeps its ticket, so that releasing need not fetch the lock's line to read it first.
 */
static inline uint32_t *ticket_in(struct lb_node *node)
{
    return (uint32_t *)node;
}

static inline bool is_served(struct ticket_lock *lock, uint32_t ticket)
{
    return atomic_load_explicit(&lock->serving, memory_order_acquire) == ticket;
}

static void acquire(void *address, struct lb_lock_context *context, struct lb_node *node)
{
    struct ticket_lock *lock = address;
    uint32_t ticket = atomic_fetch_add_explicit(&lock->next, 1, memory_order_relaxed);
    *ticket_in(node) = ticket;
    if (__builtin_expect(is_served(lock, ticket), 1))
        return;
    lb_count(&context->counters->contended, 1);
    do
        spin_one_turn(context);
    while (!is_served(lock, ticket));
}

static bool try_acquire(void *address, struct lb_lock_context *context, struct lb_node *node)
{
    (void)context;
    struct ticket_lock *lock = address;
    uint32_t ticket = atomic_load_explicit(&lock->serving, memory_order_acquire);
    *ticket_in(node) = ticket;
    return atomic_compare_exchange_strong_explicit(&lock->next, &ticket, ticket + 1,
                                                   memory_order_relaxed, memory_order_relaxed);
}

static void release(void *address, struct lb_lock_context *context, struct lb_node *node)
{
    (void)context;
    struct ticket_lock *lock = address;
    atomic_store_explicit(&lock->serving, *ticket_in(node) + 1, memory_order_release);
}

const struct lb_primitive ticket_primitive = {
    LB_PRIMITIVE_HEADER,
    .name = "ticket",
    .summary = "take a number, and spin until it is served",
    .capabilities = LB_TRY | LB_SAFE_TO_FREE | LB_FIFO | LB_COUNTS_ALL,
    .delay_instruction = ARCH_DELAY_NAME,
    .lock_size = sizeof(struct ticket_lock),
    .lock_alignment = sizeof(struct ticket_lock),
    .acquire = acquire,
    .release = release,
    .try_acquire = try_acquire,
};

LB_INLINE_LOOP(ticket_primitive);
