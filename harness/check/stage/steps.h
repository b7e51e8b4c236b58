/* What a worker can do with a lock and the data that it guards. */
#ifndef LOCKBENCH_HARNESS_CHECK_STAGE_STEPS_H
#define LOCKBENCH_HARNESS_CHECK_STAGE_STEPS_H

#include "harness/check/stage/stage.h"

/* One operation each. A try leaves its answer in the worker's try_succeeded. */
extern const struct step step_acquire, step_release, step_try_acquire;
extern const struct step step_acquire_shared, step_release_shared;
/* A whole critical section each. */
extern const struct step step_write, step_read;

/* Both need the lock held. They linger half-way, for a worker that should not be there to show. */
void guarded_write(struct stage_worker *worker, uint32_t lock);
void guarded_read(struct stage_worker *worker, uint32_t lock);

/* For the director, with every worker idle: no write was lost, and no read saw one under way. */
bool guarded_data_intact(const struct stage *stage);

#endif
