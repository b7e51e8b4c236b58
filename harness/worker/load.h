/* The loop that repeats a workload's step through the phases of a trial. */
#ifndef LOCKBENCH_HARNESS_WORKER_LOAD_H
#define LOCKBENCH_HARNESS_WORKER_LOAD_H

#include "harness/worker/member.h"

/* Returns at PHASE_STOP. */
void load_run(struct member *member);

#endif
