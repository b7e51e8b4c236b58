/*
 * An LWLock that is strictly first come, first served.
 *
 * While anyone waits, nobody enters unaided. The last holder to leave hands the lock to the head of
 * the list: to one writer, or to the unbroken run of readers there. They hold it before they wake.
 *
 * A worker decides to wait and raises LW_HAS_WAITERS in one compare-and-swap, so the holder that it
 * saw cannot leave without seeing the flag. It holds the list lock from before then until it is on
 * the list, so that holder finds it. Its place in the order dates from that compare-and-swap.
 *
 * Its functions are divided as lwlock's are, so that only the protocol differs between the two.
 */
#include "primitives/lwlock/wait_list.h"

static inline bool open_to(uint32_t state, uint32_t mode)
{
    return !(state & LW_HAS_WAITERS) && lw_admits(state, mode);
}

static __attribute__((noinline)) bool attempt(struct lwlock *lock, uint32_t mode)
{
    /* A first guess, which the compare-and-swap checks. */
    uint32_t state = atomic_load_explicit(&lock->state, memory_order_relaxed);
    while (open_to(state, mode))
        if (atomic_compare_exchange_weak(&lock->state, &state, state + mode))
            return true;
    return false;
}

static inline __attribute__((always_inline)) void
wait_for_lock(struct lwlock *lock, struct lb_lock_context *context, uint32_t mode)
{
    lb_count(&context->counters->contended, 1);
    lw_lock_list(lock, context);
    uint32_t state = atomic_load(&lock->state);
    bool entered = false;
    do
        entered = open_to(state, mode);
    while (!atomic_compare_exchange_weak(&lock->state, &state,
                                         entered ? state + mode : state | LW_HAS_WAITERS));
    if (!entered)
        lw_enqueue(lock, context, mode);
    lw_unlock_list(lock);
    if (!entered)
        lw_sleep(context);
}

static inline __attribute__((always_inline)) void hand_over(struct lwlock *lock,
                                                            struct lb_lock_context *context)
{
    struct lw_list chosen = LW_EMPTY_LIST;
    uint32_t holders = 0;
    lw_lock_list(lock, context);
    while (lock->waiters.head != LW_NOBODY) {
        uint32_t mode = lw_waiter_of(context, lock->waiters.head)->mode;
        if (!lw_admits(holders, mode))
            break;
        holders += mode;
        lw_choose(lock, context, lock->waiters.head, &chosen);
    }
    uint32_t cleared = LW_LIST_LOCKED | (lock->waiters.head == LW_NOBODY ? LW_HAS_WAITERS : 0);
    /* Both flags are known to be set, so one addition grants the lock and clears them. */
    atomic_fetch_add(&lock->state, holders - cleared);
    lw_wake(chosen, context);
}

static inline void release_mode(struct lwlock *lock, struct lb_lock_context *context, uint32_t mode)
{
    uint32_t state = atomic_fetch_sub(&lock->state, mode) - mode;
    if ((state & (LW_HOLDERS | LW_HAS_WAITERS)) == LW_HAS_WAITERS)
        hand_over(lock, context);
}

static __attribute__((noinline)) void take(struct lwlock *lock, struct lb_lock_context *context,
                                           uint32_t mode)
{
    struct lw_holdings *holdings = lw_holdings_of(context);
    lw_hold_interrupts(holdings, context);
    if (!attempt(lock, mode))
        wait_for_lock(lock, context, mode);
    lw_note_attempt(holdings, lock, mode, true);
}

static void acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)node;
    take(lock, context, LW_EXCLUSIVE);
}

static void acquire_shared(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)node;
    take(lock, context, LW_SHARED);
}

static bool try_acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)node;
    lw_hold_interrupts(lw_holdings_of(context), context);
    return lw_note_attempt(lw_holdings_of(context), lock, LW_EXCLUSIVE,
                           attempt(lock, LW_EXCLUSIVE));
}

static void release(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)node;
    struct lw_holdings *holdings = lw_holdings_of(context);
    release_mode(lock, context, lw_forget(holdings, lock, context));
    lw_resume_interrupts(holdings);
}

const struct lb_primitive lwlock_fair_primitive = {
    LWLOCK_COMMON(LB_FIFO),
    .name = "lwlock-fair",
    .summary = "in order of arrival, with direct hand-off",
    .acquire = acquire,
    .release = release,
    .try_acquire = try_acquire,
    .acquire_shared = acquire_shared,
    .release_shared = release,
};

LB_INLINE_LOOP(lwlock_fair_primitive);
