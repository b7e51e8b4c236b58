/* Takes a plan round by round, and saves each trial as it ends. */
#ifndef LOCKBENCH_HARNESS_RUN_ROUNDS_H
#define LOCKBENCH_HARNESS_RUN_ROUNDS_H

#include "harness/run/session.h"

/* Runs the trials that `saved`, which may be NULL, lacks. An interrupt is no failure. */
bool run_rounds(struct session *session, const struct plan *plan, const struct run_record *saved,
                struct error *error);

/*
 * Runs whole rounds until about the given time, and records their number in the plan. Only the
 * clock decides when to stop, never a result, so the intervals keep their meaning.
 */
bool run_rounds_until(struct session *session, struct plan *plan, int64_t until_ns,
                      struct error *error);

#endif
