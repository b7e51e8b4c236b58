/* A fixed design: every cell in every round, and each trial saved as it ends. */
#ifndef LOCKBENCH_HARNESS_RUN_ROUNDS_H
#define LOCKBENCH_HARNESS_RUN_ROUNDS_H

#include "harness/run/session.h"

/* Runs the trials that `saved`, which may be NULL, lacks. An interrupt is no failure. */
bool run_rounds(struct session *session, const struct plan *plan, const struct run_record *saved,
                struct error *error);

#endif
