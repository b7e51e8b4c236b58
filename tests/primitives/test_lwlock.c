/*
 * Whom `lwlock` admits and wakes, against PostgreSQL's lwlock.c, and where `lwlock-fair` differs.
 * The moment between being woken and running is held open by stopping the waiter's process.
 */
#include "tests/primitives/rig.h"

#include "harness/check/fixture/control.h"
#include "harness/check/fixture/steps.h"

#include <sys/wait.h>

enum { HOLDER, FIRST, SECOND, THIRD, FOURTH, WORKERS };

static bool run(struct fixture *fixture, uint32_t worker, const struct step *step)
{
    return fixture_run(fixture, worker, step, 0);
}

/* These locks never spin for long, so there is no need to take CPU time as a sign of waiting. */
static bool stays_asleep(struct fixture *fixture, uint32_t worker)
{
    return fixture_await_blocked(fixture, worker, INT64_MAX);
}

static bool queue(struct fixture *fixture, uint32_t worker, const struct step *step)
{
    return joins_queue(fixture, worker, step, INT64_MAX);
}

static bool freeze(struct fixture *fixture, uint32_t worker)
{
    pid_t pid = fixture->workers[worker].pid;
    int status = 0;
    return (kill(pid, SIGSTOP) == 0 && waitpid(pid, &status, WUNTRACED) == pid &&
            WIFSTOPPED(status)) ||
           FAIL(fixture->error, "cannot stop worker %u", worker);
}

static bool thaw(struct fixture *fixture, uint32_t worker)
{
    return kill(fixture->workers[worker].pid, SIGCONT) == 0 ||
           FAIL(fixture->error, "cannot continue worker %u", worker);
}

static bool has_woken(struct fixture *fixture, uint32_t worker, uint64_t expected)
{
    uint64_t wakeups = fixture->workers[worker].counters.wakeups;
    return wakeups == expected || FAIL(fixture->error, "worker %u woke %ju others, not %ju", worker,
                                       (uintmax_t)wakeups, (uintmax_t)expected);
}

static bool enters_then(struct fixture *fixture, uint32_t worker, const struct step *step)
{
    return fixture_await(fixture, worker) && run(fixture, worker, step);
}

/* Leaves FIRST woken but not yet running, and SECOND asleep behind it. */
static bool wake_a_frozen_writer(struct fixture *fixture)
{
    return run(fixture, HOLDER, &step_acquire) && queue(fixture, FIRST, &step_acquire) &&
           queue(fixture, SECOND, &step_acquire) && freeze(fixture, FIRST) &&
           run(fixture, HOLDER, &step_release) && has_woken(fixture, HOLDER, 1);
}

static bool writers_enter_in_turn(struct fixture *fixture, uint32_t earlier, uint32_t later)
{
    return fixture_await(fixture, earlier) && stays_asleep(fixture, later) &&
           run(fixture, earlier, &step_release) && enters_then(fixture, later, &step_release);
}

static bool overtake_a_woken_writer(struct fixture *fixture)
{
    return wake_a_frozen_writer(fixture) && run(fixture, THIRD, &step_acquire) &&
           thaw(fixture, FIRST) && stays_asleep(fixture, FIRST) &&
           run(fixture, THIRD, &step_release) && writers_enter_in_turn(fixture, SECOND, FIRST);
}

static void a_newcomer_overtakes_and_the_loser_rejoins_at_the_tail(void)
{
    CU_ASSERT(performs("lwlock", WORKERS, overtake_a_woken_writer));
}

static bool release_while_a_wakeup_is_pending(struct fixture *fixture)
{
    return wake_a_frozen_writer(fixture) && run(fixture, THIRD, &step_write) &&
           run(fixture, THIRD, &step_read) && has_woken(fixture, THIRD, 0) &&
           stays_asleep(fixture, SECOND) && thaw(fixture, FIRST) &&
           writers_enter_in_turn(fixture, FIRST, SECOND) && has_woken(fixture, FIRST, 1);
}

static void wakeups_are_suppressed_until_the_woken_waiter_runs(void)
{
    CU_ASSERT(performs("lwlock", WORKERS, release_while_a_wakeup_is_pending));
}

static bool read_past_a_waiting_writer(struct fixture *fixture)
{
    return run(fixture, HOLDER, &step_acquire_shared) && queue(fixture, FIRST, &step_acquire) &&
           run(fixture, SECOND, &step_acquire_shared) &&
           run(fixture, HOLDER, &step_release_shared) && has_woken(fixture, HOLDER, 0) &&
           stays_asleep(fixture, FIRST) && run(fixture, SECOND, &step_release_shared) &&
           enters_then(fixture, FIRST, &step_release);
}

static void readers_overtake_a_waiting_writer(void)
{
    CU_ASSERT(performs("lwlock", WORKERS, read_past_a_waiting_writer));
}

/* The queue is reader, reader, writer, reader. */
static bool release_to_a_mixed_queue(struct fixture *fixture)
{
    return run(fixture, HOLDER, &step_acquire) && queue(fixture, FIRST, &step_acquire_shared) &&
           queue(fixture, SECOND, &step_acquire_shared) && queue(fixture, THIRD, &step_acquire) &&
           queue(fixture, FOURTH, &step_acquire_shared) && run(fixture, HOLDER, &step_release) &&
           fixture_await(fixture, FIRST) && fixture_await(fixture, SECOND) &&
           stays_asleep(fixture, THIRD);
}

static bool wake_every_reader(struct fixture *fixture)
{
    return release_to_a_mixed_queue(fixture) && has_woken(fixture, HOLDER, 3) &&
           enters_then(fixture, FOURTH, &step_release_shared) &&
           run(fixture, FIRST, &step_release_shared) &&
           run(fixture, SECOND, &step_release_shared) && enters_then(fixture, THIRD, &step_release);
}

static void a_reader_at_the_head_brings_every_queued_reader(void)
{
    CU_ASSERT(performs("lwlock", WORKERS, wake_every_reader));
}

static bool wake_a_writer_ahead_of_a_reader(struct fixture *fixture)
{
    return run(fixture, HOLDER, &step_acquire) && queue(fixture, FIRST, &step_acquire) &&
           queue(fixture, SECOND, &step_read) && run(fixture, HOLDER, &step_release) &&
           has_woken(fixture, HOLDER, 1) && enters_then(fixture, FIRST, &step_release) &&
           fixture_await(fixture, SECOND);
}

static void a_writer_at_the_head_is_woken_alone(void)
{
    CU_ASSERT(performs("lwlock", WORKERS, wake_a_writer_ahead_of_a_reader));
    CU_ASSERT(performs("lwlock-fair", WORKERS, wake_a_writer_ahead_of_a_reader));
}

static bool queue_behind_a_woken_writer(struct fixture *fixture)
{
    return wake_a_frozen_writer(fixture) && run(fixture, THIRD, &step_try_acquire) &&
           (!fixture->workers[THIRD].try_succeeded || FAIL(fixture->error, "a try overtook")) &&
           queue(fixture, THIRD, &step_acquire) && thaw(fixture, FIRST) &&
           enters_then(fixture, FIRST, &step_release) &&
           writers_enter_in_turn(fixture, SECOND, THIRD);
}

static bool queue_behind_a_waiting_writer(struct fixture *fixture)
{
    return run(fixture, HOLDER, &step_acquire_shared) && queue(fixture, FIRST, &step_acquire) &&
           queue(fixture, SECOND, &step_read) && run(fixture, HOLDER, &step_release_shared) &&
           fixture_await(fixture, FIRST) && stays_asleep(fixture, SECOND) &&
           run(fixture, FIRST, &step_release) && fixture_await(fixture, SECOND);
}

static void the_fair_lock_lets_nobody_overtake(void)
{
    CU_ASSERT(performs("lwlock-fair", WORKERS, queue_behind_a_woken_writer));
    CU_ASSERT(performs("lwlock-fair", WORKERS, queue_behind_a_waiting_writer));
}

static bool wake_adjacent_readers(struct fixture *fixture)
{
    return release_to_a_mixed_queue(fixture) && has_woken(fixture, HOLDER, 2) &&
           run(fixture, FIRST, &step_release_shared) &&
           run(fixture, SECOND, &step_release_shared) && fixture_await(fixture, THIRD) &&
           stays_asleep(fixture, FOURTH) && run(fixture, THIRD, &step_release) &&
           enters_then(fixture, FOURTH, &step_release_shared);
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
