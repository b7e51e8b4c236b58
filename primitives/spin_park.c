/* The descriptors of spin_park.h, which holds the whole lock. */
#include "primitives/spin_park.h"

#include "arch.h"
#include "primitives/primitive.h"

_Static_assert(sizeof(spin_park) == 4, "the lock is one futex word");

static __attribute__((noinline)) void
wait_and_count(spin_park *lock, struct lb_lock_context *context, bool is_static)
{
    struct spin_park_waiter *self = context->state;
    lb_count(&context->counters->contended, 1);
    self->polls = self->sleeps = 0;
    (is_static ? spin_park_static_wait : spin_park_wait)(lock, self);
    lb_count(&context->counters->spins, self->polls);
    lb_count(&context->counters->sleeps, self->sleeps);
}

static void acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)node;
    if (__builtin_expect(!spin_park_take(lock, SPIN_PARK_FREE), 0))
        wait_and_count(lock, context, false);
}

static void release(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)node;
    if (spin_park_unlock(lock))
        lb_count(&context->counters->wakeups, 1);
}

static void acquire_static(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)node;
    if (__builtin_expect(!spin_park_take(lock, SPIN_PARK_FREE), 0))
        wait_and_count(lock, context, true);
}

static void release_static(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)node;
    if (spin_park_static_unlock(lock))
        lb_count(&context->counters->wakeups, 1);
}

static bool try_acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)context, (void)node;
    return spin_park_trylock(lock);
}

#define SPIN_PARK_COMMON(more_capabilities)                                                        \
    LB_PRIMITIVE_HEADER, .capabilities = LB_TRY | LB_SLEEPS | LB_COUNTS_ALL | (more_capabilities), \
                         .delay_instruction = ARCH_DELAY_NAME, .lock_size = sizeof(spin_park),     \
                         .lock_alignment = sizeof(spin_park),                                      \
                         .worker_state_size = sizeof(struct spin_park_waiter),                     \
                         .try_acquire = try_acquire

const struct lb_primitive spin_park_primitive = {
    SPIN_PARK_COMMON(LB_SAFE_TO_FREE),
    .name = "spin-park",
    .summary = "learns how to spin, and when to sleep instead",
    .acquire = acquire,
    .release = release,
};

const struct lb_primitive spin_park_static_primitive = {
    SPIN_PARK_COMMON(0),
    .name = "spin-park-static",
    .summary = "spin-park for a lock that is never freed",
    .acquire = acquire_static,
    .release = release_static,
};

LB_INLINE_LOOP(spin_park_primitive);
LB_INLINE_LOOP(spin_park_static_primitive);
