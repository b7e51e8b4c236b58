#include "tests/workloads/pgss_parts.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>
#include <urcu/urcu-memb.h>

#define CROWDED "capacity=100 entries=400 skew=0.5 "

static void step_until_eviction(struct rig *rig)
{
    while (shared_of(rig)->turnover->evictions == 0)
        rig_step(rig, 0);
}

static void every_design_accounts_for_what_it_evicts(void)
{
    const char *const settings[] = {
        CROWDED "pending=20 version=17 track_planning=on",
        CROWDED "pending=20 outer_lock=rcu readers=1",
    };
    for (size_t design = 0; design < COUNT_OF(designs); design++) {
        for (size_t setting = 0; setting < COUNT_OF(settings); setting++) {
            struct rig *rig = start_design(designs[design], 2, settings[setting]);
            rig_run_threads(rig, 300);
            CU_ASSERT(rig_passes(rig));
            CU_ASSERT(rig_measure(rig, "insertions") > 0);
            CU_ASSERT(rig_measure(rig, "evictions") >= rig_measure(rig, "insertions"));
            rig_free(rig);
        }
    }
}

static void expect_victims(const char *settings, double victims)
{
    struct rig *rig = rig_start("pgss", 1, NARROW_LOCK, settings);
    const struct rig_usage *outer = &rig->workers[0].outer.usage;
    step_until_eviction(rig);
    CU_ASSERT(rig_passes(rig));
    CU_ASSERT_EQUAL(rig_measure(rig, "insertions"), 1);
    CU_ASSERT_EQUAL(rig_measure(rig, "evictions"), victims);
    CU_ASSERT_EQUAL(outer->acquisitions - outer->shared_acquisitions, 1);
    CU_ASSERT_EQUAL(rig->workers[0].holds, rig->operations[0]);
    /* Entries that were never used go first, and the hottest stays, aged. */
    CU_ASSERT_EQUAL(shared_of(rig)->turnover->evicted.calls[PGSS_EXECUTE], 0);
    const struct pgss_counters *hottest = counters_of(rig, 0);
    CU_ASSERT_DOUBLE_EQUAL(hottest->tail[table_of(rig)->shape.usage].real,
                           0.99 * (1 + (double)hottest->calls[PGSS_EXECUTE]), 1e-9);
    rig_free(rig);
}

static void a_miss_locks_exclusively_and_evicts_the_least_used(void)
{
    expect_victims("entries=5500", 250);
    expect_victims("entries=120 capacity=100", 10);
}

static void a_table_that_holds_every_statement_never_evicts(void)
{
    struct rig *rig = rig_start("pgss", 1, NARROW_LOCK, "entries=100 capacity=100 outer_lock=off");
    rig_rounds(rig, 1000);
    CU_ASSERT(rig_passes(rig));
    CU_ASSERT_EQUAL(rig_measure(rig, "insertions") + rig_measure(rig, "evictions"), 0);
    rig_free(rig);
    rig = rig_plan("pgss", 1, NARROW_LOCK, "entries=101 capacity=100 outer_lock=off");
    CU_ASSERT(rig_refusal_is(rig, "evicted while it is in use"));
}

static void eviction_of_the_watched_statement_is_not_staleness(void)
{
    struct rig *rig =
        rig_start("pgss", 1, NARROW_LOCK, "capacity=100 entries=150 skew=0 readers=1");
    rig_rounds(rig, 3000);
    CU_ASSERT(rig_passes(rig));
    CU_ASSERT(shared_of(rig)->turnover->evicted_watched_calls > 0);
    CU_ASSERT_EQUAL(rig_measure(rig, "stale_calls"), 0);
    rig_free(rig);
}

static void wrong_accounts_are_caught(void)
{
    struct rig *rig = rig_start("pgss", 1, NARROW_LOCK, CROWDED);
    struct pgss_turnover *turnover = shared_of(rig)->turnover;
    rig_rounds(rig, 2000);
    CU_ASSERT(rig_passes(rig));
    turnover->evicted.tallies[PGSS_EXECUTE].weighted_squares++;
    CU_ASSERT(rig_reports(rig, "disagree on the variance"));
    turnover->insertions++;
    CU_ASSERT(rig_reports(rig, "insertions and evictions should leave"));

    uint32_t slot = 0;
    while (!pgss_is_occupied(table_of(rig), slot))
        slot++;
    table_of(rig)->links[slot].hash++;
    CU_ASSERT(rig_reports(rig, "duplicate or cannot be found"));
    counters_of(rig, slot)->tail[table_of(rig)->shape.usage].real = 1e9;
    CU_ASSERT(rig_reports(rig, "the usage of entry"));
    turnover->evicted.calls[PGSS_EXECUTE]--;
    CU_ASSERT(rig_reports(rig, "2000 execution calls, but the entries show 1999"));
    rig_free(rig);
}

static void damage_does_not_leave_with_an_evicted_entry(void)
{
    struct rig *rig = rig_start("pgss", 1, NARROW_LOCK, CROWDED);
    for (uint32_t slot = 0; slot < 100; slot++)
        counters_of(rig, slot)->rows++;
    step_until_eviction(rig);
    CU_ASSERT(rig_reports(rig, "of an evicted entry"));
    rig_free(rig);
}

static void *evict_and_finish(void *rig)
{
    step_until_eviction(rig);
    rig_finish(rig);
    return NULL;
}

static uint32_t occupied_slots(struct rig *rig)
{
    uint32_t occupied = 0;
    for (uint32_t slot = 0; slot < table_of(rig)->slot_count; slot++)
        occupied += pgss_is_occupied(table_of(rig), slot);
    return occupied;
}

static void under_rcu_a_slot_is_not_reused_while_a_reader_remains(void)
{
    struct rig *rig = rig_start("pgss", 1, NARROW_LOCK, CROWDED "outer_lock=rcu");
    pthread_t evicter;
    urcu_memb_register_thread();
    urcu_memb_read_lock();
    CU_ASSERT_EQUAL_FATAL(pthread_create(&evicter, NULL, evict_and_finish, rig), 0);
    while (occupied_slots(rig) > 91)
        sched_yield();
    usleep(20000);
    CU_ASSERT_EQUAL(shared_of(rig)->turnover->evictions, 0);
    urcu_memb_read_unlock();
    pthread_join(evicter, NULL);
    urcu_memb_unregister_thread();
    CU_ASSERT_EQUAL(occupied_slots(rig), 91);
    CU_ASSERT(rig_passes(rig));
    rig_free(rig);
}

int main(void)
{
    const struct test_case cases[] = {
        TEST_CASE(every_design_accounts_for_what_it_evicts),
        TEST_CASE(a_miss_locks_exclusively_and_evicts_the_least_used),
        TEST_CASE(a_table_that_holds_every_statement_never_evicts),
        TEST_CASE(eviction_of_the_watched_statement_is_not_staleness),
        TEST_CASE(wrong_accounts_are_caught),
        TEST_CASE(damage_does_not_leave_with_an_evicted_entry),
        TEST_CASE(under_rcu_a_slot_is_not_reused_while_a_reader_remains),
    };
    return RUN_SUITE("pgss_eviction", cases);
}
