/* Wake-ups. After the one release nobody else arrives, so nothing can make up for a lost one. */
#include "harness/check/checks.h"

#include "harness/check/fixture/control.h"
#include "harness/check/fixture/steps.h"

enum { HOLDER, FIRST_WAITER };

/* The second round finds what the first left behind. */
enum { ROUNDS = 2, INTERRUPTIONS = 3 };

/* With a shared mode, readers and writers alternate, and the round decides who is at the head. */
static bool queue_waiters(struct fixture *fixture, uint32_t round)
{
    if (!fixture_run(fixture, HOLDER, &step_acquire, 0))
        return false;
    for (uint32_t i = FIRST_WAITER; i < fixture->worker_count; i++) {
        bool reads = fixture_claims(fixture, LB_SHARED_MODE) && (i + round) % 2 == 0;
        if (!fixture_block(fixture, i, reads ? &step_read : &step_write, 0))
            return false;
    }
    return true;
}

/* Last first, so that a queue kept by the kernel ends up in another order than the lock's own. */
static bool interrupt_waiters(struct fixture *fixture)
{
    for (uint32_t i = fixture->worker_count - 1; i >= FIRST_WAITER; i--) {
        fixture_interrupt(fixture, i);
        if (!fixture_await_blocked(fixture, i, FIXTURE_PATIENCE_NS))
            return FAIL_WITHIN(fixture->error, "after a signal");
    }
    return true;
}

static bool release_to_waiters(struct fixture *fixture)
{
    return (fixture_run(fixture, HOLDER, &step_release, 0) && fixture_await_all(fixture)) ||
           FAIL_WITHIN(fixture->error, "after the release");
}

bool check_wakeups(struct fixture *fixture)
{
    for (uint32_t round = 0; round < ROUNDS; round++)
        if (!queue_waiters(fixture, round) || !release_to_waiters(fixture))
            return false;
    return guarded_data_intact(fixture);
}

bool check_signals(struct fixture *fixture)
{
    if (!queue_waiters(fixture, 0))
        return false;
    for (int i = 0; i < INTERRUPTIONS; i++)
        if (!interrupt_waiters(fixture))
            return false;
    return release_to_waiters(fixture) && guarded_data_intact(fixture);
}
