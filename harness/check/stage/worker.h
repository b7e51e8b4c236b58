/* The workers' side of a stage. */
#ifndef LOCKBENCH_HARNESS_CHECK_STAGE_WORKER_H
#define LOCKBENCH_HARNESS_CHECK_STAGE_WORKER_H

#include "harness/check/stage/stage.h"

/* In this order: init by one worker, then each of the others by all. `leave` ends the worker. */
extern const struct step step_init, step_start, step_meet, step_leave;

/* The life of a forked child that is `count` workers, from `first` on. */
_Noreturn void stage_host_workers(struct stage *stage, uint32_t first, uint32_t count,
                                  pid_t director);

/* For lb_lock_context.fail. */
_Noreturn void stage_worker_fail(struct lb_lock_context *context, const char *message);

#endif
