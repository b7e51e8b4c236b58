#include "tests/workloads/rig.h"

/* With NARROW_LOCK and the default padding. */
static uint64_t *counter_of(struct rig *rig, size_t lock, size_t line)
{
    size_t stride_bytes = (size_t)rig_measure(rig, "lock_stride_bytes");
    return (uint64_t *)((char *)rig->trial.shared + lock * stride_bytes + 8 + line * LB_CACHE_LINE);
}

static void right_runs_pass_with_every_lock_shape(void)
{
    const struct rig_lock locks[] = {NO_LOCK, NARROW_LOCK, MEDIUM_LOCK, WIDE_LOCK};
    const char *const settings[] = {
        "",
        "lines=5",
        "read_share=1",
        "locks=7 padding=packed",
        "locks=7 lines=3 padding=packed read_share=0.5",
        "locks=3 lines=9 padding=split read_share=0.1",
    };
    for (size_t lock = 0; lock < sizeof(locks) / sizeof(locks[0]); lock++) {
        for (size_t setting = 0; setting < sizeof(settings) / sizeof(settings[0]); setting++) {
            struct rig *rig = rig_start("short", 3, locks[lock], settings[setting]);
            rig_rounds(rig, 200);
            CU_ASSERT(rig_passes(rig));
            CU_ASSERT_EQUAL(rig->workers[0].lock.usage.acquisitions, 200);
            CU_ASSERT_EQUAL(rig->workers[0].holds, 200);
            rig_free(rig);
        }
    }
}

static void concurrent_run_passes(void)
{
    struct rig *rig = rig_start("short", 3, NARROW_LOCK, "locks=2 lines=2 read_share=0.5");
    rig_run_threads(rig, 50000);
    CU_ASSERT(rig_passes(rig));
    rig_free(rig);
}

static void expect_layout(struct rig_lock lock, const char *settings, double stride_bytes,
                          double data_on_lock_line)
{
    struct rig *rig = rig_start("short", 1, lock, settings);
    CU_ASSERT_EQUAL(rig_measure(rig, "lock_stride_bytes"), stride_bytes);
    CU_ASSERT_EQUAL(rig_measure(rig, "data_on_lock_line"), data_on_lock_line);
    rig_free(rig);
}

static void layout_is_measured(void)
{
    expect_layout(NARROW_LOCK, "", 256, 1);
    expect_layout(NARROW_LOCK, "lines=5", 512, 1);
    expect_layout(NARROW_LOCK, "locks=8 padding=packed", 16, 1);
    expect_layout(NARROW_LOCK, "padding=split", 768, 0);
    expect_layout(MEDIUM_LOCK, "", 256, 1);
    expect_layout(MEDIUM_LOCK, "locks=2 padding=packed", 48, 0);
    expect_layout(WIDE_LOCK, "", 256, 0);
}

static void work_is_spread_as_asked(void)
{
    struct rig *rig = rig_start("short", 1, NARROW_LOCK, "locks=3 read_share=0.25");
    rig_rounds(rig, 40000);
    CU_ASSERT_DOUBLE_EQUAL(rig->workers[0].lock.usage.shared_acquisitions, 10000, 400);
    for (size_t lock = 0; lock < 3; lock++)
        CU_ASSERT_DOUBLE_EQUAL(*counter_of(rig, lock, 0), 10000, 400);
    rig_free(rig);
}

static void wrong_counters_are_caught(void)
{
    struct rig *rig = rig_start("short", 2, NARROW_LOCK, "locks=2 lines=2");
    rig_rounds(rig, 50);
    *counter_of(rig, 1, 1) += 1;
    CU_ASSERT(rig_reports(rig, "lock 1 disagree"));
    *counter_of(rig, 1, 0) += 1;
    CU_ASSERT(rig_reports(rig, "100 increments, but the counters show 101"));
    rig_free(rig);
}

static void a_missing_lock_loses_an_increment(void)
{
    struct rig *rig = rig_start("short", 2, NO_LOCK, "");
    rig_race(rig, 0, 1);
    CU_ASSERT(rig_reports(rig, "2 increments, but the counters show 1"));
    rig_free(rig);
}

static void write_under_the_reader(struct lb_worker *worker)
{
    *counter_of(((struct rig_worker *)worker)->rig, 0, 0) += 1;
}

static void readers_see_intruders_and_disagreement(void)
{
    struct rig *rig = rig_start("short", 1, NARROW_LOCK, "read_share=1");
    rig->workers[0].worker.hold = write_under_the_reader;
    rig_step(rig, 0);
    CU_ASSERT(rig_reports(rig, "a reader saw"));
    rig_free(rig);

    rig = rig_start("short", 1, NARROW_LOCK, "read_share=1 lines=3");
    *counter_of(rig, 0, 2) = 1;
    rig_step(rig, 0);
    CU_ASSERT(rig_reports(rig, "a reader saw"));
    rig_free(rig);
}

int main(void)
{
    const struct test_case cases[] = {
        TEST_CASE(right_runs_pass_with_every_lock_shape),
        TEST_CASE(concurrent_run_passes),
        TEST_CASE(layout_is_measured),
        TEST_CASE(work_is_spread_as_asked),
        TEST_CASE(wrong_counters_are_caught),
        TEST_CASE(a_missing_lock_loses_an_increment),
        TEST_CASE(readers_see_intruders_and_disagreement),
    };
    return RUN_SUITE("short", cases);
}
