/*
 * How PostgreSQL waits for a spinlock, and for an LWLock's wait list.
 *
 * Every failed attempt costs one unit of a budget. When the budget is spent the waiter sleeps, and
 * starts on a new one. Nobody wakes it. The budget is the worker's own and adapts: a wait that
 * needed no sleep suggests that holders run on other CPUs, so that spinning pays.
 */
#ifndef LOCKBENCH_PRIMITIVES_SPINLOCK_SPIN_DELAY_H
#define LOCKBENCH_PRIMITIVES_SPINLOCK_SPIN_DELAY_H

#include "primitives/primitive.h"
#include "primitives/spin_budget.h"

enum { SPIN_BUDGET_GAIN = 100, SPIN_BUDGET_LOSS = 1 };

/* One acquisition's wait. It starts zeroed. */
struct spin_delay {
    int32_t spins; /* not yet counted */
    int32_t sleeps;
    int32_t next_sleep_us;
};

/* Sleeps for longer each time. Ends the trial if the lock seems stuck. */
void spin_delay_sleep(struct spin_delay *delay, struct lb_lock_context *context);

/* Counted in batches, since a store in every turn would itself be a delay. */
static inline void spin_delay_count(struct spin_delay *delay, struct lb_lock_context *context)
{
    lb_count(&context->counters->spins, (uint64_t)delay->spins);
    delay->spins = 0;
}

static inline void spin_delay_spend(struct spin_delay *delay, struct lb_lock_context *context)
{
    if (__builtin_expect(++delay->spins >= *context->spin_budget, 0))
        spin_delay_sleep(delay, context);
}

static inline void spin_delay_finish(struct spin_delay *delay, struct lb_lock_context *context)
{
    int32_t budget = *context->spin_budget + (delay->sleeps ? -SPIN_BUDGET_LOSS : SPIN_BUDGET_GAIN);
    if (budget > SPIN_BUDGET_MAX)
        budget = SPIN_BUDGET_MAX;
    *context->spin_budget = budget < SPIN_BUDGET_MIN ? SPIN_BUDGET_MIN : budget;
    spin_delay_count(delay, context);
}

#endif
