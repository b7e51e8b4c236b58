/* What no lock could exceed: the same workload with nothing shared, and its serial part. */
#ifndef LOCKBENCH_HARNESS_SOURCES_WORKERS_CEILING_H
#define LOCKBENCH_HARNESS_SOURCES_WORKERS_CEILING_H

#include "harness/sources/workers/workers.h"

/* Adds the two figures to the result of a trial, unless its workers cannot work apart. */
void measure_ceiling(const struct trial_environment *environment, struct trial_spec spec,
                     struct trial_result *result);

#endif
