/* How PostgreSQL passes its spin budget from backends that exit to backends that start. */
#ifndef LOCKBENCH_PRIMITIVES_SPIN_BUDGET_H
#define LOCKBENCH_PRIMITIVES_SPIN_BUDGET_H

#include <stdint.h>

enum { SPIN_BUDGET_INITIAL = 100, SPIN_BUDGET_MIN = 10, SPIN_BUDGET_MAX = 1000 };

/* The shared estimate once a worker has exited with the given budget of its own. */
static inline int32_t spin_budget_blend(int32_t shared_estimate, int32_t own)
{
    return (shared_estimate * 15 + own) / 16;
}

#endif
