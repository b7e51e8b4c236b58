/* The C library's spinlock. It never sleeps, and keeps no counts. */
#include "arch.h"
#include "primitives/primitive.h"

#include <pthread.h>

static int init(void *lock, const struct lb_lock_context *context)
{
    (void)context;
    return pthread_spin_init(lock, PTHREAD_PROCESS_SHARED);
}

static void acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)context, (void)node;
    pthread_spin_lock(lock);
}

static void release(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)context, (void)node;
    pthread_spin_unlock(lock);
}

static bool try_acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)context, (void)node;
    return pthread_spin_trylock(lock) == 0;
}

const struct lb_primitive pthread_spin_primitive = {
    LB_PRIMITIVE_HEADER,
    .name = "pthread-spin",
    .summary = "the C library's spinlock; it never sleeps",
    .capabilities = LB_TRY,
    .delay_instruction = ARCH_LIBRARY_DELAY_NAME,
    .lock_size = sizeof(pthread_spinlock_t),
    .lock_alignment = _Alignof(pthread_spinlock_t),
    .init = init,
    .acquire = acquire,
    .release = release,
    .try_acquire = try_acquire,
};

LB_INLINE_LOOP(pthread_spin_primitive);
