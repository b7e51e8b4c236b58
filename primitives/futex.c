/*
 * A mutex directly on a shared futex, with the three states of Drepper's "Futexes Are Tricky".
 *
 * A waiter marks the word as contended before it sleeps, and a releaser that finds the mark wakes
 * one. The woken waiter cannot know whether others still sleep, so it takes the lock with the mark
 * set. Newcomers may overtake it.
 */
#include "primitives/futex_call.h"
#include "primitives/primitive.h"

enum { FREE, HELD, CONTENDED };

/* Acquiring operations here pair with the exchange in release. */
static bool try_acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)context, (void)node;
    uint32_t expected = FREE;
    return atomic_compare_exchange_strong_explicit((_Atomic uint32_t *)lock, &expected, HELD,
                                                   memory_order_acquire, memory_order_relaxed);
}

static __attribute__((noinline)) void sleep_for_lock(_Atomic uint32_t *word,
                                                     struct lb_lock_context *context)
{
    lb_count(&context->counters->contended, 1);
    while (atomic_exchange_explicit(word, CONTENDED, memory_order_acquire) != FREE) {
        lb_count(&context->counters->sleeps, 1);
        futex_wait(word, CONTENDED);
    }
}

static void acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    if (!try_acquire(lock, context, node))
        sleep_for_lock(lock, context);
}

static void release(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)node;
    _Atomic uint32_t *word = lock;
    if (atomic_exchange_explicit(word, FREE, memory_order_release) == CONTENDED) {
        lb_count(&context->counters->wakeups, 1);
        futex_wake(word, 1);
    }
}

const struct lb_primitive futex_primitive = {
    LB_PRIMITIVE_HEADER,
    .name = "futex",
    .summary = "a mutex on a shared futex that sleeps at once and wakes one waiter",
    .capabilities = LB_TRY | LB_SLEEPS | LB_COUNTS_ALL,
    .delay_instruction = "none",
    .lock_size = sizeof(uint32_t),
    .lock_alignment = sizeof(uint32_t),
    .acquire = acquire,
    .release = release,
    .try_acquire = try_acquire,
};
