/* The monotonic clock as it really behaves. */
#ifndef LOCKBENCH_HARNESS_HOST_CLOCK_H
#define LOCKBENCH_HARNESS_HOST_CLOCK_H

#include "primitives/primitive.h"

/* The smallest step seen, since clock_getres says 1 ns of any modern clock. */
static inline int64_t clock_step_ns(void)
{
    enum { FEWEST_STEPS = 3, FEWEST_READINGS = 1000 };
    int64_t smallest_ns = INT64_MAX;
    int64_t previous_ns = lb_now_ns();
    for (int64_t steps = 0, readings = 0; steps < FEWEST_STEPS || readings < FEWEST_READINGS;
         readings++) {
        int64_t now_ns = lb_now_ns();
        steps += now_ns > previous_ns;
        if (now_ns > previous_ns && now_ns - previous_ns < smallest_ns)
            smallest_ns = now_ns - previous_ns;
        previous_ns = now_ns;
    }
    return smallest_ns;
}

/* Never negative, though a faulty clock source can step back. */
static inline int64_t elapsed_ns(int64_t since_ns)
{
    int64_t now_ns = lb_now_ns();
    return now_ns > since_ns ? now_ns - since_ns : 0;
}

#endif
