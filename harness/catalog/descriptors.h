/* What can be told about a lock or a workload without running it. */
#ifndef LOCKBENCH_HARNESS_CATALOG_DESCRIPTORS_H
#define LOCKBENCH_HARNESS_CATALOG_DESCRIPTORS_H

#include "harness/support/error.h"
#include "workloads/workload.h"

/* Both take a descriptor of this release's size, and fail with the first fault that they find. */
bool check_primitive_descriptor(const struct lb_primitive *primitive, struct error *error);
bool check_workload_descriptor(const struct lb_workload *workload, struct error *error);

#endif
