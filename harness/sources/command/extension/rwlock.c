#include "harness/sources/command/extension/pool.h"

#include <errno.h>

static bool is_replaced(pthread_rwlock_t *rwlock)
{
    return !is_in_pool(rwlock) && join_pool() && replacement.primitive.acquire_shared &&
           !rwlock->__data.__shared;
}

/* The link to this thread's shared holding of it, or to NULL. */
static struct holding **own_read(const pthread_rwlock_t *rwlock)
{
    struct holding **link = &this_thread->reads;
    while (*link && (*link)->object != rwlock)
        link = &(*link)->next_read;
    return link;
}

static int acquire(pthread_rwlock_t *rwlock, enum lock_mode mode, struct patience patience)
{
    if (!is_replaced(rwlock))
        return acquire_natively(rwlock, mode, patience);
    const struct holding *writer = holder_of(rwlock, mode);
    if (writer && writer->thread == this_thread)
        return patience.none ? EBUSY : EDEADLK;
    /* Reading again would wait behind a writer that waits for this very reader. */
    struct holding *read = mode == MODE_READ ? *own_read(rwlock) : NULL;
    if (!read)
        return take(reserve(rwlock, number_in(rwlock, mode)), mode, patience);
    read->depth++;
    return 0;
}

INTERPOSE_RWLOCK(acquire);

INTERPOSED int pthread_rwlock_unlock(pthread_rwlock_t *rwlock)
{
    if (!is_replaced(rwlock))
        return real.rwlock_unlock(rwlock);
    struct holding **link = own_read(rwlock);
    struct holding *holding = *link ?: holder_of(rwlock, MODE_WRITE);
    if (!holding)
        return EPERM;
    if (holding->mode == MODE_WRITE) {
        release_exclusive(holding);
    } else if (--holding->depth == 0) {
        *link = holding->next_read;
        run_operation(replacement.primitive.release_shared,
                      atomic_load_explicit(&holding->record, memory_order_relaxed), holding);
        give_up(holding);
    }
    return 0;
}
