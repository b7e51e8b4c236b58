/* Every child process of the harness is started, watched and reaped here. */
#ifndef LOCKBENCH_HARNESS_PROCESS_CHILD_H
#define LOCKBENCH_HARNESS_PROCESS_CHILD_H

#include "harness/support/error.h"

#include <stdint.h>
#include <sys/types.h>

/* Zeroed, it was never started. It must stay where it is while it exists. */
struct child {
    pid_t pid;
    bool exists;  /* started, and not yet reaped */
    bool stopped; /* it was seen to be suspended */
    int status;   /* as from waitpid, once it has ended or stopped */
    struct child *next;
};

typedef void child_job(void *argument);

/*
 * Runs the job in a copy of this process, which exits when it returns. The kernel sends the child
 * `orphan_signal` however this process ends; with 0, the child goes on and is deaf to signals. What
 * the terminal sends to the whole group is left for this process to act on. A failure's message is
 * only its cause.
 */
bool child_start(struct child *child, int orphan_signal, child_job *job, void *argument,
                 struct error *error);
/* In a child: asks for that signal again, as after a change of user. False if it is too late. */
bool child_follow_parent(int orphan_signal);

/* Brings every child up to date, and does not wait. */
void children_poll(void);
/* Whether it still exists, after a poll. */
bool child_running(const struct child *child);
/* Returns whether it ended by that time. An interrupt ends the wait only if it is `interruptible`.
 */
bool child_await(const struct child *child, int64_t until_ns, bool interruptible);
/* Kills and reaps those that exist. */
void children_kill(struct child *children, size_t count);
/* Stops watching one that is meant to outlast this process. */
void child_abandon(struct child *child);

/* "was killed by SIGSEGV", "exited with status 1" */
const char *child_fate(const struct child *child);
/* Why a process or thread could not be created. */
const char *explain_start_failure(int error_number);

#endif
