/* The spin with which a sleeping lock tries to avoid the kernel. */
#ifndef LOCKBENCH_PRIMITIVES_BRIEF_SPIN_H
#define LOCKBENCH_PRIMITIVES_BRIEF_SPIN_H

#include "arch.h"
#include "primitives/primitive.h"

/* The parameters of a lock that calls brief_spin. */
#define BRIEF_SPIN_PARAMS(default_spins)                                                           \
    ((const struct lb_param[]){                                                                    \
        {.name = "spins",                                                                          \
         .summary = "turns of spinning before a waiter sleeps",                                    \
         .type = LB_PARAM_INTEGER,                                                                 \
         .default_text = (default_spins),                                                          \
         .minimum = 0,                                                                             \
         .maximum = 1e9},                                                                          \
        {.name = NULL},                                                                            \
    })

/* Counted before the delay, so that nothing stands between getting the lock and using it. */
static inline void spin_one_turn(struct lb_lock_context *context)
{
    lb_count(&context->counters->spins, 1);
    arch_delay();
}

/* False if `attempt` has failed in every turn. */
static inline __attribute__((always_inline)) bool
brief_spin(struct lb_lock_context *context, bool (*attempt)(void *object, uint32_t mode),
           void *object, uint32_t mode)
{
    for (int64_t turns = context->params[0].integer; turns > 0; turns--) {
        spin_one_turn(context);
        if (attempt(object, mode))
            return true;
    }
    return false;
}

#endif
