/* Runs one trial of a plan through its source, and saves it. Both round loops do that alike. */
#ifndef LOCKBENCH_HARNESS_RUN_TRIAL_RUNNER_H
#define LOCKBENCH_HARNESS_RUN_TRIAL_RUNNER_H

#include "harness/run/session.h"

struct cell_state {
    double spin_budget;
    double window_scale;
    bool without_waits;
    bool warned;
};

struct trial_runner {
    struct session *session;
    const struct plan *plan;
    struct cell_state *cells;
};

struct trial_runner trial_runner_for(struct session *session, const struct plan *plan);
/* Carries on where a saved cell of that plan's part left off. Fails if the plan has no such cell.
 */
bool trial_runner_adopt(struct trial_runner *runner, const struct run_record *saved,
                        const struct cell_record *cell, struct error *error);
/* An interrupt is no failure. */
bool run_trial(struct trial_runner *runner, size_t cell, uint32_t round, struct error *error);

#endif
