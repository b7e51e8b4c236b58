/* From what a user types for --workers to counts on this host. */
#ifndef LOCKBENCH_HARNESS_PLAN_WORKER_COUNTS_H
#define LOCKBENCH_HARNESS_PLAN_WORKER_COUNTS_H

#include "harness/host/topology.h"
#include "harness/support/words.h"

/* Spells out "sweep" and ranges such as "1-4". With a sweep, the counts come in order. */
struct words worker_counts(const struct words *typed, const struct topology *topology);

#endif
