/* spin_park.h as another program would use it: by itself, through its own functions. */
#include "primitives/spin_park.h"

#include "tests/support/suite.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

/* Only a hang takes this long. */
#define DEADLINE_NS INT64_C(60000000000)
enum { WAITERS = 12, TURNS = 100, GREEDY_HOLD_NS = 5000 };

static spin_park lock;
static int entries; /* guarded by the lock */
static atomic_int finished;
static atomic_bool stopping;
static bool is_static;

static void *enter_once(void *waiter)
{
    if (!spin_park_trylock(&lock))
        (is_static ? spin_park_static_wait : spin_park_wait)(&lock, waiter);
    entries++;
    (is_static ? spin_park_static_unlock : spin_park_unlock)(&lock);
    finished++;
    return NULL;
}

static void start_behind_held_lock(pthread_t *threads, struct spin_park_waiter *waiters, int count)
{
    lock = (spin_park){0};
    entries = 0;
    finished = 0;
    spin_park_lock(&lock);
    for (int i = 0; i < count; i++)
        pthread_create(&threads[i], NULL, enter_once, &waiters[i]);
}

static void await_finished(pthread_t *threads, int count)
{
    for (int64_t end_ns = spin_park_now_ns() + DEADLINE_NS;
         finished < count && spin_park_now_ns() < end_ns;)
        usleep(1000);
    CU_ASSERT_FATAL(finished == count);
    for (int i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
}

static void await_sleep(const struct spin_park_waiter *waiter)
{
    int64_t end_ns = spin_park_now_ns() + DEADLINE_NS;
    while (SPIN_PARK_PEEK(waiter->sleeps) == 0 && spin_park_now_ns() < end_ns)
        usleep(1000);
    CU_ASSERT(SPIN_PARK_PEEK(waiter->sleeps) > 0);
    usleep(2000);
}

static void one_release_gets_every_sleeper_through(void)
{
    pthread_t threads[WAITERS];
    struct spin_park_waiter waiters[WAITERS] = {0};
    start_behind_held_lock(threads, waiters, WAITERS);
    for (int i = 0; i < WAITERS; i++)
        await_sleep(&waiters[i]);
    CU_ASSERT(spin_park_unlock(&lock));
    await_finished(threads, WAITERS);
    CU_ASSERT_EQUAL(entries, WAITERS);
}

static void a_missed_wake_up_strands_nobody(void)
{
    is_static = true;
    pthread_t threads[WAITERS];
    struct spin_park_waiter waiters[WAITERS] = {0};
    start_behind_held_lock(threads, waiters, WAITERS);
    for (int i = 0; i < WAITERS; i++)
        await_sleep(&waiters[i]);
    /* A release that looked at the flags too early. */
    __atomic_store_n(&lock.part.state, 0, __ATOMIC_RELEASE);
    await_finished(threads, WAITERS);
    is_static = false;
}

static void a_waiter_that_keeps_losing_asks_for_the_lock(void)
{
    cpu_set_t cpus;
    if (sched_getaffinity(0, sizeof cpus, &cpus) == 0 && CPU_COUNT(&cpus) < 2)
        return; /* it takes a holder and a waiter that run at once */
    pthread_t thread;
    struct spin_park_waiter waiter = {0};
    start_behind_held_lock(&thread, &waiter, 1);
    /* A holder that always takes the lock again before the waiter can look. */
    int64_t end_ns = spin_park_now_ns() + DEADLINE_NS;
    while (!(SPIN_PARK_PEEK(lock.part.flags) & SPIN_PARK_ASKED) && spin_park_now_ns() < end_ns) {
        __atomic_fetch_add(&lock.part.releases, 1, __ATOMIC_RELAXED);
        if (SPIN_PARK_PEEK(lock.part.flags) & SPIN_PARK_SLEEPERS)
            spin_park_futex(&lock, FUTEX_WAKE, 1, NULL);
    }
    CU_ASSERT(SPIN_PARK_PEEK(lock.part.flags) & SPIN_PARK_ASKED);
    spin_park_unlock(&lock);
    await_finished(&thread, 1);
}

static void a_sleeper_that_was_passed_over_asks_too(void)
{
    pthread_t thread;
    struct spin_park_waiter waiter = {0};
    start_behind_held_lock(&thread, &waiter, 1);
    await_sleep(&waiter);
    CU_ASSERT_FALSE(SPIN_PARK_PEEK(lock.part.flags) & SPIN_PARK_ASKED);
    __atomic_fetch_add(&lock.part.releases, 1, __ATOMIC_RELAXED);
    spin_park_futex(&lock, FUTEX_WAKE, 1, NULL);
    int64_t end_ns = spin_park_now_ns() + DEADLINE_NS;
    while (!(SPIN_PARK_PEEK(lock.part.flags) & SPIN_PARK_ASKED) && spin_park_now_ns() < end_ns)
        usleep(1000);
    CU_ASSERT(SPIN_PARK_PEEK(lock.part.flags) & SPIN_PARK_ASKED);
    spin_park_unlock(&lock);
    await_finished(&thread, 1);
}

static void a_newcomer_stands_back_from_an_offered_lock_once(void)
{
    lock = (spin_park){.part = {.state = SPIN_PARK_HELD, .flags = SPIN_PARK_ASKED}};
    CU_ASSERT_FALSE(spin_park_unlock(&lock));
    int64_t start_ns = spin_park_now_ns();
    spin_park_lock(&lock);
    CU_ASSERT(spin_park_now_ns() - start_ns >= SPIN_PARK_COURTESY_NS);
    spin_park_unlock(&lock);
    CU_ASSERT(lock.part.flags == 0 && lock.part.state == SPIN_PARK_FREE);
}

static void a_timed_lock_gives_up_on_time_and_strands_nobody(void)
{
    static const clockid_t clocks[] = {CLOCK_MONOTONIC, CLOCK_REALTIME};
    pthread_t thread;
    struct spin_park_waiter waiter = {0};
    struct timespec until;
    struct timespec now;
    start_behind_held_lock(&thread, &waiter, 1);
    for (int i = 0; i < 2; i++) {
        clock_gettime(clocks[i], &until);
        until.tv_sec += (until.tv_nsec += 3000000) / 1000000000;
        until.tv_nsec %= 1000000000;
        CU_ASSERT_FALSE(spin_park_timedlock(&lock, clocks[i], &until));
        clock_gettime(clocks[i], &now);
        CU_ASSERT(now.tv_sec > until.tv_sec || now.tv_nsec >= until.tv_nsec);
    }
    spin_park_unlock(&lock);
    await_finished(&thread, 1);
    CU_ASSERT(spin_park_timedlock(&lock, CLOCK_REALTIME, &until));
}

static void each_of_several_locks_is_learnt(void)
{
    spin_park locks[SPIN_PARK_LOCKS_LEARNT];
    struct spin_park_waiter waiter = {0};
    for (int i = 0; i < SPIN_PARK_LOCKS_LEARNT; i++)
        spin_park_recall(&locks[i], &waiter)->since_ns = i + 1;
    for (int i = 0; i < SPIN_PARK_LOCKS_LEARNT; i++)
        CU_ASSERT_EQUAL(spin_park_recall(&locks[i], &waiter)->since_ns, i + 1);
}

static void *hog(void *unused)
{
    while (!stopping) {
        spin_park_lock(&lock);
        for (int64_t end_ns = spin_park_now_ns() + GREEDY_HOLD_NS; spin_park_now_ns() < end_ns;)
            continue;
        spin_park_unlock(&lock);
    }
    return unused;
}

static void *take_turns(void *unused)
{
    for (int turn = 0; turn < TURNS; turn++) {
        spin_park_lock(&lock);
        entries++;
        spin_park_unlock(&lock);
        usleep(100);
    }
    finished++;
    return unused;
}

static void holders_that_never_pause_starve_nobody(void)
{
    pthread_t hogs[2];
    pthread_t threads[WAITERS];
    lock = (spin_park){0};
    entries = 0;
    finished = 0;
    for (int i = 0; i < 2; i++)
        pthread_create(&hogs[i], NULL, hog, NULL);
    for (int i = 0; i < WAITERS; i++)
        pthread_create(&threads[i], NULL, take_turns, NULL);
    await_finished(threads, WAITERS);
    stopping = true;
    for (int i = 0; i < 2; i++)
        pthread_join(hogs[i], NULL);
    CU_ASSERT_EQUAL(entries, WAITERS * TURNS);
}

enum {
    TRIAL_NS = SPIN_PARK_TRIAL_TURNS * SPIN_PARK_LONGEST_TURN_NS,
    STAY_NS = SPIN_PARK_STAY_TURNS * SPIN_PARK_LONGEST_TURN_NS,
};

/* As if the eager pace had given one release a microsecond for so long, with waits at that gap. */
static bool leaves_eager_pace(float patient_releases_per_ns, int64_t elapsed_ns, int64_t gap_ns)
{
    lock = (spin_park){0};
    struct spin_park_history waiter = {.lock = &lock,
                                       .since_ns = spin_park_now_ns() - elapsed_ns,
                                       .releases = (uint32_t)(elapsed_ns / 1000),
                                       .waits = (uint32_t)(elapsed_ns / gap_ns) |
                                                (SPIN_PARK_WAITS_PER_CLOCK - 1),
                                       .releases_per_ns = {0, patient_releases_per_ns}};
    return spin_park_choose_pace(&lock, &waiter) && lock.part.flags == SPIN_PARK_PATIENT;
}

/* Losing the CPU inside the call makes more time pass, so it gets several tries. */
static bool can_end_as(bool patient, float patient_releases_per_ns, int64_t elapsed_ns,
                       int64_t gap_ns)
{
    for (int attempt = 0; attempt < 100; attempt++)
        if (leaves_eager_pace(patient_releases_per_ns, elapsed_ns, gap_ns) == patient)
            return true;
    return false;
}

static void the_faster_pace_is_kept_for_longer(void)
{
    CU_ASSERT(can_end_as(true, 1, TRIAL_NS, 100));
    CU_ASSERT(can_end_as(false, 1e-9F, TRIAL_NS, 100));
    CU_ASSERT(can_end_as(true, 1e-9F, STAY_NS, 100));
}

static int64_t turn_at(float eager_releases_per_ns, float patient_releases_per_ns)
{
    return spin_park_turn_ns(&(struct spin_park_history){
        .releases_per_ns = {eager_releases_per_ns, patient_releases_per_ns}});
}

static void a_turn_has_enough_releases_to_stay_out_of_the_tail(void)
{
    CU_ASSERT_EQUAL(turn_at(0, 0), SPIN_PARK_SHORTEST_TURN_NS);
    CU_ASSERT_EQUAL(turn_at(0.001F, 1), SPIN_PARK_SHORTEST_TURN_NS);
    CU_ASSERT_EQUAL(turn_at(0.001F, 1.0F / 256), INT64_C(256) * SPIN_PARK_TURN_RELEASES);
    CU_ASSERT_EQUAL(turn_at(1e-9F, 0), SPIN_PARK_LONGEST_TURN_NS);
    /* Faster than the eager pace, but too slow for the longest turn. */
    CU_ASSERT(can_end_as(false, 0.002F, TRIAL_NS, 100));
    CU_ASSERT(can_end_as(true, 0.004F, TRIAL_NS, 100));
}

static void rare_waits_are_never_patient(void)
{
    CU_ASSERT_FALSE(leaves_eager_pace(1, STAY_NS, INT64_C(4) * SPIN_PARK_RARE_NS));
}

int main(void)
{
    static const struct test_case cases[] = {
        TEST_CASE(one_release_gets_every_sleeper_through),
        TEST_CASE(a_missed_wake_up_strands_nobody),
        TEST_CASE(a_waiter_that_keeps_losing_asks_for_the_lock),
        TEST_CASE(a_sleeper_that_was_passed_over_asks_too),
        TEST_CASE(a_newcomer_stands_back_from_an_offered_lock_once),
        TEST_CASE(a_timed_lock_gives_up_on_time_and_strands_nobody),
        TEST_CASE(each_of_several_locks_is_learnt),
        TEST_CASE(holders_that_never_pause_starve_nobody),
        TEST_CASE(the_faster_pace_is_kept_for_longer),
        TEST_CASE(a_turn_has_enough_releases_to_stay_out_of_the_tail),
        TEST_CASE(rare_waits_are_never_patient),
    };
    return RUN_SUITE("spin-park", cases);
}
