/*
 * The director's side of a stage. Every wait has a deadline and notices a dead worker; a call that
 * returns false has left its message in the stage's error.
 */
#ifndef LOCKBENCH_HARNESS_CHECK_STAGE_DIRECTION_H
#define LOCKBENCH_HARNESS_CHECK_STAGE_DIRECTION_H

#include "harness/check/stage/stage.h"
#include "harness/check/stage/task_state.h"

/* CPU time after which a worker that has not got the lock is taken to be spinning for it. */
#define STAGE_PATIENCE_NS INT64_C(1000000)

/* Gives an idle worker a step, and does not wait. */
void stage_order(struct stage *stage, uint32_t worker, const struct step *step, uint32_t argument);
bool stage_is_idle(const struct stage *stage, uint32_t worker);

bool stage_await(struct stage *stage, uint32_t worker);
bool stage_await_begun(struct stage *stage, uint32_t worker);
bool stage_await_all(struct stage *stage);
bool stage_await_exits(struct stage *stage);

/* Orders a step and awaits it. */
bool stage_run(struct stage *stage, uint32_t worker, const struct step *step, uint32_t lock);

/*
 * Waits until the worker is held up in its step: asleep, or still there after `patience_ns` of its
 * own CPU time. Neither depends on the machine's load. Fails if the worker gets through instead.
 */
bool stage_await_blocked(struct stage *stage, uint32_t worker, int64_t patience_ns);

/* Orders a step that must not get through, and awaits that with the usual patience. */
bool stage_block(struct stage *stage, uint32_t worker, const struct step *step, uint32_t lock);

bool stage_observe(struct stage *stage, uint32_t worker, struct task_state *state);
void stage_interrupt(const struct stage *stage, uint32_t worker);

/* At least this long, whatever signals arrive. */
void stage_sleep(int64_t duration_ns);

#endif
