/* The record of what a run ran on: hardware, kernel, build and clock. */
#ifndef LOCKBENCH_HARNESS_HOST_CONTEXT_H
#define LOCKBENCH_HARNESS_HOST_CONTEXT_H

#include "harness/host/topology.h"
#include "harness/support/values.h"

/* docs/results.md lists the names. A dot joins that of a group to those of its members.  */
struct named_values host_context(const struct topology *topology);

#endif
