/* The C library's reader-writer lock, shared between processes. It keeps its counts to itself. */
#include "primitives/primitive.h"

#include <pthread.h>
#include <string.h>

enum { PARAM_PREFER };
enum { PREFER_READERS, PREFER_WRITERS };

static const struct lb_param params[] = {
    [PARAM_PREFER] = {.name = "prefer",
                      .summary =
                          "whether new readers pass a waiting writer (readers) or not (writers)",
                      .type = LB_PARAM_CHOICE,
                      .default_text = "readers",
                      .choices = (const char *const[]){"readers", "writers", NULL}},
    {.name = NULL},
};

static int init(void *lock, const struct lb_lock_context *context)
{
    /* glibc treats the plain PTHREAD_RWLOCK_PREFER_WRITER_NP as a preference for readers. */
    int kind = context->params[PARAM_PREFER].integer == PREFER_WRITERS
                   ? PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP
                   : PTHREAD_RWLOCK_PREFER_READER_NP;
    pthread_rwlockattr_t attributes;
    pthread_rwlockattr_init(&attributes);
    int error = pthread_rwlockattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED)
                    ?: pthread_rwlockattr_setkind_np(&attributes, kind)
                    ?: pthread_rwlock_init(lock, &attributes);
    pthread_rwlockattr_destroy(&attributes);
    return error;
}

static inline void require_success(struct lb_lock_context *context, int error)
{
    if (error)
        context->fail(context, strerror(error));
}

static void acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)node;
    require_success(context, pthread_rwlock_wrlock(lock));
}

static void acquire_shared(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)node;
    require_success(context, pthread_rwlock_rdlock(lock));
}

static void release(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)context, (void)node;
    pthread_rwlock_unlock(lock);
}

static bool try_acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)context, (void)node;
    return pthread_rwlock_trywrlock(lock) == 0;
}

const struct lb_primitive pthread_rwlock_primitive = {
    LB_PRIMITIVE_HEADER,
    .name = "pthread-rwlock",
    .summary = "the process-shared pthread reader-writer lock",
    .capabilities = LB_SHARED_MODE | LB_TRY | LB_SLEEPS,
    .delay_instruction = "none",
    .lock_size = sizeof(pthread_rwlock_t),
    .lock_alignment = _Alignof(pthread_rwlock_t),
    .params = params,
    .init = init,
    .acquire = acquire,
    .release = release,
    .try_acquire = try_acquire,
    .acquire_shared = acquire_shared,
    .release_shared = release,
};

LB_INLINE_LOOP(pthread_rwlock_primitive);
