/* Wake-ups. After the one release nobody else arrives, so nothing can make up for a lost one. */
#include "harness/check/checks.h"

#include "harness/check/stage/direction.h"
#include "harness/check/stage/steps.h"

enum { HOLDER, FIRST_WAITER };

/* The second round finds what the first left behind. */
enum { ROUNDS = 2, INTERRUPTIONS = 3 };

/* With a shared mode, readers and writers alternate, and the round decides who is at the head. */
static bool queue_waiters(struct stage *stage, uint32_t round)
{
    if (!stage_run(stage, HOLDER, &step_acquire, 0))
        return false;
    for (uint32_t i = FIRST_WAITER; i < stage->worker_count; i++) {
        bool reads = stage_claims(stage, LB_SHARED_MODE) && (i + round) % 2 == 0;
        if (!stage_block(stage, i, reads ? &step_read : &step_write, 0))
            return false;
    }
    return true;
}

/* Last first, so that a queue kept by the kernel ends up in another order than the lock's own. */
static bool interrupt_waiters(struct stage *stage)
{
    for (uint32_t i = stage->worker_count - 1; i >= FIRST_WAITER; i--) {
        stage_interrupt(stage, i);
        if (!stage_await_blocked(stage, i, STAGE_PATIENCE_NS))
            return FAIL_WITHIN(stage->error, "after a signal");
    }
    return true;
}

static bool release_to_waiters(struct stage *stage)
{
    return (stage_run(stage, HOLDER, &step_release, 0) && stage_await_all(stage)) ||
           FAIL_WITHIN(stage->error, "after the release");
}

bool check_wakeups(struct stage *stage)
{
    for (uint32_t round = 0; round < ROUNDS; round++)
        if (!queue_waiters(stage, round) || !release_to_waiters(stage))
            return false;
    return guarded_data_intact(stage);
}

bool check_signals(struct stage *stage)
{
    if (!queue_waiters(stage, 0))
        return false;
    for (int i = 0; i < INTERRUPTIONS; i++)
        if (!interrupt_waiters(stage))
            return false;
    return release_to_waiters(stage) && guarded_data_intact(stage);
}
