/* Real select-only pgbench, with pg_stat_statements off, on, and tracking planning as well. */
#ifndef LOCKBENCH_HARNESS_SOURCES_POSTGRES_PGBENCH_H
#define LOCKBENCH_HARNESS_SOURCES_POSTGRES_PGBENCH_H

#include "harness/host/topology.h"
#include "harness/results/records.h"

/* Runs whole rounds on each server of the backends' source until about the given time, and at least
 * two. */
bool pgbench_measure(void *backends, const struct topology *topology, int64_t until_ns,
                     struct study_record *study, struct error *error);

#endif
