/* A run in progress: its host, its calibration and the file that it writes. */
#ifndef LOCKBENCH_HARNESS_RUN_SESSION_H
#define LOCKBENCH_HARNESS_RUN_SESSION_H

#include "harness/plan/plan.h"
#include "harness/results/journal.h"
#include "harness/sources/workers/trial.h"

struct session {
    struct stage stage;
    struct journal *journal;
    const char *command_line;
    json_t *context;
    double busy_steps_per_ns;
    int64_t origin_ns; /* from which the trials' start times count */
    int64_t end_ns;    /* when a study is due to end; otherwise 0 */
};

/* Looks at the host. Signals are held back from here until session_end. */
bool session_begin(struct session *session, const struct topology *topology,
                   struct journal *journal, struct error *error);
/* Returns the signal that interrupted the run, or 0. */
int session_end(struct session *session);

/* The header holds the first plan, and the others follow it. `study` may be NULL. */
bool session_write_header(struct session *session, const struct plan *plans, size_t plan_count,
                          json_t *study, struct error *error);
/* Names, in the context, the PostgreSQL installations that the plan uses. */
void session_note_servers(struct session *session, const struct plan *plan);
/* Adds a part's plan, or replaces its earlier one. */
bool session_write_plan(struct session *session, const struct plan *plan, struct error *error);
/* Takes over a saved run's calibration, provided that it was made on this host with this build. */
bool session_adopt(struct session *session, const struct run_record *saved, struct error *error);

#endif
