/* A whole run: its file, its header, its trials, and the records read back. */
#ifndef LOCKBENCH_HARNESS_RUN_EXECUTION_H
#define LOCKBENCH_HARNESS_RUN_EXECUTION_H

#include "harness/run/session.h"

struct execution {
    const struct topology *topology;
    const char *command_line;
    const char *path; /* NULL to save nothing */
    bool overwrite;

    /* What came of it. Even a run that failed has its finished trials here. */
    struct run_record *run;
    int interrupt; /* the signal, or 0 */
};

/* Opens the session, writes the header, then runs trials. */
typedef bool session_script(struct session *session, void *state, struct error *error);

bool execute_script(struct execution *execution, session_script *script, void *state,
                    struct error *error);
bool execute_plan(struct execution *execution, struct plan *plan, struct error *error);
/* Runs what the file at `path` lacks. A budget that is `given` is added to its own, and any other
 * argument must be among those that it records. */
bool execute_rest(struct execution *execution, const struct request *given, struct error *error);

int run_exit_status(const struct run_record *run);
/* An interrupt outranks a failure of the host, which outranks what the trials found. */
int execution_exit_status(const struct execution *execution, bool succeeded, struct error *error);

#endif
