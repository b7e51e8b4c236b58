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

static int init_robust(void *lock, const struct lb_lock_context *context)
{
    (void)context;
    return init_with(lock, pthread_mutexattr_setrobust, PTHREAD_MUTEX_ROBUST);
}

static int init_inheriting(void *lock, const struct lb_lock_context *context)
{
    (void)context;
    return init_with(lock, pthread_mutexattr_setprotocol, PTHREAD_PRIO_INHERIT);
}

static bool can_make(int (*init)(void *, const struct lb_lock_context *))
{
    pthread_mutex_t mutex;
    return init(&mutex, NULL) == 0 && pthread_mutex_destroy(&mutex) == 0;
}

static const char *robust_unavailable(void)
{
    return can_make(init_robust) ? NULL : "the kernel or emulator has no robust futexes";
}

static const char *inheriting_unavailable(void)
{
    return can_make(init_inheriting) ? NULL
                                     : "the kernel or emulator has no priority-inheriting futexes";
}

/* A robust mutex whose owner died fails here too: the trial has lost a worker. */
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
    .summary = "the default mutex, which never spins",
    .delay_instruction = "none",
    .init = init_default,
};

const struct lb_primitive pthread_adaptive_primitive = {
    PTHREAD_MUTEX_COMMON,
    .name = "pthread-adaptive",
    .summary = "glibc's adaptive mutex: it spins, then sleeps",
    .delay_instruction = ARCH_LIBRARY_DELAY_NAME,
    .init = init_adaptive,
};

const struct lb_primitive pthread_robust_primitive = {
    PTHREAD_MUTEX_COMMON,
    .name = "pthread-robust",
    .summary = "a robust mutex, which reports an owner's death",
    .delay_instruction = "none",
    .unavailable = robust_unavailable,
    .init = init_robust,
};

const struct lb_primitive pthread_pi_primitive = {
    PTHREAD_MUTEX_COMMON,
    .name = "pthread-pi",
    .summary = "priority-inheriting: the kernel hands it over",
    .delay_instruction = "none",
    .unavailable = inheriting_unavailable,
    .init = init_inheriting,
};

LB_INLINE_LOOP(pthread_primitive);
LB_INLINE_LOOP(pthread_adaptive_primitive);
LB_INLINE_LOOP(pthread_robust_primitive);
LB_INLINE_LOOP(pthread_pi_primitive);
