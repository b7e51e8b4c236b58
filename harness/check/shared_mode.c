/* Shared mode. Nothing here assumes a preference between waiting readers and waiting writers. */
#include "harness/check/checks.h"

#include "harness/check/fixture/control.h"
#include "harness/check/fixture/steps.h"
#include "harness/check/stress.h"

enum { READER, SECOND_READER, WRITER };

static bool readers_overlap(struct fixture *fixture)
{
    return (fixture_run(fixture, READER, &step_acquire_shared, 0) &&
            fixture_run(fixture, SECOND_READER, &step_acquire_shared, 0)) ||
           FAIL_WITHIN(fixture->error, "two readers must hold the lock together");
}

static bool writer_waits_for_the_last_reader(struct fixture *fixture)
{
    return (fixture_block(fixture, WRITER, &step_acquire, 0) &&
            fixture_run(fixture, READER, &step_release_shared, 0) &&
            fixture_await_blocked(fixture, WRITER, FIXTURE_PATIENCE_NS) &&
            fixture_run(fixture, SECOND_READER, &step_release_shared, 0) &&
            fixture_await(fixture, WRITER)) ||
           FAIL_WITHIN(fixture->error, "a writer must enter when the last reader leaves");
}

/* Neither reader leaves until both are inside. */
static bool queued_readers_enter_together(struct fixture *fixture)
{
    return (fixture_block(fixture, READER, &step_acquire_shared, 0) &&
            fixture_block(fixture, SECOND_READER, &step_acquire_shared, 0) &&
            fixture_run(fixture, WRITER, &step_release, 0) && fixture_await_all(fixture) &&
            fixture_run(fixture, READER, &step_release_shared, 0) &&
            fixture_run(fixture, SECOND_READER, &step_release_shared, 0)) ||
           FAIL_WITHIN(fixture->error, "readers must enter when the writer leaves, and together");
}

/* Each part starts with the holders that the one before it left. */
bool check_shared_mode(struct fixture *fixture)
{
    return readers_overlap(fixture) && writer_waits_for_the_last_reader(fixture) &&
           queued_readers_enter_together(fixture) && stress(fixture, STRESS_READS_AND_WRITES);
}
