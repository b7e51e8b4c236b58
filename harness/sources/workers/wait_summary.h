/* Merges the workers' wait logs into a trial's record. */
#ifndef LOCKBENCH_HARNESS_SOURCES_WORKERS_WAIT_SUMMARY_H
#define LOCKBENCH_HARNESS_SOURCES_WORKERS_WAIT_SUMMARY_H

#include "harness/sources/workers/member/arena.h"

#include <jansson.h>

/*
 * A wait that never ended counts as lasting until ended_ns; an arrival that was never served, until
 * closed_ns. Returns how many outlasted their window, or NAN if nothing was timed.
 */
double record_waits(const struct arena *arena, int64_t closed_ns, int64_t ended_ns, json_t *record);

#endif
