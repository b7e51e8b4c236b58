#ifndef LOCKBENCH_HARNESS_HOST_SCHEDULING_H
#define LOCKBENCH_HARNESS_HOST_SCHEDULING_H

#include <sched.h>

/* Of this process, as chrt names it. */
static inline const char *scheduling_policy(void)
{
    static const char *const names[] = {"other",   "fifo", "rr",       "batch",
                                        "unknown", "idle", "deadline", "ext"};
    unsigned policy = (unsigned)(sched_getscheduler(0) & ~SCHED_RESET_ON_FORK);
    return policy < sizeof names / sizeof *names ? names[policy] : "unknown";
}

#endif
