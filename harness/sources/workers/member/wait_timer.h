/*
 * Times every acquisition of the lock under test, by putting itself between the workload and the
 * lock. Once stopped it costs nothing. It runs from the very start of the load, so every wait that
 * reaches into the wait window has a start time, and each such wait counts at its full length.
 */
#ifndef LOCKBENCH_HARNESS_SOURCES_WORKERS_MEMBER_WAIT_TIMER_H
#define LOCKBENCH_HARNESS_SOURCES_WORKERS_MEMBER_WAIT_TIMER_H

#include "harness/sources/workers/member/member.h"

void wait_timer_start(struct member *member);
void wait_timer_stop(struct member *member);
/* Runs the step, and times it too, releases included. */
bool time_step(struct member *member, bool (*step)(struct lb_worker *worker));

/* For data that nobody shares. It does nothing, and it is its holds that are timed. */
extern const struct lb_primitive unshared_lock;

#endif
