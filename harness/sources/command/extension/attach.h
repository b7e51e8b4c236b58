/* What both preloaded libraries need. Nothing here allocates, since an allocator may be the caller.
 */
#ifndef LOCKBENCH_HARNESS_SOURCES_COMMAND_EXTENSION_ATTACH_H
#define LOCKBENCH_HARNESS_SOURCES_COMMAND_EXTENSION_ATTACH_H

#include "harness/sources/command/control.h"

#include <pthread.h>
#include <sys/types.h>

#define INTERPOSED __attribute__((visibility("default")))
#define THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)

/* clang-format off */
#define EACH_REAL_FUNCTION(X) \
    X(mutex_lock) X(mutex_trylock) X(mutex_clocklock) X(mutex_unlock) X(mutex_destroy) \
    X(rwlock_rdlock) X(rwlock_tryrdlock) X(rwlock_clockrdlock) \
    X(rwlock_wrlock) X(rwlock_trywrlock) X(rwlock_clockwrlock) X(rwlock_unlock) \
    X(cond_wait) X(cond_timedwait) X(cond_clockwait) X(cond_signal) X(cond_broadcast)
/* clang-format on */

/* The C library's own. */
struct real_functions {
#define MEMBER(name) __typeof__(pthread_##name) *(name);
    EACH_REAL_FUNCTION(MEMBER)
#undef MEMBER
};

extern struct real_functions real;

/* How long an acquisition may wait: for ever, not at all, or until a time. */
struct patience {
    bool none;
    clockid_t clock;
    const struct timespec *until;
};

#define FOR_EVER ((struct patience){0})
#define NOT_AT_ALL ((struct patience){.none = true})
#define UNTIL(on_clock, time) ((struct patience){.clock = (on_clock), .until = (time)})

enum lock_mode { MODE_MUTEX, MODE_WRITE, MODE_READ };

int real_acquire(void *lock, enum lock_mode mode, struct patience patience);

/* Defines every function that acquires, in terms of acquire(lock, mode, patience). */
#define INTERPOSE_ACQUIRING(type, mode, acquire, lock, trylock, timedlock, clocklock)              \
    INTERPOSED int lock(__typeof__(type) *object)                                                  \
    {                                                                                              \
        return acquire(object, mode, FOR_EVER);                                                    \
    }                                                                                              \
    INTERPOSED int trylock(__typeof__(type) *object)                                               \
    {                                                                                              \
        return acquire(object, mode, NOT_AT_ALL);                                                  \
    }                                                                                              \
    INTERPOSED int timedlock(__typeof__(type) *object, const struct timespec *until)               \
    {                                                                                              \
        return acquire(object, mode, UNTIL(CLOCK_REALTIME, until));                                \
    }                                                                                              \
    INTERPOSED int clocklock(__typeof__(type) *object, clockid_t clock,                            \
                             const struct timespec *until)                                         \
    {                                                                                              \
        return acquire(object, mode, UNTIL(clock, until));                                         \
    }                                                                                              \
    _Static_assert(true, "takes a semicolon")
#define INTERPOSE_MUTEX(acquire)                                                                   \
    INTERPOSE_ACQUIRING(pthread_mutex_t, MODE_MUTEX, acquire, pthread_mutex_lock,                  \
                        pthread_mutex_trylock, pthread_mutex_timedlock, pthread_mutex_clocklock)
#define INTERPOSE_RWLOCK(acquire)                                                                  \
    INTERPOSE_ACQUIRING(pthread_rwlock_t, MODE_READ, acquire, pthread_rwlock_rdlock,               \
                        pthread_rwlock_tryrdlock, pthread_rwlock_timedrdlock,                      \
                        pthread_rwlock_clockrdlock);                                               \
    INTERPOSE_ACQUIRING(pthread_rwlock_t, MODE_WRITE, acquire, pthread_rwlock_wrlock,              \
                        pthread_rwlock_trywrlock, pthread_rwlock_timedwrlock,                      \
                        pthread_rwlock_clockwrlock)

/* Finds the real functions, and maps the control. NULL in a process that was not given one. */
void *attach(void);
bool thread_is_gone(pid_t process, pid_t thread);

#endif
