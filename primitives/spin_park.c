/* The descriptor of spin_park.h, which holds the whole lock. */
#include "primitives/spin_park.h"

#include "arch.h"
#include "primitives/primitive.h"

_Static_assert(sizeof(spin_park) == 4, "the lock is one futex word");

static __attribute__((noinline)) void wait_and_count(spin_park *lock,
                                                     struct lb_lock_context *context)
{
    struct spin_park_waiter *self = context->state;
    lb_count(&context->counters->contended, 1);
    self->polls = self->sleeps = 0;
    spin_park_wait(lock, self);
    lb_count(&context->counters->spins, self->polls);
    lb_count(&context->counters->sleeps, self->sleeps);
}

static void acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)node;
    if (__builtin_expect(!spin_park_trylock(lock), 0))
        wait_and_count(lock, context);
}

static void release(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)node;
    if (spin_park_unlock(lock))
        lb_count(&context->counters->wakeups, 1);
}

static bool try_acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)context, (void)node;
    return spin_park_trylock(lock);
}

const struct lb_primitive spin_park_primitive = {
    LB_PRIMITIVE_HEADER,
    .name = "spin-park",
    .summary = "spins at whichever pace it measures to be faster, and sleeps when the holder stops",
    .capabilities = LB_TRY | LB_SLEEPS | LB_COUNTS_ALL,
    .delay_instruction = ARCH_DELAY_NAME,
    .lock_size = sizeof(spin_park),
    .lock_alignment = sizeof(spin_park),
    .worker_state_size = sizeof(struct spin_park_waiter),
    .acquire = acquire,
    .release = release,
    .try_acquire = try_acquire,
};
