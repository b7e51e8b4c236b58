/*
 * PostgreSQL's LWLock protocol.
 *
 * Admission looks only at the holders, so newcomers overtake sleepers and readers can starve a
 * writer. A refused worker joins the wait list and then tries once more: the holder may have left
 * before the list showed anyone to wake. Being woken grants nothing; a waiter that loses again
 * rejoins at the tail. Until a woken waiter has run, releases wake nobody else.
 *
 * The code is divided into functions as PostgreSQL's is: one to acquire, one to release, and the
 * attempt apart. A leaner fast path would make the model a fifth faster than the real lock.
 *
 * lwlock-spin, which PostgreSQL does not have, watches the word for a while before it first queues.
 *
 * Every change to the state word is sequentially consistent, as PostgreSQL's are full barriers.
 */
#include "primitives/brief_spin.h"
#include "primitives/lwlock/wait_list.h"

/* A refusal writes the word back unchanged, and so takes its cache line, as PostgreSQL's does. */
static __attribute__((noinline)) bool attempt(struct lwlock *lock, uint32_t mode)
{
    /* A first guess, which the compare-and-swap checks. */
    uint32_t state = atomic_load_explicit(&lock->state, memory_order_relaxed);
    for (;;) {
        bool admitted = lw_admits(state, mode);
        if (atomic_compare_exchange_weak(&lock->state, &state, admitted ? state + mode : state))
            return admitted;
    }
}

static void join_waiters(struct lwlock *lock, struct lb_lock_context *context, uint32_t mode)
{
    lw_lock_list(lock, context);
    atomic_fetch_or(&lock->state, LW_HAS_WAITERS);
    lw_enqueue(lock, context, mode);
    lw_unlock_list(lock);
}

static void leave_waiters(struct lwlock *lock, struct lb_lock_context *context)
{
    const struct lw_waiter *self = context->state;
    lw_lock_list(lock, context);
    bool already_chosen = atomic_load_explicit(&self->status, memory_order_relaxed) != LW_QUEUED;
    if (!already_chosen)
        lw_dequeue(lock, context, context->worker);
    if (lock->waiters.head == LW_NOBODY && (atomic_load(&lock->state) & LW_HAS_WAITERS))
        atomic_fetch_and(&lock->state, ~LW_HAS_WAITERS);
    lw_unlock_list(lock);
    if (already_chosen) {
        /* The releaser has suppressed wake-ups on our account, and its post is on the way. */
        atomic_fetch_or(&lock->state, LW_RELEASE_OK);
        lw_sleep(context);
    }
}

static bool attempt_if_open(void *address, uint32_t mode)
{
    struct lwlock *lock = address;
    /* The read only filters, so that a spinner does not take the cache line from the holder. */
    return lw_admits(atomic_load_explicit(&lock->state, memory_order_relaxed), mode) &&
           attempt(lock, mode);
}

static inline __attribute__((always_inline)) void
wait_for_lock(struct lwlock *lock, struct lb_lock_context *context, uint32_t mode, bool spins)
{
    lb_count(&context->counters->contended, 1);
    if (spins && brief_spin(context, attempt_if_open, lock, mode))
        return;
    do {
        join_waiters(lock, context, mode);
        if (attempt(lock, mode)) {
            leave_waiters(lock, context);
            return;
        }
        lw_sleep(context);
        atomic_fetch_or(&lock->state, LW_RELEASE_OK);
    } while (!attempt(lock, mode));
}

/* A writer at the head goes alone. A reader brings every queued reader, even from behind writers.
 */
static struct lw_list choose_waiters(struct lwlock *lock, const struct lb_lock_context *context)
{
    struct lw_list chosen = LW_EMPTY_LIST;
    for (uint32_t worker = lock->waiters.head; worker != LW_NOBODY;) {
        const struct lw_waiter *waiter = lw_waiter_of(context, worker);
        uint32_t next = waiter->next;
        if (waiter->mode == LW_SHARED) {
            lw_choose(lock, context, worker, &chosen);
        } else if (chosen.head == LW_NOBODY) {
            lw_choose(lock, context, worker, &chosen);
            break;
        }
        worker = next;
    }
    return chosen;
}

static inline __attribute__((always_inline)) void wake_waiters(struct lwlock *lock,
                                                               struct lb_lock_context *context)
{
    lw_lock_list(lock, context);
    struct lw_list chosen = choose_waiters(lock, context);
    uint32_t cleared = LW_LIST_LOCKED | LW_RELEASE_OK;
    if (lock->waiters.head == LW_NOBODY)
        cleared |= LW_HAS_WAITERS;
    uint32_t raised = chosen.head == LW_NOBODY ? LW_RELEASE_OK : 0;
    uint32_t state = atomic_load(&lock->state);
    while (!atomic_compare_exchange_weak(&lock->state, &state, (state & ~cleared) | raised))
        continue;
    lw_wake(chosen, context);
}

static inline void release_mode(struct lwlock *lock, struct lb_lock_context *context, uint32_t mode)
{
    uint32_t state = atomic_fetch_sub(&lock->state, mode) - mode;
    if ((state & (LW_HOLDERS | LW_HAS_WAITERS | LW_RELEASE_OK)) == (LW_HAS_WAITERS | LW_RELEASE_OK))
        wake_waiters(lock, context);
}

/* One function for both modes, as in PostgreSQL. */
static __attribute__((noinline)) void take(struct lwlock *lock, struct lb_lock_context *context,
                                           uint32_t mode, bool spin_first)
{
    struct lw_holdings *holdings = lw_holdings_of(context);
    lw_hold_interrupts(holdings, context);
    if (!attempt(lock, mode))
        wait_for_lock(lock, context, mode, spin_first);
    lw_note_attempt(holdings, lock, mode, true);
}

static void acquire(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)node;
    take(lock, context, LW_EXCLUSIVE, false);
}

static void acquire_shared(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)node;
    take(lock, context, LW_SHARED, false);
}

static void acquire_spinning(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)node;
    take(lock, context, LW_EXCLUSIVE, true);
}

static void acquire_shared_spinning(void *lock, struct lb_lock_context *context,
                                    struct lb_node *node)
{
    (void)node;
    take(lock, context, LW_SHARED, true);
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

const struct lb_primitive lwlock_primitive = {
    LWLOCK_COMMON(0),
    .name = "lwlock",
    .summary = "PostgreSQL's: sleeps at once; newcomers overtake",
    .acquire = acquire,
    .release = release,
    .try_acquire = try_acquire,
    .acquire_shared = acquire_shared,
    .release_shared = release,
};

const struct lb_primitive lwlock_spin_primitive = {
    LWLOCK_COMMON(0),
    .name = "lwlock-spin",
    .summary = "lwlock, but it spins briefly before it queues",
    .params = BRIEF_SPIN_PARAMS("100"),
    .acquire = acquire_spinning,
    .release = release,
    .try_acquire = try_acquire,
    .acquire_shared = acquire_shared_spinning,
    .release_shared = release,
};

LB_INLINE_LOOP(lwlock_primitive);
LB_INLINE_LOOP(lwlock_spin_primitive);
