/*
 * A plain test-and-test-and-set lock on liburcu's atomic operations. It never sleeps.
 *
 * uatomic has no release store before version 0.15, so unlocking is an exchange too: that is the
 * cheapest way in which the library promises to order the critical section before it.
 */
#include "arch.h"
#include "primitives/primitive.h"

#include <urcu/arch.h>
#include <urcu/uatomic.h>

/* From version 0.15, caa_cpu_relax is the architecture's own hint everywhere. */
#ifdef LOCKBENCH_URCU_HINTS
#define DELAY_NAME ARCH_HINT_NAME
#else
#define DELAY_NAME ARCH_LIBRARY_DELAY_NAME
#endif

static bool try_acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)context, (void)node;
    return uatomic_xchg((int *)lock, 1) == 0;
}

static void acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    if (try_acquire(lock, context, node))
        return;
    uint64_t spins = 0;
    do {
        for (; uatomic_read((int *)lock) != 0; spins++)
            caa_cpu_relax();
    } while (!try_acquire(lock, context, node));
    lb_count(&context->counters->contended, 1);
    lb_count(&context->counters->spins, spins);
}

static void release(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)context, (void)node;
    (void)uatomic_xchg((int *)lock, 0);
}

const struct lb_primitive ttas_urcu_primitive = {
    LB_PRIMITIVE_HEADER,
    .name = "ttas-urcu",
    .summary = "a plain TTAS on liburcu's atomics",
    .capabilities = LB_TRY | LB_COUNTS_ALL,
    .delay_instruction = DELAY_NAME,
    .lock_size = sizeof(int),
    .lock_alignment = sizeof(int),
    .acquire = acquire,
    .release = release,
    .try_acquire = try_acquire,
};

LB_INLINE_LOOP(ttas_urcu_primitive);
