#include "primitives/postgres.h"

#include "arch.h"

#include <string.h>

static const char *unavailable(void)
{
    return POSTGRES_LOCK_OBSTACLE;
}

static void refuse(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)lock, (void)node;
    context->fail(context, POSTGRES_LOCK_OBSTACLE);
}

static bool refuse_attempt(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    refuse(lock, context, node);
    return false;
}

/* The sizes are a stock server's. A trial asks its own server for the true ones. */
const struct lb_primitive postgres_spinlock_primitive = {
    POSTGRES_SPINLOCK,
    .lock_size = sizeof(arch_spinlock_word),
    .lock_alignment = sizeof(arch_spinlock_word),
    .unavailable = unavailable,
    .acquire = refuse,
    .release = refuse,
};

const struct lb_primitive postgres_lwlock_primitive = {
    POSTGRES_LWLOCK,
    .lock_size = 16,
    .lock_alignment = 4,
    .unavailable = unavailable,
    .acquire = refuse,
    .release = refuse,
    .try_acquire = refuse_attempt,
    .acquire_shared = refuse,
    .release_shared = refuse,
};

bool is_postgres_lock(const char *name)
{
    return strcmp(name, postgres_spinlock_primitive.name) == 0 ||
           strcmp(name, postgres_lwlock_primitive.name) == 0;
}
