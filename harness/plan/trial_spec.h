/* Everything that decides what the workers of one trial do. */
#ifndef LOCKBENCH_HARNESS_PLAN_TRIAL_SPEC_H
#define LOCKBENCH_HARNESS_PLAN_TRIAL_SPEC_H

#include "harness/catalog/conditions.h"
#include "workloads/workload.h"

struct lock_choice {
    const struct lb_primitive *primitive; /* NULL for a workload that has no outer lock */
    union lb_value values[LB_MAX_PARAMS];
};

struct trial_spec {
    struct lock_choice lock;
    struct lock_choice outer;
    const struct lb_workload *workload;
    union lb_value workload_values[LB_MAX_PARAMS];
    union lb_value conditions[CONDITION_COUNT];
    uint32_t workers;
    bool inlined; /* it runs in the lock's own loop, as do all the cells that it is compared with */

    /* The phases, in the order in which they run, and the time allowed to finish afterwards. */
    int64_t warmup_ns;
    int64_t wait_window_ns;
    int64_t duration_ns;
    int64_t deadline_ns;
    int64_t shortest_window_ns; /* that its workers need, however the window is scaled */

    /* Set for each trial, by its source. */
    uint64_t seed;
    int32_t spin_budget;
    double busy_steps_per_ns;
    bool count_hardware;
    bool unshared; /* each worker has a copy of the data to itself, to find the ceiling */
};

#endif
