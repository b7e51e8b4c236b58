/* Waiting as pthreads does, with only the operations that every lock has. */
#include "harness/sources/command/extension/pool.h"

#include <errno.h>
#include <sched.h>
#include <sys/param.h>

enum { NS_PER_SECOND = 1000000000, YIELDS_BEFORE_SLEEPING = 20, LONGEST_POLL_NS = 500000 };

int acquire_natively(void *object, enum lock_mode mode, struct patience patience)
{
    bool counted = !is_in_pool(object) && join_pool();
    int result = real_acquire(object, mode, patience);
    if (counted && (result == 0 || result == EOWNERDEAD))
        lb_count(&this_thread->counts->left_native, 1);
    return result;
}

/*
 * No lock has a shared attempt. A reader that sees no writer can acquire without waiting, provided
 * that a writer who comes later lets it finish first.
 */
static bool try_reading(struct holding *holding, struct record *record)
{
    atomic_fetch_add(&record->trying_readers, 1);
    bool open = atomic_load(&record->writers) == 0;
    if (open)
        run_operation(replacement.primitive.acquire_shared, record, holding);
    atomic_fetch_sub(&record->trying_readers, 1);
    return open;
}

static void announce_writer(struct record *record)
{
    atomic_fetch_add(&record->writers, 1);
    while (atomic_load(&record->trying_readers) > 0)
        sched_yield();
}

static bool attempt(struct holding *holding, struct record *record, enum lock_mode mode)
{
    if (mode == MODE_READ)
        return try_reading(holding, record);
    if (mode == MODE_WRITE)
        announce_writer(record);
    bool taken = try_exclusive(record, holding);
    if (mode == MODE_WRITE && !taken)
        atomic_fetch_sub(&record->writers, 1);
    return taken;
}

/* No lock has a timed acquisition either, so it polls. */
static int poll_until(struct holding *holding, struct record *record, enum lock_mode mode,
                      struct patience patience)
{
    const struct timespec *until = patience.until;
    if ((patience.clock != CLOCK_REALTIME && patience.clock != CLOCK_MONOTONIC) ||
        until->tv_nsec < 0 || until->tv_nsec >= NS_PER_SECOND)
        return EINVAL;
    for (long polls = 0; !attempt(holding, record, mode); polls++) {
        struct timespec now;
        clock_gettime(patience.clock, &now);
        if (now.tv_sec > until->tv_sec ||
            (now.tv_sec == until->tv_sec && now.tv_nsec >= until->tv_nsec))
            return ETIMEDOUT;
        if (polls < YIELDS_BEFORE_SLEEPING)
            sched_yield();
        else
            nanosleep(&(struct timespec){.tv_nsec = MIN(1000 * polls, LONGEST_POLL_NS)}, NULL);
    }
    return 0;
}

/* A lock may sleep in a cancellation point, and a pthread lock function is none. */
static int wait_for(struct holding *holding, struct record *record, enum lock_mode mode,
                    struct patience patience)
{
    int callers_errno = errno;
    int cancel_state = 0;
    int result = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    if (patience.until) {
        result = poll_until(holding, record, mode, patience);
    } else {
        if (mode == MODE_WRITE)
            announce_writer(record);
        (mode == MODE_READ ? replacement.primitive.acquire_shared : replacement.primitive.acquire)(
            lock_in(record), &this_thread->context, &holding->node);
    }
    pthread_setcancelstate(cancel_state, NULL);
    errno = callers_errno;
    return result;
}

static int conclude(struct holding *holding, enum lock_mode mode, int result)
{
    if (result == 0)
        note_acquired(holding, atomic_load_explicit(&holding->record, memory_order_relaxed), mode);
    else
        give_up(holding);
    return result;
}

int take_after_failure(struct holding *holding, enum lock_mode mode, struct patience patience)
{
    struct record *record = atomic_load_explicit(&holding->record, memory_order_relaxed);
    if (patience.none)
        return conclude(holding, mode, EBUSY);
    lb_count(&this_thread->counts->contended, 1);
    return conclude(holding, mode, wait_for(holding, record, mode, patience));
}

int take(struct holding *holding, enum lock_mode mode, struct patience patience)
{
    struct record *record = atomic_load_explicit(&holding->record, memory_order_relaxed);
    /* A reader's attempt would cost it two more writes to the lock's line. */
    if (mode == MODE_READ && !patience.none && !patience.until &&
        atomic_load_explicit(&record->writers, memory_order_relaxed) == 0)
        return conclude(holding, mode, wait_for(holding, record, mode, patience));
    return attempt(holding, record, mode) ? conclude(holding, mode, 0)
                                          : take_after_failure(holding, mode, patience);
}
