/* A lock whose waiters lose patience and go in regardless. */
#include <primitives/primitive.h>

static void acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)context, (void)node;
    for (int attempts = 0; attempts < 100; attempts++)
        if (!atomic_flag_test_and_set((atomic_flag *)lock))
            return;
}

static void release(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)context, (void)node;
    atomic_flag_clear((atomic_flag *)lock);
}

static const struct lb_primitive impatient = {
    LB_PRIMITIVE_HEADER, .name = "impatient", .summary = "broken", .lock_size = 1,
    .lock_alignment = 1, .acquire = acquire,  .release = release,
};

LB_EXPORT_PRIMITIVES(&impatient);
