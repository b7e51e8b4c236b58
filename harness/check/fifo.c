/*
 * Arrival order. Waiters are queued one at a time behind a holder. Whoever releases the lock asks
 * for it again at once, which exposes a lock that wakes in order but lets a running worker barge.
 *
 * That a waiter has joined the queue is inferred from outside, and an emulator or a hypervisor can
 * charge it CPU time for getting nowhere. So no single round decides, and each round that goes
 * wrong makes the next more patient.
 */
#include "harness/check/checks.h"

#include "harness/check/fixture/control.h"
#include "harness/check/fixture/steps.h"

enum { HOLDER, FIRST_WAITER };
enum { DECIDING_ROUNDS = 3, PATIENCE_GROWTH = 6 };

static void sign_in(struct fixture_worker *worker, uint32_t lock)
{
    struct guarded_data *data = &worker->fixture->guarded[lock];
    step_acquire.run(worker, lock);
    uint64_t position = data->updates;
    if (position < FIXTURE_MAX_WORKERS)
        data->entrants[position] = worker->context.worker;
    data->updates = position + 1;
    step_release.run(worker, lock);
}

static void sign_in_twice(struct fixture_worker *worker, uint32_t lock)
{
    sign_in(worker, lock);
    sign_in(worker, lock);
}

static void open_register(struct fixture_worker *worker, uint32_t lock)
{
    worker->fixture->guarded[lock].updates = 0;
    step_release.run(worker, lock);
    sign_in(worker, lock);
}

static bool play_round(struct fixture *fixture, int64_t patience_ns)
{
    static const struct step step_queue = {"acquire", sign_in_twice};
    static const struct step step_open = {"release and acquire", open_register};
    if (!fixture_run(fixture, HOLDER, &step_acquire, 0))
        return false;
    for (uint32_t i = FIRST_WAITER; i < fixture->worker_count; i++) {
        fixture_order(fixture, i, &step_queue, 0);
        if (!fixture_await_blocked(fixture, i, patience_ns))
            return false;
    }
    fixture_order(fixture, HOLDER, &step_open, 0);
    return fixture_await_all(fixture);
}

static bool entered_in_order(const struct fixture *fixture, struct error *disorder)
{
    for (uint32_t waiter = FIRST_WAITER; waiter < fixture->worker_count; waiter++) {
        uint32_t entrant = fixture->guarded[0].entrants[waiter - FIRST_WAITER];
        if (entrant != waiter)
            return FAIL(disorder, "worker %u overtook worker %u", entrant, waiter);
    }
    return true;
}

bool check_fifo(struct fixture *fixture)
{
    int64_t patience_ns = FIXTURE_PATIENCE_NS;
    int orderly = 0;
    int disorderly = 0;
    struct error disorder;
    while (orderly < DECIDING_ROUNDS) {
        if (!play_round(fixture, patience_ns))
            return false;
        if (entered_in_order(fixture, &disorder))
            orderly++;
        else if (++disorderly < DECIDING_ROUNDS)
            patience_ns *= PATIENCE_GROWTH;
        else
            return FAIL(fixture->error, "%d of %d rounds were out of order; in the last, %s",
                        disorderly, orderly + disorderly, disorder.message);
    }
    return true;
}
