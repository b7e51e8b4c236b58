/* The loop that repeats a workload's step through the phases of a trial. */
#ifndef LOCKBENCH_HARNESS_SOURCES_WORKERS_MEMBER_LOAD_H
#define LOCKBENCH_HARNESS_SOURCES_WORKERS_MEMBER_LOAD_H

#include "harness/sources/workers/member/member.h"

/* Returns at PHASE_STOP. */
void load_run(struct member *member);

#endif
