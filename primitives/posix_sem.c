/* An unnamed POSIX semaphore with one permit, shared between processes. It keeps no counts. */
#include "primitives/primitive.h"

#include <errno.h>
#include <semaphore.h>
#include <string.h>

static int init(void *lock, const struct lb_lock_context *context)
{
    (void)context;
    return sem_init(lock, 1, 1) == 0 ? 0 : errno;
}

static void acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)node;
    while (sem_wait(lock) != 0)
        if (errno != EINTR)
            context->fail(context, strerror(errno));
}

static void release(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)context, (void)node;
    sem_post(lock);
}

static bool try_acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)context, (void)node;
    return sem_trywait(lock) == 0;
}

const struct lb_primitive posix_sem_primitive = {
    LB_PRIMITIVE_HEADER,
    .name = "posix-sem",
    .summary = "a process-shared POSIX semaphore used as a mutex",
    .capabilities = LB_TRY | LB_SLEEPS,
    .delay_instruction = "none",
    .lock_size = sizeof(sem_t),
    .lock_alignment = _Alignof(sem_t),
    .init = init,
    .acquire = acquire,
    .release = release,
    .try_acquire = try_acquire,
};

LB_INLINE_LOOP(posix_sem_primitive);
