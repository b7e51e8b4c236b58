/*
 * A test-and-test-and-set lock with exponential back-off. It never sleeps.
 *
 * A waiter that finds the lock held stays away for twice as long as the last time, up to a limit.
 * The holder meanwhile keeps the cache line and can take the lock again and again, so the
 * throughput is paid for in fairness.
 */
#include "arch.h"
#include "primitives/primitive.h"

/* 0 free, 1 held. A whole word, since exchanging a byte is slower on some processors. */
typedef _Atomic uint32_t backoff_lock;

enum { PARAM_BACKOFF_START, PARAM_BACKOFF_LIMIT };

static const struct lb_param params[] = {
    [PARAM_BACKOFF_START] = {.name = "backoff_start",
                             .summary = "delay instructions after the first failure",
                             .type = LB_PARAM_INTEGER,
                             .default_text = "16",
                             .minimum = 1,
                             .maximum = 1e6},
    [PARAM_BACKOFF_LIMIT] = {.name = "backoff_limit",
                             .summary = "the most delay instructions between two looks at the lock",
                             .type = LB_PARAM_INTEGER,
                             .default_text = "1024",
                             .minimum = 1,
                             .maximum = 1e6},
    {.name = NULL},
};

/* Pairs with the store in release. */
static bool try_acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)context, (void)node;
    return atomic_exchange_explicit((backoff_lock *)lock, 1, memory_order_acquire) == 0;
}

static __attribute__((noinline)) void ttas_backoff_wait(backoff_lock *lock,
                                                        struct lb_lock_context *context)
{
    uint64_t limit = (uint64_t)context->params[PARAM_BACKOFF_LIMIT].integer;
    uint64_t delays = (uint64_t)context->params[PARAM_BACKOFF_START].integer;
    lb_count(&context->counters->contended, 1);
    do {
        delays = delays < limit ? delays : limit;
        lb_count(&context->counters->spins, delays);
        for (uint64_t i = 0; i < delays; i++)
            arch_delay();
        delays *= 2;
        /* The read only filters: the exchange does the ordering. */
    } while (atomic_load_explicit(lock, memory_order_relaxed) || !try_acquire(lock, NULL, NULL));
}

static void acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    if (__builtin_expect(!try_acquire(lock, context, node), 0))
        ttas_backoff_wait(lock, context);
}

static void release(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)context, (void)node;
    atomic_store_explicit((backoff_lock *)lock, 0, memory_order_release);
}

const struct lb_primitive ttas_backoff_primitive = {
    LB_PRIMITIVE_HEADER,
    .name = "ttas-backoff",
    .summary = "a TTAS whose delay doubles after each failure",
    .capabilities = LB_TRY | LB_SAFE_TO_FREE | LB_COUNTS_ALL,
    .delay_instruction = ARCH_DELAY_NAME,
    .lock_size = sizeof(backoff_lock),
    .lock_alignment = sizeof(backoff_lock),
    .params = params,
    .acquire = acquire,
    .release = release,
    .try_acquire = try_acquire,
};

LB_INLINE_LOOP(ttas_backoff_primitive);
