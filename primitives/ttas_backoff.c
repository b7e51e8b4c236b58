/*
 * A test-and-test-and-set lock with exponential back-off. It never sleeps.
 *
 * A waiter that finds the lock held stays away for twice as long as the last time, up to a limit.
 * The holder meanwhile keeps the cache line and can take the lock again and again, so the
 * throughput is paid for in fairness.
 */
#include "primitives/spinlock/spinlock.h"

enum { PARAM_BACKOFF_LIMIT };

static const struct lb_param params[] = {
    [PARAM_BACKOFF_LIMIT] = {.name = "backoff_limit",
                             .summary = "the most delay instructions between two looks at the lock",
                             .type = LB_PARAM_INTEGER,
                             .default_text = "256",
                             .minimum = 1,
                             .maximum = 1e6},
    {.name = NULL},
};

static __attribute__((noinline)) void ttas_backoff_wait(spinlock *lock,
                                                        struct lb_lock_context *context)
{
    uint64_t limit = (uint64_t)context->params[PARAM_BACKOFF_LIMIT].integer;
    uint64_t delays = 1;
    lb_count(&context->counters->contended, 1);
    do {
        lb_count(&context->counters->spins, delays);
        for (uint64_t i = 0; i < delays; i++)
            arch_delay();
        delays = 2 * delays < limit ? 2 * delays : limit;
    } while (!spinlock_retry(lock, SPINLOCK_TTAS));
}

static void acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)node;
    if (__builtin_expect(!spinlock_exchange(lock), 0))
        ttas_backoff_wait(lock, context);
}

const struct lb_primitive ttas_backoff_primitive = {
    LB_PRIMITIVE_HEADER,
    .name = "ttas-backoff",
    .summary = "a TTAS whose delay doubles after each failure; it never sleeps",
    .capabilities = LB_TRY | LB_COUNTS_ALL,
    .delay_instruction = ARCH_DELAY_NAME,
    .lock_size = sizeof(spinlock),
    .lock_alignment = sizeof(spinlock),
    .params = params,
    .acquire = acquire,
    .release = spinlock_release,
    .try_acquire = spinlock_try_acquire,
};
