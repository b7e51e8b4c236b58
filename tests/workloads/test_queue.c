#include "tests/workloads/rig.h"
#include "workloads/queue/queue.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>

static const char *const corners[] = {
    "",
    "ring_bytes=8",
    "ring_bytes=24 message_bytes=1 locking=queue",
    "ring_bytes=104 message_bytes=21 locking=none",
    "ring_bytes=64 message_bytes=56",
    "ring_bytes=64 message_bytes=300 locking=queue",
    "locking=wfcq",
    "ring_bytes=16 locking=wfcq",
    "ring_bytes=200 message_bytes=21 locking=wfcq",
};

#define CORNER_COUNT (sizeof(corners) / sizeof(corners[0]))

static struct queue_station *station_of(struct rig *rig, uint32_t worker)
{
    return lb_state_of(&rig->trial, worker);
}

static struct channel *queue_from(struct rig *rig, uint32_t worker)
{
    return station_of(rig, worker)->outbox.channel;
}

/* A ring whose steps return where they would have slept, after its leader has taken some. */
static struct rig *start_by_hand(uint32_t workers, struct rig_lock lock, const char *settings,
                                 uint32_t leader_steps)
{
    struct rig *rig = rig_start("queue", workers, lock, settings);
    rig->stopping = 1;
    for (uint32_t step = 0; step < leader_steps; step++)
        rig_step(rig, 0);
    return rig;
}

static void a_ring_may_stop_after_any_step(void)
{
    const struct rig_lock locks[] = {NARROW_LOCK, NO_LOCK, WIDE_LOCK, MEDIUM_LOCK};
    uint64_t random = 1;
    for (uint32_t workers = 1; workers <= 4; workers++) {
        for (size_t corner = 0; corner < CORNER_COUNT; corner++) {
            struct rig *rig = start_by_hand(workers, locks[workers - 1], corners[corner], 0);
            bool passed = true;
            for (int step = 0; step < 3000 && passed; step++) {
                rig_step(rig, (uint32_t)(lb_random(&random) % workers));
                passed = rig_passes(rig);
            }
            CU_ASSERT(passed);
            CU_ASSERT(rig->operations[0] > 20);
            rig_free(rig);
        }
    }
}

static void sleepers_are_woken_to_work_and_to_stop(void)
{
    const uint32_t ring_sizes[] = {1, 2, 7};
    for (size_t size = 0; size < sizeof(ring_sizes) / sizeof(ring_sizes[0]); size++) {
        for (size_t corner = 0; corner < CORNER_COUNT; corner++) {
            struct rig *rig = rig_start("queue", ring_sizes[size], NARROW_LOCK, corners[corner]);
            rig_run_threads(rig, 200);
            CU_ASSERT(rig_passes(rig));
            CU_ASSERT(rig_measure(rig, "latch_sleeps_per_hop") >= 0);
            rig_free(rig);
        }
    }
}

static void ignore_signal(int signal_number)
{
    (void)signal_number;
}

static void *step_follower(void *rig)
{
    rig_step(rig, 1);
    return NULL;
}

static void a_sleep_survives_signals(void)
{
    struct rig *rig = rig_start("queue", 2, NARROW_LOCK, "");
    struct sigaction interrupting = {.sa_handler = ignore_signal};
    pthread_t follower;
    sigaction(SIGUSR1, &interrupting, NULL);
    CU_ASSERT_EQUAL_FATAL(pthread_create(&follower, NULL, step_follower, rig), 0);
    for (int signals = 0; signals < 20; signals++) {
        while (!atomic_load(&station_of(rig, 1)->latch->maybe_sleeping))
            sched_yield();
        pthread_kill(follower, SIGUSR1);
        usleep(200);
    }
    CU_ASSERT(rig_step(rig, 0));
    pthread_join(follower, NULL);
    CU_ASSERT_EQUAL(rig->operations[1], 1);
    CU_ASSERT(rig_passes(rig));
    rig_free(rig);
}

static void the_default_ring_holds_1020_frames_and_frees_them_by_quarters(void)
{
    struct rig *rig = start_by_hand(2, NARROW_LOCK, "", 2000);
    CU_ASSERT_EQUAL(station_of(rig, 0)->outbox.messages, 1020);
    /* 256 frames are the first to exceed a quarter, which the next receive notices. */
    for (int hop = 0; hop < 256; hop++)
        rig_step(rig, 1);
    CU_ASSERT_EQUAL(queue_from(rig, 0)->words_read, 0);
    rig_step(rig, 1);
    CU_ASSERT_EQUAL(queue_from(rig, 0)->words_read, 512);
    rig_free(rig);
}

static void expect_acquisitions_per_hop(const char *settings, uint64_t acquisitions)
{
    struct rig *rig = start_by_hand(2, NARROW_LOCK, settings, 1);
    CU_ASSERT(rig_step(rig, 1));
    CU_ASSERT_EQUAL(rig->workers[1].lock.usage.acquisitions, acquisitions);
    CU_ASSERT_EQUAL(rig->workers[1].holds, acquisitions);
    rig_free(rig);
}

static void locking_decides_how_often_a_hop_locks(void)
{
    expect_acquisitions_per_hop("", 1);
    expect_acquisitions_per_hop("locking=queue", 2);
    expect_acquisitions_per_hop("locking=none", 0);
    expect_acquisitions_per_hop("locking=wfcq", 0);
}

static void a_ring_of_part_words_is_refused(void)
{
    struct rig *rig = rig_plan("queue", 2, NARROW_LOCK, "ring_bytes=100");
    CU_ASSERT_PTR_NOT_NULL(rig->workload->refuse(&rig->trial));
    rig_free(rig);
}

/* The damage must show both while the message is in the ring and when it arrives. */
static void expect_damage_caught(size_t word, uint64_t value, const char *on_arrival)
{
    struct rig *rig = start_by_hand(2, NARROW_LOCK, "message_bytes=16", 2);
    queue_from(rig, 0)->ring[word] = value;
    CU_ASSERT(rig_reports(rig, "a message left in it"));
    rig_step(rig, 1);
    CU_ASSERT(rig_reports(rig, on_arrival));
    rig_free(rig);
}

static void damaged_messages_are_caught(void)
{
    expect_damage_caught(0, UINT64_MAX, "its length");
    expect_damage_caught(1, 1, "out of order");
    expect_damage_caught(2, 0, "wrong content");
}

static void messages_outside_the_rings_are_checked(void)
{
    struct rig *rig = start_by_hand(2, NARROW_LOCK, "ring_bytes=32 message_bytes=64", 1);
    rig_step(rig, 1);
    station_of(rig, 0)->draft[7]++;
    CU_ASSERT(rig_reports(rig, "waiting to enter"));
    station_of(rig, 1)->reassembly[2]++;
    CU_ASSERT(rig_reports(rig, "half-received"));
    rig_free(rig);
}

static void dropped_and_miscounted_messages_are_caught(void)
{
    struct rig *rig = start_by_hand(2, NARROW_LOCK, "locking=none", 3);
    const uint64_t *dropped;
    channel_receive(&station_of(rig, 1)->inbox, station_of(rig, 1)->reassembly, &dropped);
    CU_ASSERT(rig_reports(rig, "counted 0 hops, but received 1"));
    rig->operations[1]++;
    CU_ASSERT(rig_reports(rig, "received 1 messages, but passed on 0"));
    rig_step(rig, 1);
    rig_step(rig, 0);
    CU_ASSERT(rig_reports(rig, "message 0 was due"));
    rig_free(rig);
}

static void damaged_counters_neither_crash_nor_hang(void)
{
    struct rig *rig = rig_start("queue", 1, NARROW_LOCK, "");
    queue_from(rig, 0)->words_read = 1;
    CU_ASSERT_FALSE(rig_step(rig, 0));
    CU_ASSERT(rig_reports(rig, "cannot be sent"));
    rig_free(rig);

    rig = rig_start("queue", 2, NARROW_LOCK, "");
    queue_from(rig, 0)->words_written = UINT64_MAX;
    CU_ASSERT(rig_reports(rig, "its counters do not match"));
    CU_ASSERT_FALSE(rig_step(rig, 1));
    CU_ASSERT(rig_reports(rig, "cannot be received"));
    rig_free(rig);
}

static void a_missing_lock_loses_an_increment(void)
{
    const char *const settings[] = {"locking=global", "locking=queue"};
    for (size_t setting = 0; setting < 2; setting++) {
        struct rig *rig = start_by_hand(2, NO_LOCK, settings[setting], 2);
        rig_step(rig, 1);
        rig_race(rig, 1, 0);
        CU_ASSERT(rig_reports(rig, "increments under a lock"));
        rig_free(rig);
    }
}

static void wfcq_holds_as_many_whole_messages_as_a_ring(void)
{
    struct rig *rig = start_by_hand(2, NARROW_LOCK, "locking=wfcq", 2000);
    CU_ASSERT_EQUAL(station_of(rig, 0)->outbox.messages, 1020);
    rig_free(rig);
    rig = rig_plan("queue", 2, NARROW_LOCK, "locking=wfcq ring_bytes=64 message_bytes=57");
    CU_ASSERT(rig_refusal_is(rig, "whole messages"));
    rig = rig_plan("queue", 2, NARROW_LOCK, "locking=wfcq ring_bytes=64 message_bytes=56");
    CU_ASSERT(rig_refusal_is(rig, NULL));
}

static struct rig *start_with_three_nodes(void)
{
    return start_by_hand(2, NARROW_LOCK, "locking=wfcq message_bytes=16", 3);
}

static struct message_node *node_of(struct rig *rig, uint64_t index)
{
    return node_channel_at(&station_of(rig, 0)->outbox, index);
}

static void expect_caught_queued_and_on_arrival(struct rig *rig, const char *on_arrival)
{
    CU_ASSERT(rig_reports(rig, "a message left in it"));
    rig_step(rig, 1);
    rig_step(rig, 1);
    CU_ASSERT(rig_reports(rig, on_arrival));
    rig_free(rig);
}

static void damaged_and_skipped_nodes_are_caught(void)
{
    struct rig *rig = start_with_three_nodes();
    node_of(rig, 1)->payload[1]++;
    expect_caught_queued_and_on_arrival(rig, "wrong content");
    rig = start_with_three_nodes();
    node_of(rig, 1)->message_bytes++;
    expect_caught_queued_and_on_arrival(rig, "its length");
    rig = start_with_three_nodes();
    node_of(rig, 0)->link.next = &node_of(rig, 2)->link;
    expect_caught_queued_and_on_arrival(rig, "out of order");

    rig = start_with_three_nodes();
    struct node_channel *channel = station_of(rig, 0)->outbox.nodes;
    channel->tail.p = &node_of(rig, 1)->link;
    CU_ASSERT(rig_reports(rig, "does not end with the last"));
    channel->messages_freed = 4;
    CU_ASSERT(rig_reports(rig, "its counters do not match"));
    rig_step(rig, 0);
    CU_ASSERT(rig_reports(rig, "cannot be sent"));
    rig_free(rig);
}

static void a_half_finished_enqueue_does_not_block_the_receiver(void)
{
    struct rig *rig = start_with_three_nodes();
    node_of(rig, 0)->link.next = NULL;
    CU_ASSERT_FALSE(rig_step(rig, 1));
    node_of(rig, 0)->link.next = &node_of(rig, 1)->link;
    CU_ASSERT(rig_step(rig, 1));
    CU_ASSERT(rig_passes(rig));
    rig_free(rig);
}

int main(void)
{
    const struct test_case cases[] = {
        TEST_CASE(a_ring_may_stop_after_any_step),
        TEST_CASE(sleepers_are_woken_to_work_and_to_stop),
        TEST_CASE(a_sleep_survives_signals),
        TEST_CASE(the_default_ring_holds_1020_frames_and_frees_them_by_quarters),
        TEST_CASE(locking_decides_how_often_a_hop_locks),
        TEST_CASE(a_ring_of_part_words_is_refused),
        TEST_CASE(damaged_messages_are_caught),
        TEST_CASE(messages_outside_the_rings_are_checked),
        TEST_CASE(dropped_and_miscounted_messages_are_caught),
        TEST_CASE(damaged_counters_neither_crash_nor_hang),
        TEST_CASE(a_missing_lock_loses_an_increment),
        TEST_CASE(wfcq_holds_as_many_whole_messages_as_a_ring),
        TEST_CASE(damaged_and_skipped_nodes_are_caught),
        TEST_CASE(a_half_finished_enqueue_does_not_block_the_receiver),
    };
    return RUN_SUITE("queue", cases);
}
