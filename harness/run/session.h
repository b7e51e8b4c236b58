/* A run in progress: its sources of trials, its context and the file that it writes. */
#ifndef LOCKBENCH_HARNESS_RUN_SESSION_H
#define LOCKBENCH_HARNESS_RUN_SESSION_H

#include "harness/plan/plan.h"
#include "harness/plan/source.h"
#include "harness/results/journal.h"
#include "harness/run/host_load.h"

struct open_source {
    const struct source *source;
    void *state;
};

struct session {
    const struct topology *topology;
    struct journal journal;
    const char *command_line;
    struct named_values context;
    struct open_source *sources;
    size_t source_count;
    int64_t origin_ns; /* from which the trials' start times count */
    struct host_load load;
};

/*
 * Looks at the host, and opens every source that the plans use. A `saved` run, which is to be
 * resumed, must have been made on this host with this build.
 */
bool session_open(struct session *session, const struct plan *plans, size_t plan_count,
                  const struct run_record *saved, struct error *error);
void session_close(struct session *session);
/* NULL unless the source is open. */
void *session_source_state(const struct session *session, const struct source *source);

/* The header holds the first plan, and the others follow it. `study` may be NULL. */
bool session_write_header(struct session *session, const struct plan *plans, size_t plan_count,
                          const struct study_record *study, struct error *error);
/* Adds a part's plan, or replaces its earlier one. */
bool session_write_plan(struct session *session, struct plan_record plan, struct error *error);
/* The first line, once session_write_header has dated the run. */
const char *session_header(const struct session *session, const struct plan *plans,
                           const struct study_record *study);

#endif
