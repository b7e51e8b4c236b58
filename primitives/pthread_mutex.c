/*
 * The C library's mutexes, shared between processes. They keep their counts to themselves.
 *
 * PTHREAD_MUTEX_ADAPTIVE_NP is an enumerator in glibc. Guarding its use with #ifdef would quietly
 * build an ordinary mutex.
 */
#include "arch.h"
#include "primitives/primitive.h"

#include <pthread.h>
#include <string.h>

static int init_with(void *lock, int (*set_attribute)(pthread_mutexattr_t *, int), int value)
{
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    int error = pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED)
                    ?: set_attribute(&attributes, value)
                    ?: pthread_mutex_init(lock, &attributes);
    pthread_mutexattr_destroy(&attributes);
    return error;
}

static int init_default(void *lock, const struct lb_lock_context *context)
{
    (void)context;
    return init_with(lock, pthread_mutexattr_settype, PTHREAD_MUTEX_DEFAULT);
}

static int init_adaptive(void *lock, const struct lb_lock_context *context)
{
    (void)context;
    return init_with(lock, pthread_mutexattr_settype, PTHREAD_MUTEX_ADAPTIVE_NP);
}

static void acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)node;
    int error = pthread_mutex_lock(lock);
    if (error)
        context->fail(context, strerror(error));
}

static void release(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)context, (void)node;
    pthread_mutex_unlock(lock);
}

static bool try_acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)context, (void)node;
    return pthread_mutex_trylock(lock) == 0;
}

#define PTHREAD_MUTEX_COMMON                                                                       \
    LB_PRIMITIVE_HEADER, .capabilities = LB_TRY | LB_SLEEPS, .lock_size = sizeof(pthread_mutex_t), \
                         .lock_alignment = _Alignof(pthread_mutex_t), .acquire = acquire,          \
                         .release = release, .try_acquire = try_acquire

const struct lb_primitive pthread_primitive = {
    PTHREAD_MUTEX_COMMON,
    .name = "pthread",
    .summary = "the default process-shared pthread mutex, which never spins",
    .delay_instruction = "none",
    .init = init_default,
};

const struct lb_primitive pthread_adaptive_primitive = {
    PTHREAD_MUTEX_COMMON,
    .name = "pthread-adaptive",
    .summary = "glibc's adaptive mutex, process-shared: it spins, then sleeps",
    .delay_instruction = ARCH_LIBRARY_DELAY_NAME,
    .init = init_adaptive,
};
