#include "primitives/spinlock/tuned_delay.h"

enum { STRIDE_GROWTH = 4 };

const struct lb_param spinlock_params[] = {
    [SPINLOCK_BUDGET] =
        {.name = "budget",
         .summary = "what a waiter spends before it sleeps: turns, as in PostgreSQL, or time",
         .type = LB_PARAM_CHOICE,
         .default_text = "count",
         .choices = (const char *const[]){"count", "time", NULL}},
    [SPINLOCK_ADAPTIVE] = {.name = "adaptive",
                           .summary = "the budget moves between 10 and 1000, as in PostgreSQL",
                           .type = LB_PARAM_CHOICE,
                           .default_text = "on",
                           .choices = LB_OFF_ON},
    [SPINLOCK_SPINS] = {.name = "spins",
                        .summary = "the budget when adaptive=off",
                        .type = LB_PARAM_INTEGER,
                        .default_text = "1000",
                        .minimum = 1,
                        .maximum = 1e9},
    [SPINLOCK_SPIN_UNIT] = {.name = "spin_unit",
                            .summary = "the time that one unit of budget buys when budget=time",
                            .type = LB_PARAM_TIME,
                            .default_text = "20ns",
                            .minimum = 1,
                            .maximum = 1e6},
    [SPINLOCK_SLEEP] = {.name = "sleep",
                        .summary = "a waiter sleeps when its budget is spent, as in PostgreSQL",
                        .type = LB_PARAM_CHOICE,
                        .default_text = "on",
                        .choices = LB_OFF_ON},
    {.name = NULL},
};

/*
 * Reading the clock is itself a delay, so the stride grows. It stops at the turns that should use
 * up the budget at the latest pace, or else variants would overshoot by different amounts.
 */
bool tuned_delay_has_time(struct tuned_delay *delay, int64_t budget_ns, int64_t now_ns)
{
    int64_t stride_ns = now_ns - delay->checked_ns;
    delay->checked_ns = now_ns;
    if (delay->sleep_at_ns == 0) {
        delay->sleep_at_ns = now_ns + budget_ns;
        return true;
    }
    int64_t left_ns = delay->sleep_at_ns - now_ns;
    if (left_ns <= 0)
        return false;
    int64_t stride = left_ns >= STRIDE_GROWTH * stride_ns ? (int64_t)STRIDE_GROWTH * delay->stride
                                                          : delay->stride * left_ns / stride_ns + 1;
    delay->stride = stride < TUNED_LONGEST_STRIDE ? (int32_t)stride : TUNED_LONGEST_STRIDE;
    return true;
}

void tuned_delay_checkpoint(struct tuned_delay *delay, struct lb_lock_context *context)
{
    const union lb_value *params = context->params;
    spin_delay_count(&delay->base, context);
    if (!params[SPINLOCK_SLEEP].integer)
        return;
    if (params[SPINLOCK_BUDGET].integer == SPINLOCK_BUDGET_TIME) {
        int64_t budget_ns = tuned_delay_budget(context) * params[SPINLOCK_SPIN_UNIT].integer;
        if (tuned_delay_has_time(delay, budget_ns, lb_now_ns()))
            return;
        delay->stride = TUNED_FIRST_STRIDE;
        delay->sleep_at_ns = 0;
    }
    spin_delay_sleep(&delay->base, context);
}
