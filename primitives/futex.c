/*
 * A mutex directly on a shared futex, with the three states of Drepper's "Futexes Are Tricky".
 *
 * A waiter marks the word as contended before it sleeps, and a releaser that finds the mark wakes
 * one. The woken waiter cannot know whether others still sleep, so it takes the lock with the mark
 * set. Newcomers may overtake it.
 *
 * futex-spin first watches the word for a while, once in each acquisition.
 */
#include "primitives/brief_spin.h"
#include "primitives/futex_call.h"

enum { FREE, HELD, CONTENDED };

/* Acquiring operations here pair with the exchange in release. */
static bool try_acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)context, (void)node;
    uint32_t expected = FREE;
    return atomic_compare_exchange_strong_explicit((_Atomic uint32_t *)lock, &expected, HELD,
                                                   memory_order_acquire, memory_order_relaxed);
}

static bool take_if_free(void *lock, uint32_t mode)
{
    (void)mode;
    /* The read only filters: the compare-and-swap does the ordering. */
    return atomic_load_explicit((_Atomic uint32_t *)lock, memory_order_relaxed) == FREE &&
           try_acquire(lock, NULL, NULL);
}

static __attribute__((noinline)) void wait_for_lock(_Atomic uint32_t *word,
                                                    struct lb_lock_context *context, bool spins)
{
    lb_count(&context->counters->contended, 1);
    if (spins && brief_spin(context, take_if_free, word, 0))
        return;
    while (atomic_exchange_explicit(word, CONTENDED, memory_order_acquire) != FREE) {
        lb_count(&context->counters->sleeps, 1);
        futex_wait(word, CONTENDED);
    }
}

static void acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    if (!try_acquire(lock, context, node))
        wait_for_lock(lock, context, false);
}

static void acquire_spinning(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    if (!try_acquire(lock, context, node))
        wait_for_lock(lock, context, true);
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

#define FUTEX_COMMON                                                                               \
    LB_PRIMITIVE_HEADER, .capabilities = LB_TRY | LB_SAFE_TO_FREE | LB_SLEEPS | LB_COUNTS_ALL,     \
                         .lock_size = sizeof(uint32_t), .lock_alignment = sizeof(uint32_t),        \
                         .release = release, .try_acquire = try_acquire

const struct lb_primitive futex_primitive = {
    FUTEX_COMMON,
    .name = "futex",
    .summary = "sleeps at once, and wakes one waiter",
    .delay_instruction = "none",
    .acquire = acquire,
};

const struct lb_primitive futex_spin_primitive = {
    FUTEX_COMMON,
    .name = "futex-spin",
    .summary = "futex, but it spins briefly before it sleeps",
    .delay_instruction = ARCH_DELAY_NAME,
    .params = BRIEF_SPIN_PARAMS("100"),
    .acquire = acquire_spinning,
};

LB_INLINE_LOOP(futex_primitive);
LB_INLINE_LOOP(futex_spin_primitive);
