#include "tests/workloads/pgss_parts.h"
#include "workloads/pgss/local.h"
#include "workloads/pgss/sequence.h"
#include "workloads/pgss/view.h"

#include <pthread.h>
#include <sched.h>
#include <string.h>

#define NEVER_DUE "flush_interval=60000ms"

static struct pgss_local *local_of(struct rig *rig)
{
    return ((struct pgss_recorder *)lb_state_of(&rig->trial, 0))->local;
}

static void every_design_passes_on_threads(void)
{
    const char *const settings[] = {
        "readers=1 outer_lock=off flush_interval=0.01ms",
        "readers=1 outer_lock=rcu entries=50 pending=7 track_planning=on version=15",
    };
    for (size_t design = 0; design < COUNT_OF(designs); design++) {
        for (size_t setting = 0; setting < COUNT_OF(settings); setting++) {
            struct rig *rig = start_design(designs[design], 3, settings[setting]);
            rig_run_threads(rig, 5000);
            CU_ASSERT(rig_passes(rig));
            CU_ASSERT_EQUAL(rig->workers[0].outer.usage.acquisitions, 0);
            CU_ASSERT_EQUAL(rig_measure(rig, "flushes") > 0, local_of(rig) != NULL);
            rig_free(rig);
        }
    }
}

static void expect_costs(const char *design, uint64_t acquisitions, uint64_t reader_acquisitions,
                         double stale_calls)
{
    struct rig *rig = start_design(design, 1, "readers=1 track_planning=on " NEVER_DUE);
    const struct rig_worker *writer = &rig->workers[0];
    for (int statement = 0; statement < 10; statement++)
        rig_step(rig, 0);
    CU_ASSERT(rig_step(rig, 1));
    CU_ASSERT_EQUAL(writer->lock.usage.acquisitions, acquisitions);
    CU_ASSERT_EQUAL(writer->holds, acquisitions);
    CU_ASSERT_EQUAL(rig->workers[1].lock.usage.acquisitions, reader_acquisitions);

    rig_finish(rig);
    CU_ASSERT_EQUAL(writer->holds + writer->unlocked_holds, 20);
    CU_ASSERT(rig_passes(rig));
    CU_ASSERT_EQUAL(rig_measure(rig, "stale_calls"), stale_calls);
    CU_ASSERT_EQUAL(rig_measure(rig, "stale_us") == 0, stale_calls == 0);
    CU_ASSERT_EQUAL(rig_measure(rig, "torn_pct"), 0);
    CU_ASSERT_EQUAL(rig_measure(rig, "retries_per_read"), 0);
    rig_free(rig);
}

static void each_design_has_its_own_costs_and_holds_once_a_recording(void)
{
    expect_costs("lock", 20, 2, 0);
    expect_costs("seqlock", 20, 0, 0);
    expect_costs("atomics", 0, 0, 0);
    expect_costs("local", 0, 2, 10);
}

static void staleness_in_time_follows_from_the_rate_of_calls(void)
{
    struct rig *rig = start_design("local", 1, "readers=1 " NEVER_DUE);
    struct pgss_staleness *staleness =
        &((struct pgss_reader *)lb_state_of(&rig->trial, 1))->staleness;
    rig_step(rig, 1);
    for (int statement = 0; statement < 100; statement++)
        rig_step(rig, 0);
    while (staleness->probes < 2)
        rig_step(rig, 1);
    /* A hundred calls, evenly spread over 1 ms and all unseen at its end, wait 0.5 ms each. */
    staleness->last_ns = staleness->first_ns + 1000000;
    rig_finish(rig);
    CU_ASSERT(rig_passes(rig));
    CU_ASSERT_EQUAL(rig_measure(rig, "stale_calls"), 50);
    CU_ASSERT_EQUAL(rig_measure(rig, "stale_us"), 500);
    rig_free(rig);
}

static void a_tear_is_a_violation_except_under_atomics(void)
{
    for (size_t design = 0; design < COUNT_OF(designs); design++) {
        struct rig *rig = start_design(designs[design], 1, "readers=1");
        rig_rounds(rig, 3);
        counters_of(rig, 0)->rows++;
        rig_step(rig, 1);
        counters_of(rig, 0)->rows--;
        rig_finish(rig);
        CU_ASSERT(strcmp(designs[design], "atomics") == 0 ? rig_passes(rig)
                                                          : rig_reports(rig, "torn"));
        CU_ASSERT_EQUAL(rig_measure(rig, "torn_pct"), 25);
        rig_free(rig);
    }
}

static void atomics_survive_a_race_but_show_half_a_recording(void)
{
    struct rig *rig = rig_start("pgss", 2, NO_LOCK, "update=atomics readers=1");
    rig_race(rig, 0, 1);
    rig_race(rig, 0, 2);
    CU_ASSERT(rig_passes(rig));
    CU_ASSERT_EQUAL(rig_measure(rig, "torn_pct"), 100);
    rig_free(rig);
}

static void a_seqlock_still_needs_its_lock(void)
{
    struct rig *rig = rig_start("pgss", 2, NO_LOCK, "update=seqlock");
    rig_race(rig, 0, 1);
    CU_ASSERT(rig_reports(rig, "2 execution calls, but the entries show 1"));
    rig_free(rig);
}

static void read_during_write(struct lb_worker *worker)
{
    CU_ASSERT_FALSE(rig_step(((struct rig_worker *)worker)->rig, 1));
}

static void a_sequence_reader_rejects_a_write_in_progress(void)
{
    struct rig *rig = rig_start("pgss", 1, NO_LOCK, "update=seqlock readers=1");
    const _Atomic uint64_t *sequence =
        pgss_sequence_of(pgss_entry_at(table_of(rig), 0), table_of(rig)->shape);
    uint64_t before = sequence_read(sequence);
    rig->stopping = 1;
    rig->workers[0].worker.hold = read_during_write;
    rig_step(rig, 0);
    CU_ASSERT_FALSE(sequence_unchanged(sequence, before));
    CU_ASSERT(rig_step(rig, 1));
    CU_ASSERT(rig_passes(rig));
    CU_ASSERT_EQUAL(rig_measure(rig, "entries_read"), 1);
    CU_ASSERT_EQUAL(rig_measure(rig, "retries_per_read"), 1);
    rig_free(rig);
}

/* Moves the worker's memories of the clock back, so that no test has to wait. */
static void step_after_intervals(struct rig *rig, int64_t intervals)
{
    struct pgss_local *local = local_of(rig);
    local->flushed_ns -= intervals * local->interval_ns;
    if (local->held_since_ns)
        local->held_since_ns -= intervals * local->interval_ns;
    local->statements_until_clock = 1;
    rig_step(rig, 0);
}

static void timed_flushes_only_try_until_sixty_intervals_pass(void)
{
    struct rig *rig = start_design("local", 1, NEVER_DUE);
    const uint64_t *calls = &counters_of(rig, 0)->calls[PGSS_EXECUTE];
    struct rig_lock_user *lock = &rig->workers[0].lock;
    rig_step(rig, 0);
    step_after_intervals(rig, 1);
    CU_ASSERT_EQUAL(*calls, 2);

    lock->tries_fail = true;
    step_after_intervals(rig, 1);
    step_after_intervals(rig, 40);
    CU_ASSERT_EQUAL(*calls, 2);
    step_after_intervals(rig, 20);
    CU_ASSERT_EQUAL(*calls, 5);

    rig->primitive.capabilities = 0;
    step_after_intervals(rig, 1);
    CU_ASSERT_EQUAL(*calls, 6);
    CU_ASSERT_EQUAL(lock->usage.tries, 3);
    CU_ASSERT(rig_passes(rig));
    rig_free(rig);
}

static void what_is_pending_arrives_only_with_the_last_flush(void)
{
    struct rig *rig = start_design("local", 1, "entries=300 " NEVER_DUE);
    rig->workers[0].lock.tries_fail = true;
    for (int flush = 0; flush < 10; flush++) {
        rig_rounds(rig, 99);
        step_after_intervals(rig, 1);
    }
    CU_ASSERT(local_of(rig)->statements_per_clock > 1);
    CU_ASSERT(rig_reports(rig, "1000 execution calls, but the entries show 0"));
    rig_finish(rig);
    CU_ASSERT(rig_passes(rig));
    rig_free(rig);
}

static void merging_and_deriving_stay_within_the_rounding_bound(void)
{
    const char *const settings[] = {"update=atomics", "update=local entries=2 pending=1",
                                    "update=local flush_interval=0.05ms"};
    for (size_t setting = 0; setting < COUNT_OF(settings); setting++) {
        struct rig *rig = rig_start("pgss", 2, NO_LOCK, settings[setting]);
        rig_rounds(rig, 100000);
        rig_finish(rig);
        CU_ASSERT(rig_passes(rig));
        counters_of(rig, 0)->squared_deviations[PGSS_EXECUTE] += 1e-3;
        CU_ASSERT(rig_reports(rig, "variance"));
        rig_free(rig);
    }
}

static void local_memory_is_bounded(void)
{
    struct rig *rig = rig_plan("pgss", 1024, NARROW_LOCK, "update=local entries=1000000");
    CU_ASSERT(rig->workload->worker_state_size(&rig->trial) <= 436000);
    rig_free(rig);
}

static _Atomic uint32_t arrivals;

/* A lock that lets both workers in together. */
static void meet(void *lock, struct lb_lock_context *context, struct lb_node *node)
{
    (void)lock, (void)context, (void)node;
    for (arrivals++; arrivals < 2;)
        sched_yield();
}

static void *finish_worker(void *argument)
{
    struct rig_worker *self = argument;
    self->worker.lock.acquire = meet;
    self->rig->workload->worker_finish(&self->worker);
    return NULL;
}

/* A loaded machine can keep the two apart, but not every time. */
static void local_flushes_still_need_their_lock(void)
{
    bool caught = false;
    for (int attempt = 0; attempt < 1000 && !caught; attempt++) {
        struct rig *rig = rig_start("pgss", 2, NO_LOCK, "update=local");
        pthread_t other;
        arrivals = 0;
        CU_ASSERT_EQUAL_FATAL(pthread_create(&other, NULL, finish_worker, &rig->workers[1]), 0);
        finish_worker(&rig->workers[0]);
        pthread_join(other, NULL);
        caught = rig_reports(rig, "held an entry's lock at once");
        rig_free(rig);
    }
    CU_ASSERT(caught);
}

static void rcu_is_refused_across_processes(void)
{
    struct rig *rig = rig_plan("pgss", 2, NARROW_LOCK, "outer_lock=rcu");
    rig->trial.threads = false;
    CU_ASSERT(rig_refusal_is(rig, "--isolation=thread"));
}

int main(void)
{
    const struct test_case cases[] = {
        TEST_CASE(every_design_passes_on_threads),
        TEST_CASE(each_design_has_its_own_costs_and_holds_once_a_recording),
        TEST_CASE(staleness_in_time_follows_from_the_rate_of_calls),
        TEST_CASE(a_tear_is_a_violation_except_under_atomics),
        TEST_CASE(atomics_survive_a_race_but_show_half_a_recording),
        TEST_CASE(a_seqlock_still_needs_its_lock),
        TEST_CASE(a_sequence_reader_rejects_a_write_in_progress),
        TEST_CASE(timed_flushes_only_try_until_sixty_intervals_pass),
        TEST_CASE(what_is_pending_arrives_only_with_the_last_flush),
        TEST_CASE(merging_and_deriving_stay_within_the_rounding_bound),
        TEST_CASE(local_memory_is_bounded),
        TEST_CASE(local_flushes_still_need_their_lock),
        TEST_CASE(rcu_is_refused_across_processes),
    };
    return RUN_SUITE("pgss_designs", cases);
}
