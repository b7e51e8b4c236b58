/* What the LWLock family shares: the lock's layout, its list of waiters, and their semaphores. */
#ifndef LOCKBENCH_PRIMITIVES_LWLOCK_WAIT_LIST_H
#define LOCKBENCH_PRIMITIVES_LWLOCK_WAIT_LIST_H

#include "arch.h"
#include "primitives/lwlock/holdings.h"

#include <semaphore.h>

/* The state word, as in PostgreSQL 18. A mode is also what its holder adds to the word. */
#define LW_SHARED UINT32_C(1) /* bits 0 to 17 count readers */
#define LW_EXCLUSIVE (UINT32_C(1) << 18)
#define LW_HOLDERS (2 * LW_EXCLUSIVE - 1)
#define LW_LIST_LOCKED (UINT32_C(1) << 29) /* guards the list, and stops nobody from entering */
#define LW_RELEASE_OK (UINT32_C(1) << 30)  /* clear while a woken waiter has yet to run */
#define LW_HAS_WAITERS (UINT32_C(1) << 31)

#define LW_NOBODY UINT32_MAX

/* Links are worker numbers. */
struct lw_list {
    uint32_t head;
    uint32_t tail;
};

struct lwlock {
    uint16_t tranche; /* PostgreSQL's class identifier: here it only keeps the layout */
    _Atomic uint32_t state;
    struct lw_list waiters;
};

_Static_assert(sizeof(struct lwlock) == 16, "an LWLock has 16 bytes");

/*
 * The post alone would say that a wait is over. Marking the waiter idle first, as PostgreSQL does,
 * moves a cache line, and that delay bears on how often a waiter really sleeps.
 */
enum lw_status { LW_IDLE, LW_QUEUED, LW_CHOSEN };

/*
 * One for each worker, which waits for one lock at a time. The fields are written under the list
 * lock; once a releaser has chosen the waiter, they are that releaser's until it posts.
 */
struct lw_waiter {
    uint32_t previous;
    uint32_t next;
    uint32_t mode;
    _Atomic enum lw_status status;
    _Alignas(128) sem_t semaphore;
    _Alignas(128) struct lw_holdings holdings; /* only its own worker touches these */
};

static inline struct lw_waiter *lw_waiter_of(const struct lb_lock_context *context, uint32_t worker)
{
    return lb_lock_state_of(context, worker);
}

static inline struct lw_holdings *lw_holdings_of(const struct lb_lock_context *context)
{
    return &((struct lw_waiter *)context->state)->holdings;
}

static inline bool lw_admits(uint32_t state, uint32_t mode)
{
    return (state & (mode == LW_EXCLUSIVE ? LW_HOLDERS : LW_EXCLUSIVE)) == 0;
}

int lw_init(void *lock, const struct lb_lock_context *context);
int lw_worker_start(struct lb_lock_context *context);

void lw_lock_list(struct lwlock *lock, struct lb_lock_context *context);
void lw_unlock_list(struct lwlock *lock);

/* These three need the list lock. */
void lw_enqueue(struct lwlock *lock, struct lb_lock_context *context, uint32_t mode);
void lw_dequeue(struct lwlock *lock, const struct lb_lock_context *context, uint32_t worker);
/* Moves a waiter to the releaser's own list, which starts as LW_EMPTY_LIST. */
void lw_choose(struct lwlock *lock, const struct lb_lock_context *context, uint32_t worker,
               struct lw_list *chosen);
#define LW_EMPTY_LIST ((struct lw_list){LW_NOBODY, LW_NOBODY})

/* Each chosen waiter gets exactly one post, and sleeps for exactly one. */
void lw_wake(struct lw_list chosen, struct lb_lock_context *context);
void lw_sleep(struct lb_lock_context *context);

#define LWLOCK_COMMON(more_capabilities)                                                           \
    LB_PRIMITIVE_HEADER,                                                                           \
        .capabilities = LB_SHARED_MODE | LB_TRY | LB_SLEEPS | LB_COUNTS_ALL | (more_capabilities), \
        .delay_instruction = ARCH_DELAY_NAME, .lock_size = sizeof(struct lwlock),                  \
        .lock_alignment = _Alignof(struct lwlock), .worker_state_size = sizeof(struct lw_waiter),  \
        .init = lw_init, .worker_start = lw_worker_start

#endif
