/* A spinlock whose builds differ by the work that they add to every release. */
#include <primitives/primitive.h>

#ifndef EXTRA_STEPS
#define EXTRA_STEPS 0
#endif

static void acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)context, (void)node;
    while (atomic_flag_test_and_set((atomic_flag *)lock))
        continue;
}

static void release(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)node;
    atomic_flag_clear((atomic_flag *)lock);
    for (int steps = EXTRA_STEPS; steps > 0; steps--)
        context->random = context->random * context->random + 1;
}

static const struct lb_primitive tunable = {
    LB_PRIMITIVE_HEADER, .name = "tunable",  .summary = "a spinlock", .lock_size = 1,
    .lock_alignment = 1, .acquire = acquire, .release = release,
};

LB_EXPORT_PRIMITIVES(&tunable);
