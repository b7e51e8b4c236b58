/* What a worker, or a value that it wrote, is known to come after. */
#ifndef LOCKBENCH_HARNESS_CHECK_RUNTIME_CLOCK_H
#define LOCKBENCH_HARNESS_CHECK_RUNTIME_CLOCK_H

#include "harness/check/exploration.h"

/* Each worker numbers its own accesses from 1. */
struct clock {
    uint32_t after[EXPLORED_WORKERS]; /* happens-before */
    /* Those whose values can no longer be missed. A sequential fence adds to these alone. */
    uint32_t seen[EXPLORED_WORKERS];
    uint32_t sequence; /* likewise, the sequentially consistent accesses up to this one */
};

static inline uint32_t later(uint32_t one, uint32_t other)
{
    return one > other ? one : other;
}

static inline void clock_see(struct clock *clock, const struct clock *other)
{
    for (unsigned i = 0; i < EXPLORED_WORKERS; i++)
        clock->seen[i] = later(clock->seen[i], other->seen[i]);
    clock->sequence = later(clock->sequence, other->sequence);
}

static inline void clock_join(struct clock *clock, const struct clock *other)
{
    for (unsigned i = 0; i < EXPLORED_WORKERS; i++)
        clock->after[i] = later(clock->after[i], other->after[i]);
    clock_see(clock, other);
}

#endif
