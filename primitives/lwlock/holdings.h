/*
 * What a backend notes privately around every LWLock: it holds off interrupts, and lists the locks
 * that it holds. Nothing here needs either, but they are a large part of what an uncontended LWLock
 * costs, so every lock of the family does them.
 */
#ifndef LOCKBENCH_PRIMITIVES_LWLOCK_HOLDINGS_H
#define LOCKBENCH_PRIMITIVES_LWLOCK_HOLDINGS_H

#include "primitives/primitive.h"

/* As in PostgreSQL. */
enum { LW_MOST_HELD = 200 };

struct lw_holdings {
    volatile uint32_t interrupt_holdoffs;
    uint32_t count;
    struct lw_holding {
        const void *lock;
        uint32_t mode;
    } held[LW_MOST_HELD];
};

static inline void lw_hold_interrupts(struct lw_holdings *holdings, struct lb_lock_context *context)
{
    if (__builtin_expect(holdings->count >= LW_MOST_HELD, 0))
        context->fail(context, "too many LWLocks are held");
    holdings->interrupt_holdoffs++;
}

static inline void lw_resume_interrupts(struct lw_holdings *holdings)
{
    holdings->interrupt_holdoffs--;
}

/* Ends an attempt that began with lw_hold_interrupts, and returns `admitted`. */
static inline bool lw_note_attempt(struct lw_holdings *holdings, const void *lock, uint32_t mode,
                                   bool admitted)
{
    if (admitted)
        holdings->held[holdings->count++] = (struct lw_holding){lock, mode};
    else
        lw_resume_interrupts(holdings);
    return admitted;
}

/* Returns the mode in which the lock was held. The search starts from the latest. */
static inline uint32_t lw_forget(struct lw_holdings *holdings, const void *lock,
                                 struct lb_lock_context *context)
{
    uint32_t position = holdings->count;
    while (position > 0 && holdings->held[position - 1].lock != lock)
        position--;
    if (__builtin_expect(position == 0, 0))
        context->fail(context, "an LWLock was released that is not held");
    uint32_t mode = holdings->held[position - 1].mode;
    for (; position < holdings->count; position++)
        holdings->held[position - 1] = holdings->held[position];
    holdings->count--;
    return mode;
}

#endif
