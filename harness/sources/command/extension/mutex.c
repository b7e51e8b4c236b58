#include "harness/sources/command/extension/pool.h"

#include <errno.h>

/* glibc's flags for lock elision. Any other flag makes a mutex shared, robust or one with
 * priorities. */
enum { ELISION_FLAGS = 256 | 512 };

static inline unsigned kind_of(const pthread_mutex_t *mutex)
{
    return (unsigned)__atomic_load_n(&mutex->__data.__kind, __ATOMIC_RELAXED) &
           ~(unsigned)ELISION_FLAGS;
}

static inline bool knows_its_owner(unsigned kind)
{
    return kind == PTHREAD_MUTEX_RECURSIVE || kind == PTHREAD_MUTEX_ERRORCHECK;
}

bool mutex_is_replaced(pthread_mutex_t *mutex)
{
    return !is_in_pool(mutex) && join_pool() && kind_of(mutex) <= PTHREAD_MUTEX_ADAPTIVE_NP;
}

static inline __attribute__((always_inline)) int
acquire(pthread_mutex_t *mutex, enum lock_mode mode, struct patience patience)
{
    unsigned kind = kind_of(mutex);
    struct holding *holding =
        LIKELY(kind <= PTHREAD_MUTEX_ADAPTIVE_NP) ? reserve(mutex, number_in(mutex, mode)) : NULL;
    if (!LIKELY(holding))
        return acquire_natively(mutex, mode, patience);
    struct holding *holder = LIKELY(!knows_its_owner(kind)) ? NULL : holder_of(mutex, mode);
    if (holder && holder->thread == this_thread) {
        give_up(holding);
        holder->depth += kind == PTHREAD_MUTEX_RECURSIVE;
        return kind == PTHREAD_MUTEX_RECURSIVE ? 0 : patience.none ? EBUSY : EDEADLK;
    }
    struct record *record = atomic_load_explicit(&holding->record, memory_order_relaxed);
    if (!LIKELY(try_exclusive(record, holding)))
        return take_after_failure(holding, mode, patience);
    note_acquired(holding, record, mode);
    return 0;
}

INTERPOSE_MUTEX(acquire);

int lock_replaced(pthread_mutex_t *mutex)
{
    return acquire(mutex, MODE_MUTEX, FOR_EVER);
}

__attribute__((noinline)) int unlock_slowly(pthread_mutex_t *mutex)
{
    if (!mutex_is_replaced(mutex))
        return real.mutex_unlock(mutex);
    struct holding *holder = holder_of(mutex, MODE_MUTEX);
    if (knows_its_owner(kind_of(mutex)) && !(holder && holder->thread == this_thread))
        return EPERM;
    if (holder && --holder->depth == 0)
        release_exclusive(holder);
    return 0;
}

INTERPOSED int pthread_mutex_unlock(pthread_mutex_t *mutex)
{
    struct holding *holder = LIKELY(kind_of(mutex) == PTHREAD_MUTEX_NORMAL && this_thread)
                                 ? holder_of(mutex, MODE_MUTEX)
                                 : NULL;
    if (!LIKELY(holder))
        return unlock_slowly(mutex);
    release_exclusive(holder);
    return 0;
}

INTERPOSED int pthread_mutex_destroy(pthread_mutex_t *mutex)
{
    return mutex_is_replaced(mutex) && holder_of(mutex, MODE_MUTEX) ? EBUSY
                                                                    : real.mutex_destroy(mutex);
}
