/*
 * Counters, against what the kernel shows a waiter doing.
 *
 * A lock may claim a counter that stays at zero: one that never wakes anybody knows its wake-ups.
 * So each counter must move only when the waiter was seen to do what it counts. Spins before a
 * sleep are too brief to see, and go unchecked.
 *
 * A late timer makes a timed sleep look like one that needs waking, so no single episode decides,
 * and each episode that goes wrong makes the next longer.
 */
#include "harness/check/checks.h"

#include "harness/check/fixture/control.h"
#include "harness/check/fixture/steps.h"

#include <string.h>

enum { HOLDER, WAITER };
enum { LONE_SECTIONS = 100 };
enum { EPISODES_TO_PASS = 2, EPISODES_TO_FAIL = 4, FIRST_WATCH_NS = 4000000, WATCH_GROWTH = 4 };

/* The waiter at two moments while the lock was held. */
struct sighting {
    struct task_state early;
    struct task_state late;
};

static void write_alone(struct fixture_worker *worker, uint32_t lock)
{
    for (int i = 0; i < LONE_SECTIONS; i++)
        step_write.run(worker, lock);
}

/* A weak compare-and-swap may fail now and then for no reason. */
static bool quiet_without_a_rival(struct fixture *fixture)
{
    static const struct step step_alone = {"uncontended sections", write_alone};
    return fixture_run(fixture, HOLDER, &step_alone, 0) &&
           (fixture->workers[HOLDER].counters.contended < LONE_SECTIONS / 2 ||
            FAIL(fixture->error, "`contended` counts acquisitions that had no rival"));
}

static bool watch_a_wait(struct fixture *fixture, int64_t watch_ns, struct sighting *seen)
{
    memset(&fixture->workers[HOLDER].counters, 0, sizeof(struct lb_lock_counters));
    memset(&fixture->workers[WAITER].counters, 0, sizeof(struct lb_lock_counters));
    if (!fixture_run(fixture, HOLDER, &step_acquire, 0) ||
        !fixture_block(fixture, WAITER, &step_write, 0) ||
        !fixture_observe(fixture, WAITER, &seen->early))
        return false;
    fixture_sleep(watch_ns);
    return fixture_observe(fixture, WAITER, &seen->late) &&
           fixture_run(fixture, HOLDER, &step_release, 0) && fixture_await(fixture, WAITER);
}

/* NULL if the counters agree with what was seen. */
static const char *discrepancy(const struct fixture *fixture, const struct sighting *seen)
{
    const struct lb_lock_counters *waiter = &fixture->workers[WAITER].counters;
    bool slept = seen->early.asleep || seen->late.asleep || seen->late.sleeps > seen->early.sleeps;
    bool needed_waking =
        seen->early.asleep && seen->late.asleep && seen->late.sleeps == seen->early.sleeps;
    if (fixture_claims(fixture, LB_COUNTS_CONTENDED) && waiter->contended != 1)
        return "one acquisition waited, but `contended` did not rise by one";
    if (fixture_claims(fixture, LB_COUNTS_SPINS) && !slept && waiter->spins == 0)
        return "a waiter spun, but `spins` did not move";
    if (fixture_claims(fixture, LB_COUNTS_SLEEPS) && slept && waiter->sleeps == 0)
        return "a waiter slept, but `sleeps` did not move";
    if (fixture_claims(fixture, LB_COUNTS_WAKEUPS) && needed_waking &&
        fixture->workers[HOLDER].counters.wakeups == 0)
        return "a waiter slept until the release, but `wakeups` did not move";
    if (slept && !fixture_claims(fixture, LB_SLEEPS))
        return "a waiter slept, but LB_SLEEPS is not claimed";
    return NULL;
}

bool check_counters(struct fixture *fixture)
{
    if (!quiet_without_a_rival(fixture))
        return false;
    int64_t watch_ns = FIRST_WATCH_NS;
    for (int agreed = 0, disagreed = 0; agreed < EPISODES_TO_PASS;) {
        struct sighting seen;
        if (!watch_a_wait(fixture, watch_ns, &seen))
            return false;
        const char *complaint = discrepancy(fixture, &seen);
        if (!complaint)
            agreed++;
        else if (++disagreed < EPISODES_TO_FAIL)
            watch_ns *= WATCH_GROWTH;
        else
            return FAIL(fixture->error, "%s", complaint);
    }
    return true;
}
