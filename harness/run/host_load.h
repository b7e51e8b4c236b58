/* Waits for other programs to leave the CPUs. It sees no result, only how busy the host is. */
#ifndef LOCKBENCH_HARNESS_RUN_HOST_LOAD_H
#define LOCKBENCH_HARNESS_RUN_HOST_LOAD_H

#include "harness/host/topology.h"
#include "harness/results/trial_result.h"

struct host_load {
    double busy_ns; /* of the recent trials' CPUs, and how much of that was not ours */
    double foreign_ns;
    double patience_ns; /* it may wait for a share of the time that it has measured */
};

void host_load_note(struct host_load *load, const struct trial_result *result);
/* Between groups of trials. Returns by the given time. */
void host_load_await_quiet(struct host_load *load, const struct topology *topology,
                           int64_t until_ns);

#endif
