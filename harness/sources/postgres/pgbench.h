/* Trials of real pgbench, against private servers that stay up between them. */
#ifndef LOCKBENCH_HARNESS_SOURCES_POSTGRES_PGBENCH_H
#define LOCKBENCH_HARNESS_SOURCES_POSTGRES_PGBENCH_H

#include "harness/plan/source.h"

extern const struct source pgbench_source;

#endif
