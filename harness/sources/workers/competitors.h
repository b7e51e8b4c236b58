/* CPU-bound processes that share the workers' CPUs from the warm-up until the stop. */
#ifndef LOCKBENCH_HARNESS_SOURCES_WORKERS_COMPETITORS_H
#define LOCKBENCH_HARNESS_SOURCES_WORKERS_COMPETITORS_H

#include "harness/host/topology.h"
#include "harness/sources/workers/crew.h"

bool competitors_start(struct crew *crew, const struct topology *topology, struct error *error);
/* Their CPU time so far. */
double competitors_cpu_ns(const struct crew *crew);

#endif
