#include "harness/check/stress.h"

#include "harness/check/fixture/control.h"
#include "harness/check/fixture/steps.h"

enum { STRESS_NS = 25000000 };

static bool toss(struct fixture_worker *worker)
{
    return lb_random(&worker->context.random) & 1;
}

static void nested_write(struct fixture_worker *worker, uint32_t outer)
{
    uint32_t inner = outer + 1;
    if (toss(worker)) {
        step_write.run(worker, inner);
        return;
    }
    step_acquire.run(worker, outer);
    step_write.run(worker, inner);
    guarded_write(worker, outer);
    step_release.run(worker, outer);
}

static void read_or_write(struct fixture_worker *worker, uint32_t lock)
{
    (toss(worker) ? step_read : step_write).run(worker, lock);
}

static void try_or_write(struct fixture_worker *worker, uint32_t lock)
{
    if (toss(worker)) {
        step_write.run(worker, lock);
        return;
    }
    step_try_acquire.run(worker, lock);
    if (worker->try_succeeded) {
        guarded_write(worker, lock);
        step_release.run(worker, lock);
    }
}

static void take_turn(struct fixture_worker *worker, enum stress_mix mix)
{
    switch (mix) {
    case STRESS_WRITES:
        step_write.run(worker, 0);
        break;
    case STRESS_NESTED_WRITES:
        nested_write(worker, 0);
        break;
    case STRESS_READS_AND_WRITES:
        read_or_write(worker, 0);
        break;
    case STRESS_TRIES_AND_WRITES:
        try_or_write(worker, 0);
        break;
    }
}

static void contend(struct fixture_worker *worker, uint32_t mix)
{
    /* The flag publishes nothing, and a stronger load might lend the lock a barrier. */
    do
        take_turn(worker, mix);
    while (!atomic_load_explicit(&worker->fixture->stopping, memory_order_relaxed));
}

bool stress(struct fixture *fixture, enum stress_mix mix)
{
    static const struct step step_contend = {"free-running contention", contend};
    atomic_store(&fixture->stopping, false);
    for (uint32_t i = 0; i < fixture->worker_count; i++)
        fixture_order(fixture, i, &step_contend, mix);
    for (uint32_t i = 0; i < fixture->worker_count; i++)
        if (!fixture_await_begun(fixture, i))
            return false;
    fixture_sleep(STRESS_NS);
    atomic_store(&fixture->stopping, true);
    return fixture_await_all(fixture) && guarded_data_intact(fixture);
}
