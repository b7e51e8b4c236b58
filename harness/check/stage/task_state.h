/* What the kernel says about a thread of another process. */
#ifndef LOCKBENCH_HARNESS_CHECK_STAGE_TASK_STATE_H
#define LOCKBENCH_HARNESS_CHECK_STAGE_TASK_STATE_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct task_state {
    bool asleep;    /* blocked in a system call; being preempted does not count */
    int64_t cpu_ns; /* may lag by a scheduler tick */
    int64_t sleeps; /* voluntary context switches so far */
};

/* False if the thread is gone or /proc is not mounted. */
bool task_state_read(pid_t pid, pid_t tid, struct task_state *state);

#endif
