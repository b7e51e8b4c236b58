/* How the members of a trial come to run member_run. */
#ifndef LOCKBENCH_HARNESS_SOURCES_WORKERS_LAUNCHER_H
#define LOCKBENCH_HARNESS_SOURCES_WORKERS_LAUNCHER_H

#include "harness/sources/workers/crew.h"

/* By the trial's isolation. It does not wait for the members to be ready. */
bool launch_members(struct crew *crew, struct error *error);

#endif
