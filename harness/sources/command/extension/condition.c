/*
 * Condition variables stay the C library's, so that only the lock differs between arms. They can
 * unlock only a native mutex, so a waiter holds one, a gate, from before it releases the program's
 * until it is asleep. A signaller passes through that gate first, and so misses nobody.
 */
#include "harness/sources/command/extension/pool.h"

struct wait {
    struct gate *gate;
    pthread_mutex_t *mutex;
};

static struct gate *gate_of(const pthread_cond_t *condition)
{
    return &replacement
                .gates[((uintptr_t)condition * UINT64_C(0x9e3779b97f4a7c15) >> 32) % GATE_COUNT];
}

static void leave(struct gate *gate)
{
    atomic_fetch_sub(&gate->waiters, 1);
    real.mutex_unlock(&gate->mutex);
}

/* After a cancellation too, whose handlers expect the mutex. */
static void resume(void *argument)
{
    const struct wait *wait = argument;
    leave(wait->gate);
    lock_replaced(wait->mutex);
}

/* Without a clock, the condition variable has its own. */
static int real_wait(pthread_cond_t *condition, pthread_mutex_t *mutex, const clockid_t *clock,
                     const struct timespec *until)
{
    if (clock)
        return real.cond_clockwait(condition, mutex, *clock, until);
    return until ? real.cond_timedwait(condition, mutex, until) : real.cond_wait(condition, mutex);
}

static int wait_on(pthread_cond_t *condition, pthread_mutex_t *mutex, const clockid_t *clock,
                   const struct timespec *until)
{
    if (!mutex_is_replaced(mutex))
        return real_wait(condition, mutex, clock, until);
    struct wait wait = {gate_of(condition), mutex};
    real.mutex_lock(&wait.gate->mutex);
    atomic_fetch_add(&wait.gate->waiters, 1);
    volatile int result = unlock_slowly(mutex);
    if (result != 0) {
        leave(wait.gate);
        return result;
    }
    pthread_cleanup_push(resume, &wait);
    result = real_wait(condition, &wait.gate->mutex, clock, until);
    pthread_cleanup_pop(true);
    return result;
}

INTERPOSED int pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex)
{
    return wait_on(condition, mutex, NULL, NULL);
}

INTERPOSED int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                                      const struct timespec *until)
{
    return wait_on(condition, mutex, NULL, until);
}

INTERPOSED int pthread_cond_clockwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                                      clockid_t clock, const struct timespec *until)
{
    return wait_on(condition, mutex, &clock, until);
}

static void pass_gate(const pthread_cond_t *condition)
{
    struct gate *gate = !is_in_pool(condition) && join_pool() ? gate_of(condition) : NULL;
    if (gate && atomic_load(&gate->waiters) > 0) {
        real.mutex_lock(&gate->mutex);
        real.mutex_unlock(&gate->mutex);
    }
}

INTERPOSED int pthread_cond_signal(pthread_cond_t *condition)
{
    pass_gate(condition);
    return real.cond_signal(condition);
}

INTERPOSED int pthread_cond_broadcast(pthread_cond_t *condition)
{
    pass_gate(condition);
    return real.cond_broadcast(condition);
}
