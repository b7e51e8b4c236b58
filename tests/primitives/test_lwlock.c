/*
 * Whom `lwlock` admits and wakes, against PostgreSQL's lwlock.c, and where `lwlock-fair` differs.
 * The moment between being woken and running is held open by stopping the waiter's process.
 */
#include "tests/primitives/rig.h"

#include "harness/check/stage/direction.h"
#include "harness/check/stage/steps.h"

#include <sys/wait.h>

enum { HOLDER, FIRST, SECOND, THIRD, FOURTH, WORKERS };

static bool run(struct stage *stage, uint32_t worker, const struct step *step)
{
    return stage_run(stage, worker, step, 0);
}

/* These locks never spin for long, so there is no need to take CPU time as a sign of waiting. */
static bool stays_asleep(struct stage *stage, uint32_t worker)
{
    return stage_await_blocked(stage, worker, INT64_MAX);
}

static bool queue(struct stage *stage, uint32_t worker, const struct step *step)
{
    stage_order(stage, worker, step, 0);
    return stays_asleep(stage, worker);
}

static bool freeze(struct stage *stage, uint32_t worker)
{
    pid_t pid = stage->workers[worker].pid;
    int status = 0;
    return (kill(pid, SIGSTOP) == 0 && waitpid(pid, &status, WUNTRACED) == pid &&
            WIFSTOPPED(status)) ||
           FAIL(stage->error, "cannot stop worker %u", worker);
}

static bool thaw(struct stage *stage, uint32_t worker)
{
    return kill(stage->workers[worker].pid, SIGCONT) == 0 ||
           FAIL(stage->error, "cannot continue worker %u", worker);
}

static bool has_woken(struct stage *stage, uint32_t worker, uint64_t expected)
{
    uint64_t wakeups = stage->workers[worker].counters.wakeups;
    return wakeups == expected || FAIL(stage->error, "worker %u woke %ju others, not %ju", worker,
                                       (uintmax_t)wakeups, (uintmax_t)expected);
}

static bool enters_then(struct stage *stage, uint32_t worker, const struct step *step)
{
    return stage_await(stage, worker) && run(stage, worker, step);
}

/* Leaves FIRST woken but not yet running, and SECOND asleep behind it. */
static bool wake_a_frozen_writer(struct stage *stage)
{
    return run(stage, HOLDER, &step_acquire) && queue(stage, FIRST, &step_acquire) &&
           queue(stage, SECOND, &step_acquire) && freeze(stage, FIRST) &&
           run(stage, HOLDER, &step_release) && has_woken(stage, HOLDER, 1);
}

static bool writers_enter_in_turn(struct stage *stage, uint32_t earlier, uint32_t later)
{
    return stage_await(stage, earlier) && stays_asleep(stage, later) &&
           run(stage, earlier, &step_release) && enters_then(stage, later, &step_release);
}

static bool overtake_a_woken_writer(struct stage *stage)
{
    return wake_a_frozen_writer(stage) && run(stage, THIRD, &step_acquire) && thaw(stage, FIRST) &&
           stays_asleep(stage, FIRST) && run(stage, THIRD, &step_release) &&
           writers_enter_in_turn(stage, SECOND, FIRST);
}

static void a_newcomer_overtakes_and_the_loser_rejoins_at_the_tail(void)
{
    CU_ASSERT(performs("lwlock", WORKERS, overtake_a_woken_writer));
}

static bool release_while_a_wakeup_is_pending(struct stage *stage)
{
    return wake_a_frozen_writer(stage) && run(stage, THIRD, &step_write) &&
           run(stage, THIRD, &step_read) && has_woken(stage, THIRD, 0) &&
           stays_asleep(stage, SECOND) && thaw(stage, FIRST) &&
           writers_enter_in_turn(stage, FIRST, SECOND) && has_woken(stage, FIRST, 1);
}

static void wakeups_are_suppressed_until_the_woken_waiter_runs(void)
{
    CU_ASSERT(performs("lwlock", WORKERS, release_while_a_wakeup_is_pending));
}

static bool read_past_a_waiting_writer(struct stage *stage)
{
    return run(stage, HOLDER, &step_acquire_shared) && queue(stage, FIRST, &step_acquire) &&
           run(stage, SECOND, &step_acquire_shared) && run(stage, HOLDER, &step_release_shared) &&
           has_woken(stage, HOLDER, 0) && stays_asleep(stage, FIRST) &&
           run(stage, SECOND, &step_release_shared) && enters_then(stage, FIRST, &step_release);
}

static void readers_overtake_a_waiting_writer(void)
{
    CU_ASSERT(performs("lwlock", WORKERS, read_past_a_waiting_writer));
}

/* The queue is reader, reader, writer, reader. */
static bool release_to_a_mixed_queue(struct stage *stage)
{
    return run(stage, HOLDER, &step_acquire) && queue(stage, FIRST, &step_acquire_shared) &&
           queue(stage, SECOND, &step_acquire_shared) && queue(stage, THIRD, &step_acquire) &&
           queue(stage, FOURTH, &step_acquire_shared) && run(stage, HOLDER, &step_release) &&
           stage_await(stage, FIRST) && stage_await(stage, SECOND) && stays_asleep(stage, THIRD);
}

static bool wake_every_reader(struct stage *stage)
{
    return release_to_a_mixed_queue(stage) && has_woken(stage, HOLDER, 3) &&
           enters_then(stage, FOURTH, &step_release_shared) &&
           run(stage, FIRST, &step_release_shared) && run(stage, SECOND, &step_release_shared) &&
           enters_then(stage, THIRD, &step_release);
}

static void a_reader_at_the_head_brings_every_queued_reader(void)
{
    CU_ASSERT(performs("lwlock", WORKERS, wake_every_reader));
}

static bool wake_a_writer_ahead_of_a_reader(struct stage *stage)
{
    return run(stage, HOLDER, &step_acquire) && queue(stage, FIRST, &step_acquire) &&
           queue(stage, SECOND, &step_read) && run(stage, HOLDER, &step_release) &&
           has_woken(stage, HOLDER, 1) && enters_then(stage, FIRST, &step_release) &&
           stage_await(stage, SECOND);
}

static void a_writer_at_the_head_is_woken_alone(void)
{
    CU_ASSERT(performs("lwlock", WORKERS, wake_a_writer_ahead_of_a_reader));
    CU_ASSERT(performs("lwlock-fair", WORKERS, wake_a_writer_ahead_of_a_reader));
}

static bool queue_behind_a_woken_writer(struct stage *stage)
{
    return wake_a_frozen_writer(stage) && run(stage, THIRD, &step_try_acquire) &&
           (!stage->workers[THIRD].try_succeeded || FAIL(stage->error, "a try overtook")) &&
           queue(stage, THIRD, &step_acquire) && thaw(stage, FIRST) &&
           enters_then(stage, FIRST, &step_release) && writers_enter_in_turn(stage, SECOND, THIRD);
}

static bool queue_behind_a_waiting_writer(struct stage *stage)
{
    return run(stage, HOLDER, &step_acquire_shared) && queue(stage, FIRST, &step_acquire) &&
           queue(stage, SECOND, &step_read) && run(stage, HOLDER, &step_release_shared) &&
           stage_await(stage, FIRST) && stays_asleep(stage, SECOND) &&
           run(stage, FIRST, &step_release) && stage_await(stage, SECOND);
}

static void the_fair_lock_lets_nobody_overtake(void)
{
    CU_ASSERT(performs("lwlock-fair", WORKERS, queue_behind_a_woken_writer));
    CU_ASSERT(performs("lwlock-fair", WORKERS, queue_behind_a_waiting_writer));
}

static bool wake_adjacent_readers(struct stage *stage)
{
    return release_to_a_mixed_queue(stage) && has_woken(stage, HOLDER, 2) &&
           run(stage, FIRST, &step_release_shared) && run(stage, SECOND, &step_release_shared) &&
           stage_await(stage, THIRD) && stays_asleep(stage, FOURTH) &&
           run(stage, THIRD, &step_release) && enters_then(stage, FOURTH, &step_release_shared);
}

static void the_fair_lock_batches_only_adjacent_readers(void)
{
    CU_ASSERT(performs("lwlock-fair", WORKERS, wake_adjacent_readers));
}

static void the_lock_has_16_bytes(void)
{
    CU_ASSERT_EQUAL(builtin("lwlock")->lock_size, 16);
    CU_ASSERT_EQUAL(builtin("lwlock-fair")->lock_size, 16);
}

int main(void)
{
    static const struct test_case cases[] = {
        TEST_CASE(the_lock_has_16_bytes),
        TEST_CASE(a_newcomer_overtakes_and_the_loser_rejoins_at_the_tail),
        TEST_CASE(wakeups_are_suppressed_until_the_woken_waiter_runs),
        TEST_CASE(readers_overtake_a_waiting_writer),
        TEST_CASE(a_reader_at_the_head_brings_every_queued_reader),
        TEST_CASE(a_writer_at_the_head_is_woken_alone),
        TEST_CASE(the_fair_lock_lets_nobody_overtake),
        TEST_CASE(the_fair_lock_batches_only_adjacent_readers),
    };
    return RUN_SUITE("lwlock", cases);
}
