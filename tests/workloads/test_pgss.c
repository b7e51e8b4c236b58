#include "tests/workloads/pgss_parts.h"

#include <math.h>
#include <string.h>

#define COUNTER_FIELDS (sizeof(struct pgss_counters) / sizeof(uint64_t))

static void right_runs_pass_with_every_lock_shape(void)
{
    const struct rig_lock locks[] = {NO_LOCK, NARROW_LOCK, MEDIUM_LOCK, WIDE_LOCK};
    const char *const settings[] = {
        "",
        "track_planning=on readers=2",
        "entries=3 skew=10 outer_lock=off readers=1",
        "entries=1000 skew=0 track_planning=on literals=on",
    };
    for (size_t lock = 0; lock < sizeof(locks) / sizeof(locks[0]); lock++) {
        for (size_t setting = 0; setting < sizeof(settings) / sizeof(settings[0]); setting++) {
            struct rig *rig = rig_start("pgss", 2, locks[lock], settings[setting]);
            CU_ASSERT(rig_passes(rig));
            rig_rounds(rig, 500);
            CU_ASSERT_EQUAL(rig->operations[0], 500);
            CU_ASSERT(rig_passes(rig));
            rig_free(rig);
        }
    }
}

static void concurrent_run_passes(void)
{
    struct rig *rig = rig_start("pgss", 2, NARROW_LOCK, "entries=3 outer_lock=off readers=1");
    rig_run_threads(rig, 20000);
    CU_ASSERT(rig_passes(rig));
    rig_free(rig);
}

static void rounding_over_a_long_run_is_tolerated(void)
{
    struct rig *rig = rig_start("pgss", 1, NO_LOCK, "");
    rig_rounds(rig, 1000000);
    CU_ASSERT(rig_passes(rig));
    counters_of(rig, 0)->mean_ms[PGSS_EXECUTE] += 1e-8;
    CU_ASSERT(rig_reports(rig, "mean"));
    rig_free(rig);
}

static void expect_layout(const char *settings, struct rig_lock lock, size_t lock_offset,
                          double stride_bytes)
{
    struct rig *rig = rig_start("pgss", 1, lock, settings);
    CU_ASSERT_EQUAL(table_of(rig)->lock_offset, lock_offset);
    CU_ASSERT_EQUAL(rig_measure(rig, "entry_stride_bytes"), stride_bytes);
    CU_ASSERT_EQUAL((uintptr_t)table_of(rig)->entries % LB_CACHE_LINE, 0);
    rig_free(rig);
}

static void only_wide_locks_change_the_layout(void)
{
    expect_layout("entries=2", NO_LOCK, 424, 432);
    expect_layout("entries=2", NARROW_LOCK, 424, 432);
    expect_layout("entries=2", (struct rig_lock){8, 8}, 424, 432);
    expect_layout("entries=2", MEDIUM_LOCK, 424, 464);
    expect_layout("entries=2", WIDE_LOCK, 512, 768);
}

static void each_version_has_its_own_width(void)
{
    expect_layout("version=15", NARROW_LOCK, 352, 360);
    expect_layout("version=17", NARROW_LOCK, 400, 408);
    expect_layout("version=19", NARROW_LOCK, 440, 448);
}

static void worker_state_does_not_grow_with_the_table(void)
{
    struct rig *rig = rig_plan("pgss", 1024, NARROW_LOCK, "entries=100000 capacity=100000");
    CU_ASSERT(rig->workload->worker_state_size(&rig->trial) <= 1024);
    CU_ASSERT(rig->workload->shared_size(&rig->trial) <= 50000000);
    rig_free(rig);
}

static void expect_acquisitions(const char *settings, uint64_t outer, uint64_t inner)
{
    struct rig *rig = rig_start("pgss", 1, NARROW_LOCK, settings);
    const struct rig_worker *worker = &rig->workers[0];
    rig_step(rig, 0);
    CU_ASSERT_EQUAL(worker->outer.usage.acquisitions, outer);
    CU_ASSERT_EQUAL(worker->outer.usage.shared_acquisitions, outer);
    CU_ASSERT_EQUAL(worker->lock.usage.acquisitions, inner);
    CU_ASSERT_EQUAL(worker->lock.usage.shared_acquisitions, 0);
    CU_ASSERT_EQUAL(worker->holds, inner);
    rig_free(rig);
}

static void a_statement_takes_the_locks_that_postgres_takes(void)
{
    expect_acquisitions("", 1, 1);
    expect_acquisitions("literals=on", 2, 1);
    expect_acquisitions("track_planning=on", 2, 2);
    expect_acquisitions("literals=on track_planning=on", 3, 2);
    expect_acquisitions("track_planning=on outer_lock=off", 0, 2);
}

static void expect_fields_updated(const char *settings, size_t fields)
{
    struct rig *rig = rig_start("pgss", 1, NARROW_LOCK, settings);
    size_t bytes = pgss_counter_bytes(table_of(rig)->shape);
    uint64_t before[COUNTER_FIELDS];
    uint64_t after[COUNTER_FIELDS];
    rig_rounds(rig, 10000);
    memcpy(before, counters_of(rig, 0), bytes);
    rig_step(rig, 0);
    memcpy(after, counters_of(rig, 0), bytes);

    size_t changed = 0;
    for (size_t field = 0; field < bytes / sizeof(uint64_t); field++)
        changed += before[field] != after[field];
    /* Of those, the two block counts that belong to planning have zero added. */
    CU_ASSERT_EQUAL(changed, fields - 2);
    rig_free(rig);
}

static void a_recording_changes_the_full_width(void)
{
    expect_fields_updated("version=15", 23);
    expect_fields_updated("version=17", 25);
    expect_fields_updated("", 28);
    expect_fields_updated("version=19", 30);
}

static void expect_zipf(uint32_t count, double skew)
{
    enum { MAX_COUNT = 1000 };
    struct popularity_column columns[MAX_COUNT];
    double shares[MAX_COUNT] = {0};
    double total_weight = 0;
    CU_ASSERT_EQUAL(popularity_build(columns, count, skew), 0);
    for (uint32_t column = 0; column < count; column++) {
        double own = columns[column].own_threshold * 0x1p-32;
        shares[column] += own / count;
        shares[columns[column].alias] += (1 - own) / count;
        total_weight += pow(column + 1.0, -skew);
    }
    for (uint32_t rank = 0; rank < count; rank++)
        CU_ASSERT_DOUBLE_EQUAL(shares[rank], pow(rank + 1.0, -skew) / total_weight, 1e-9);
}

static void popularity_follows_zipf(void)
{
    const double skews[] = {0, 0.01, 0.5, 1, 2, 10};
    for (size_t skew = 0; skew < sizeof(skews) / sizeof(skews[0]); skew++) {
        expect_zipf(1, skews[skew]);
        expect_zipf(2, skews[skew]);
        expect_zipf(49, skews[skew]);
        expect_zipf(1000, skews[skew]);
    }

    struct rig *rig = rig_start("pgss", 1, NARROW_LOCK, "entries=3");
    rig_rounds(rig, 11000);
    for (uint32_t entry = 0; entry < 3; entry++)
        CU_ASSERT_DOUBLE_EQUAL(counters_of(rig, entry)->calls[PGSS_EXECUTE], 6000.0 / (entry + 1),
                               250);
    rig_free(rig);
}

static void expect_any_damage_caught(const char *design, const char *settings, size_t fields)
{
    struct rig *rig = start_design(design, 2, settings);
    rig_rounds(rig, 100);
    rig_finish(rig);
    CU_ASSERT_EQUAL(pgss_counter_bytes(table_of(rig)->shape), fields * sizeof(uint64_t));
    unsigned char *bytes = (unsigned char *)counters_of(rig, 0);
    for (size_t field = 0; field < fields; field++) {
        /* On a little-endian machine, this moves a double by about one part in a million. */
        bytes[field * sizeof(uint64_t) + 4] ^= 1;
        CU_ASSERT(rig_reports(rig, ""));
        bytes[field * sizeof(uint64_t) + 4] ^= 1;
    }
    CU_ASSERT(rig_passes(rig));
    rig_free(rig);
}

static void damage_to_any_counter_is_caught(void)
{
    for (size_t design = 0; design < COUNT_OF(designs); design++) {
        expect_any_damage_caught(designs[design], "track_planning=on version=15", 39);
        expect_any_damage_caught(designs[design], "track_planning=on version=17", 43);
        expect_any_damage_caught(designs[design], "track_planning=on", 46);
        expect_any_damage_caught(designs[design], "track_planning=on version=19", 48);
    }
}

static void expect_caught(struct rig *rig, double *field, double wrong, const char *message)
{
    double right = *field;
    *field = wrong;
    CU_ASSERT(rig_reports(rig, message));
    *field = right;
}

static void wrong_statistics_are_named(void)
{
    struct rig *rig = rig_start("pgss", 2, NARROW_LOCK, "entries=5");
    rig_rounds(rig, 1000);
    double *mean = &counters_of(rig, 4)->mean_ms[PGSS_EXECUTE];
    double *deviations = &counters_of(rig, 3)->squared_deviations[PGSS_EXECUTE];
    expect_caught(rig, mean, *mean + 1e-9, "mean of entry 4");
    expect_caught(rig, mean, NAN, "mean of entry 4");
    expect_caught(rig, deviations, *deviations + 1e-6, "variance of entry 3");
    expect_caught(rig, &counters_of(rig, 2)->total_ms[PGSS_EXECUTE], 1, "total time of entry 2");
    expect_caught(rig, &counters_of(rig, 1)->min_ms[PGSS_EXECUTE], 1, "maximum of entry 1");
    expect_caught(rig, &counters_of(rig, 1)->mean_ms[PGSS_PLAN], 1, "of entry 1");
    CU_ASSERT(rig_passes(rig));
    rig_free(rig);
}

static void entries_are_compared_with_the_workers_tallies(void)
{
    struct rig *rig = rig_start("pgss", 1, NARROW_LOCK, "entries=2");
    rig_rounds(rig, 100);
    struct pgss_tally *tally = &((struct pgss_recorder *)rig->trial.states)->tallies[PGSS_EXECUTE];
    tally->weighted_squares++;
    CU_ASSERT(rig_reports(rig, "disagree on the variance"));
    tally->weighted_ticks++;
    CU_ASSERT(rig_reports(rig, "disagree on the total time"));

    /* Each entry is sound in itself and the totals are right, but the work is in the wrong place.
     */
    struct pgss_counters first = *counters_of(rig, 0);
    *counters_of(rig, 0) = *counters_of(rig, 1);
    *counters_of(rig, 1) = first;
    CU_ASSERT(rig_reports(rig, "disagree on the calls per entry"));
    rig_free(rig);
}

static void a_missing_lock_loses_a_call(void)
{
    struct rig *rig = rig_start("pgss", 2, NO_LOCK, "");
    rig_race(rig, 0, 1);
    CU_ASSERT(rig_reports(rig, "2 execution calls, but the entries show 1"));
    rig_free(rig);
}

static void a_copy_torn_at_any_point_is_inconsistent(void)
{
    struct rig *rig = rig_start("pgss", 1, NARROW_LOCK, "version=19");
    rig_rounds(rig, 100);
    struct pgss_counters before = *counters_of(rig, 0);
    rig_step(rig, 0);
    for (size_t new_fields = PGSS_EXECUTE + 1; new_fields < COUNTER_FIELDS; new_fields++) {
        struct pgss_counters torn = before;
        memcpy(&torn, counters_of(rig, 0), new_fields * sizeof(uint64_t));
        CU_ASSERT_PTR_NOT_NULL(pgss_copy_inconsistency(shared_of(rig), &torn));
    }
    rig_free(rig);
}

static void a_reader_reports_a_tear_that_has_since_healed(void)
{
    struct rig *rig = rig_start("pgss", 1, NARROW_LOCK, "entries=4 readers=1");
    const struct rig_worker *reader = &rig->workers[1];
    rig_rounds(rig, 10);
    counters_of(rig, 2)->rows++;
    rig_step(rig, 1);
    counters_of(rig, 2)->rows--;

    CU_ASSERT(rig_reports(rig, "entry 2 torn"));
    CU_ASSERT(rig_reports(rig, "1 of 44 entries read were torn"));
    CU_ASSERT_DOUBLE_EQUAL(rig_measure(rig, "torn_pct"), 100.0 / 44, 1e-9);
    CU_ASSERT_EQUAL(rig_measure(rig, "entries_read"), 44);
    /* One more for the probe of staleness. */
    CU_ASSERT_EQUAL(reader->lock.usage.shared_acquisitions, 44 + 1);
    CU_ASSERT_EQUAL(reader->outer.usage.shared_acquisitions, 11);
    CU_ASSERT_EQUAL(reader->holds, 0);

    rig->stopping = 1;
    CU_ASSERT_FALSE(rig_step(rig, 1));
    rig_free(rig);
}

static void a_damaged_table_neither_crashes_nor_hangs(void)
{
    struct rig *rig = rig_start("pgss", 1, NARROW_LOCK, "");
    pgss_entry_at(table_of(rig), 0)->key.user++;
    table_of(rig)->links[0].next = 1;
    CU_ASSERT_FALSE(rig_step(rig, 0));
    table_of(rig)->buckets[0] = UINT32_MAX;
    CU_ASSERT_FALSE(rig_step(rig, 0));
    CU_ASSERT(rig_reports(rig, "gone from the hash table"));
    rig_free(rig);
}

int main(void)
{
    const struct test_case cases[] = {
        TEST_CASE(right_runs_pass_with_every_lock_shape),
        TEST_CASE(concurrent_run_passes),
        TEST_CASE(rounding_over_a_long_run_is_tolerated),
        TEST_CASE(only_wide_locks_change_the_layout),
        TEST_CASE(each_version_has_its_own_width),
        TEST_CASE(worker_state_does_not_grow_with_the_table),
        TEST_CASE(a_statement_takes_the_locks_that_postgres_takes),
        TEST_CASE(a_recording_changes_the_full_width),
        TEST_CASE(popularity_follows_zipf),
        TEST_CASE(damage_to_any_counter_is_caught),
        TEST_CASE(wrong_statistics_are_named),
        TEST_CASE(entries_are_compared_with_the_workers_tallies),
        TEST_CASE(a_missing_lock_loses_a_call),
        TEST_CASE(a_copy_torn_at_any_point_is_inconsistent),
        TEST_CASE(a_reader_reports_a_tear_that_has_since_healed),
        TEST_CASE(a_damaged_table_neither_crashes_nor_hangs),
    };
    return RUN_SUITE("pgss", cases);
}
