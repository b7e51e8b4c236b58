#ifndef LOCKBENCH_HARNESS_SOURCES_TABLE_H
#define LOCKBENCH_HARNESS_SOURCES_TABLE_H

#include "harness/plan/source.h"

/* A cell falls to the first that will have it. Ends with NULL. */
extern const struct source *const trial_sources[];

#endif
