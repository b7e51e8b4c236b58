/* The four variants of the debate: TAS or TTAS, with PostgreSQL's delay instruction or none. */
#include "primitives/spinlock/spinlock.h"

void spinlock_release(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)context, (void)node;
    spinlock_unlock(lock);
}

bool spinlock_try_acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)context, (void)node;
    return spinlock_exchange(lock);
}

SPINLOCK_VARIANT(tas_isb, SPINLOCK_TAS, arch_delay, .name = "tas-isb",
                 .summary = "PostgreSQL's spinlock, retrying with a blind exchange",
                 .delay_instruction = ARCH_DELAY_NAME);

SPINLOCK_VARIANT(tas_nodelay, SPINLOCK_TAS, spinlock_no_delay, .name = "tas-nodelay",
                 .summary = "tas-isb without its delay instruction", .delay_instruction = "none");

SPINLOCK_VARIANT(ttas_isb, SPINLOCK_TTAS, arch_delay, .name = "ttas-isb",
                 .summary = "PostgreSQL 18's spinlock, which reads before it retries",
                 .delay_instruction = ARCH_DELAY_NAME);

SPINLOCK_VARIANT(ttas_nodelay, SPINLOCK_TTAS, spinlock_no_delay, .name = "ttas-nodelay",
                 .summary = "ttas-isb without its delay instruction", .delay_instruction = "none");
