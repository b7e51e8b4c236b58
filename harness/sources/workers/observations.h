/* What the coordinator sees of one trial, and the result that it makes of that. */
#ifndef LOCKBENCH_HARNESS_SOURCES_WORKERS_OBSERVATIONS_H
#define LOCKBENCH_HARNESS_SOURCES_WORKERS_OBSERVATIONS_H

#include "harness/results/trial_result.h"
#include "harness/sources/workers/member/arena.h"

/* Running totals, read member by member while the load goes on. */
struct sample {
    double operations;
    double cpu_ns;
    double competitor_cpu_ns;
    double acquisitions;
    double contended;
    double spins;
    double sleeps;
    double wakeups;
};

struct observations {
    struct lb_findings findings; /* first, so that its callbacks can cast their argument */
    struct trial_result *result;
    int64_t opened_ns; /* the measured window; closed_ns is 0 if it never closed */
    int64_t closed_ns;
    int64_t ended_ns; /* until when a member that never finished is known to have waited */
    struct sample at_opening;
    struct sample at_closing;
};

struct observations observations_for(struct trial_result *result);
struct sample sample_members(const struct arena *arena);

/* Once the members are gone: runs the workload's check, and completes the result. */
void observations_conclude(struct observations *seen, const struct arena *arena);

#endif
