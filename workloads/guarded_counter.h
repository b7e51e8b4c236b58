/* A counter that is right only if the lock around it excludes. */
#ifndef LOCKBENCH_WORKLOADS_GUARDED_COUNTER_H
#define LOCKBENCH_WORKLOADS_GUARDED_COUNTER_H

#include "workloads/workload.h"

/*
 * Returns the new value. Volatile keeps both accesses, and the hook between them keeps them from
 * becoming one instruction, which preemption could not split.
 */
static inline uint64_t increment_across_hold(struct lb_worker *worker, volatile uint64_t *counter)
{
    uint64_t incremented = *counter + 1;
    lb_hold(worker);
    *counter = incremented;
    return incremented;
}

#endif
