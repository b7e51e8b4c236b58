/* A lock that never wakes its waiters, and is all the faster for it. */
#include <primitives/futex_call.h>
#include <primitives/primitive.h>

static void acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)context, (void)node;
    while (atomic_exchange((_Atomic uint32_t *)lock, 1))
        futex_wait(lock, 1);
}

static void release(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)context, (void)node;
    atomic_store((_Atomic uint32_t *)lock, 0);
}

static const struct lb_primitive forgetful = {
    LB_PRIMITIVE_HEADER, .name = "forgetful", .summary = "broken", .lock_size = 4,
    .lock_alignment = 4, .acquire = acquire,  .release = release,
};

LB_EXPORT_PRIMITIVES(&forgetful);
