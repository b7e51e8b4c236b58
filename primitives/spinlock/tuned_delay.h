/*
 * The spinlock's parameters, and how it waits when they are not PostgreSQL's.
 *
 * A turn costs what it does in spin_delay.h: one increment and one comparison. Everything that the
 * parameters change happens out of line, at checkpoints.
 */
#ifndef LOCKBENCH_PRIMITIVES_SPINLOCK_TUNED_DELAY_H
#define LOCKBENCH_PRIMITIVES_SPINLOCK_TUNED_DELAY_H

#include "primitives/spinlock/spin_delay.h"

enum { SPINLOCK_BUDGET, SPINLOCK_ADAPTIVE, SPINLOCK_SPINS, SPINLOCK_SPIN_UNIT, SPINLOCK_SLEEP };
enum { SPINLOCK_BUDGET_COUNT, SPINLOCK_BUDGET_TIME };

extern const struct lb_param spinlock_params[];

static inline bool spinlock_is_tuned(const union lb_value *params)
{
    return params[SPINLOCK_BUDGET].integer != SPINLOCK_BUDGET_COUNT ||
           !params[SPINLOCK_ADAPTIVE].integer || !params[SPINLOCK_SLEEP].integer;
}

/* Most waits end within the first stride, and so never pay for reading the clock. */
enum { TUNED_FIRST_STRIDE = 8, TUNED_LONGEST_STRIDE = 1 << 16 };

/* One acquisition's wait. */
struct tuned_delay {
    struct spin_delay base;
    int32_t stride;      /* turns from one checkpoint to the next */
    int64_t checked_ns;  /* budget=time: the latest reading of the clock */
    int64_t sleep_at_ns; /* budget=time: 0 until the first reading */
};

static inline int32_t tuned_delay_budget(const struct lb_lock_context *context)
{
    const union lb_value *params = context->params;
    return params[SPINLOCK_ADAPTIVE].integer ? *context->spin_budget
                                             : (int32_t)params[SPINLOCK_SPINS].integer;
}

static inline struct tuned_delay tuned_delay_start(const struct lb_lock_context *context)
{
    if (!context->params[SPINLOCK_SLEEP].integer)
        return (struct tuned_delay){.stride = TUNED_LONGEST_STRIDE};
    if (context->params[SPINLOCK_BUDGET].integer == SPINLOCK_BUDGET_TIME)
        return (struct tuned_delay){.stride = TUNED_FIRST_STRIDE};
    return (struct tuned_delay){.stride = tuned_delay_budget(context)};
}

/* budget=time: takes a reading of the clock. False if it is time to sleep; else sets the stride. */
bool tuned_delay_has_time(struct tuned_delay *delay, int64_t budget_ns, int64_t now_ns);

void tuned_delay_checkpoint(struct tuned_delay *delay, struct lb_lock_context *context);

static inline void tuned_delay_spend(struct tuned_delay *delay, struct lb_lock_context *context)
{
    if (__builtin_expect(++delay->base.spins >= delay->stride, 0))
        tuned_delay_checkpoint(delay, context);
}

/* A wait that did not use the worker's budget leaves it as it was for the worker's other locks. */
static inline void tuned_delay_finish(struct tuned_delay *delay, struct lb_lock_context *context)
{
    if (context->params[SPINLOCK_ADAPTIVE].integer && context->params[SPINLOCK_SLEEP].integer)
        spin_delay_finish(&delay->base, context);
    else
        spin_delay_count(&delay->base, context);
}

#endif
