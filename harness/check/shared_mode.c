/* Shared mode. Nothing here assumes a preference between waiting readers and waiting writers. */
#include "harness/check/checks.h"

#include "harness/check/stage/direction.h"
#include "harness/check/stage/steps.h"
#include "harness/check/stress.h"

enum { READER, SECOND_READER, WRITER };

static bool readers_overlap(struct stage *stage)
{
    return (stage_run(stage, READER, &step_acquire_shared, 0) &&
            stage_run(stage, SECOND_READER, &step_acquire_shared, 0)) ||
           FAIL_WITHIN(stage->error, "two readers must hold the lock together");
}

static bool writer_waits_for_the_last_reader(struct stage *stage)
{
    return (stage_block(stage, WRITER, &step_acquire, 0) &&
            stage_run(stage, READER, &step_release_shared, 0) &&
            stage_await_blocked(stage, WRITER, STAGE_PATIENCE_NS) &&
            stage_run(stage, SECOND_READER, &step_release_shared, 0) &&
            stage_await(stage, WRITER)) ||
           FAIL_WITHIN(stage->error, "a writer must enter when the last reader leaves");
}

static bool readers_wait_for_the_writer(struct stage *stage)
{
    return (stage_block(stage, READER, &step_read, 0) &&
            stage_block(stage, SECOND_READER, &step_read, 0) &&
            stage_run(stage, WRITER, &step_release, 0) && stage_await_all(stage)) ||
           FAIL_WITHIN(stage->error, "readers must enter when the writer leaves");
}

/* Each part starts with the holders that the one before it left. */
bool check_shared_mode(struct stage *stage)
{
    return readers_overlap(stage) && writer_waits_for_the_last_reader(stage) &&
           readers_wait_for_the_writer(stage) && stress(stage, STRESS_READS_AND_WRITES);
}
