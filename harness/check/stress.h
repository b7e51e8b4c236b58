/* Free-running contention, for the races that no script foresees. */
#ifndef LOCKBENCH_HARNESS_CHECK_STRESS_H
#define LOCKBENCH_HARNESS_CHECK_STRESS_H

#include "harness/check/fixture/fixture.h"

enum stress_mix {
    STRESS_WRITES,
    STRESS_NESTED_WRITES,
    STRESS_READS_AND_WRITES,
    STRESS_TRIES_AND_WRITES,
};

/*
 * Runs every worker for a fixed time, then inspects the guarded data. A fixed count could take
 * hours: a FIFO spinlock may need a time slice for each hand-over once workers outnumber CPUs.
 */
bool stress(struct fixture *fixture, enum stress_mix mix);

#endif
