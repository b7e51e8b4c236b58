/* The built-in workloads. */
#ifndef LOCKBENCH_WORKLOADS_TABLE_H
#define LOCKBENCH_WORKLOADS_TABLE_H

#include "workloads/workload.h"

/* In the order in which they are listed; ends with NULL. */
extern const struct lb_workload *const builtin_workloads[];

#endif
