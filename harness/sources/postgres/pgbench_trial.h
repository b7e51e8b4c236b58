/* One window of a pgbench that is started for it. Connecting and warming up come before the window.
 */
#ifndef LOCKBENCH_HARNESS_SOURCES_POSTGRES_PGBENCH_TRIAL_H
#define LOCKBENCH_HARNESS_SOURCES_POSTGRES_PGBENCH_TRIAL_H

#include "harness/process/program.h"
#include "harness/results/trial_result.h"

#include <hwloc.h>

struct pgbench_trial {
    struct program client;  /* with all its arguments but those for logging and for ending */
    const char *log_folder; /* ours alone */
    int monitor;            /* a connection to the same server */
    uint32_t clients;
    uint32_t threads;
    int64_t warmup_ns;
    int64_t duration_ns;
    int64_t deadline_ns;
    hwloc_const_cpuset_t cpus;
};

/* False, with the cause, if the client, the server or any transaction failed. */
bool pgbench_trial_run(struct pgbench_trial *trial, struct trial_result *result,
                       struct error *error);

#endif
