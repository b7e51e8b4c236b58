/* The record of what a run ran on: hardware, kernel, build and clock. */
#ifndef LOCKBENCH_HARNESS_HOST_CONTEXT_H
#define LOCKBENCH_HARNESS_HOST_CONTEXT_H

#include "harness/host/topology.h"

#include <jansson.h>

/* docs/results.md lists the keys. Kept until the command ends. */
json_t *host_context(const struct topology *topology);

#endif
