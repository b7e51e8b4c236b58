/*
 * Counters that wrap. One worker brings the count of acquisitions to just below a wrap, and queues
 * of waiters take it across. Free contention follows, for counters that only waiting advances.
 */
#include "harness/check/checks.h"

#include "harness/check/fixture/control.h"
#include "harness/check/fixture/steps.h"

enum {
    HOLDER,
    RIVAL,
    QUEUES = 2,
    WORKERS = 4,
    CONTENDED_SECTIONS = 140000,
    CONTENTION_NS = 500000000
};

static void take_alone(struct fixture_worker *worker, uint32_t times)
{
    while (times-- > 0) {
        step_acquire.run(worker, 0);
        step_release.run(worker, 0);
    }
}

/* Reads may advance a counter of their own. */
static void contend(struct fixture_worker *worker, uint32_t times)
{
    int64_t end_ns = lb_now_ns() + CONTENTION_NS;
    bool reads = fixture_claims(worker->fixture, LB_SHARED_MODE);
    while (times-- > 0 && lb_now_ns() < end_ns) {
        step_write.run(worker, 0);
        if (reads)
            step_read.run(worker, 0);
    }
}

static bool queue_up(struct fixture *fixture)
{
    if (!fixture_run(fixture, HOLDER, &step_acquire, 0))
        return false;
    for (uint32_t i = RIVAL; i < WORKERS; i++)
        if (!fixture_block(fixture, i, &step_write, 0))
            return false;
    return fixture_run(fixture, HOLDER, &step_release, 0) && fixture_await_all(fixture);
}

bool check_wrapping(struct fixture *fixture)
{
    static const struct step step_alone = {"uncontended sections", take_alone};
    static const struct step step_contend = {"contended sections", contend};
    /* Each wrap falls at another place in the queue. */
    static const uint32_t starts[] = {256 - 2, 65536 - 1, 2 * 65536 - 3};
    uint32_t count = 0;
    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++) {
        bool ok = fixture_run(fixture, HOLDER, &step_alone, starts[i] - count);
        for (int queue = 0; ok && queue < QUEUES; queue++)
            ok = queue_up(fixture);
        if (!ok)
            return FAIL_WITHIN(fixture->error, "near acquisition %u", starts[i]);
        count = starts[i] + QUEUES * WORKERS;
    }
    fixture_order(fixture, HOLDER, &step_contend, CONTENDED_SECTIONS / 2);
    fixture_order(fixture, RIVAL, &step_contend, CONTENDED_SECTIONS / 2);
    return fixture_await_all(fixture) && guarded_data_intact(fixture);
}
