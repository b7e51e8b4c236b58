/*
 * Arrival order. Waiters are queued one at a time behind a holder. Whoever releases the lock asks
 * for it again at once, which exposes a lock that wakes in order but lets a running worker barge.
 *
 * That a waiter has joined the queue is inferred from outside, and an emulator or a hypervisor can
 * charge it CPU time for getting nowhere. So no single round decides, and each round that goes
 * wrong makes the next more patient.
 */
#include "harness/check/checks.h"

#include "harness/check/stage/direction.h"
#include "harness/check/stage/steps.h"

enum { HOLDER, FIRST_WAITER };
enum { DECIDING_ROUNDS = 3, PATIENCE_GROWTH = 6 };

static void sign_in(struct stage_worker *worker, uint32_t lock)
{
    struct guarded_data *data = &worker->stage->guarded[lock];
    step_acquire.run(worker, lock);
    uint64_t position = data->updates;
    if (position < STAGE_MAX_WORKERS)
        data->entrants[position] = worker->context.worker;
    data->updates = position + 1;
    step_release.run(worker, lock);
}

static void sign_in_twice(struct stage_worker *worker, uint32_t lock)
{
    sign_in(worker, lock);
    sign_in(worker, lock);
}

static void open_register(struct stage_worker *worker, uint32_t lock)
{
    worker->stage->guarded[lock].updates = 0;
    step_release.run(worker, lock);
    sign_in(worker, lock);
}

static bool play_round(struct stage *stage, int64_t patience_ns)
{
    static const struct step step_queue = {"acquire", sign_in_twice};
    static const struct step step_open = {"release and acquire", open_register};
    if (!stage_run(stage, HOLDER, &step_acquire, 0))
        return false;
    for (uint32_t i = FIRST_WAITER; i < stage->worker_count; i++) {
        stage_order(stage, i, &step_queue, 0);
        if (!stage_await_blocked(stage, i, patience_ns))
            return false;
    }
    stage_order(stage, HOLDER, &step_open, 0);
    return stage_await_all(stage);
}

static bool entered_in_order(const struct stage *stage, struct error *disorder)
{
    for (uint32_t waiter = FIRST_WAITER; waiter < stage->worker_count; waiter++) {
        uint32_t entrant = stage->guarded[0].entrants[waiter - FIRST_WAITER];
        if (entrant != waiter)
            return FAIL(disorder, "worker %u overtook worker %u", entrant, waiter);
    }
    return true;
}

bool check_fifo(struct stage *stage)
{
    int64_t patience_ns = STAGE_PATIENCE_NS;
    int orderly = 0;
    int disorderly = 0;
    struct error disorder;
    while (orderly < DECIDING_ROUNDS) {
        if (!play_round(stage, patience_ns))
            return false;
        if (entered_in_order(stage, &disorder))
            orderly++;
        else if (++disorderly < DECIDING_ROUNDS)
            patience_ns *= PATIENCE_GROWTH;
        else
            return FAIL(stage->error, "%d of %d rounds were out of order; in the last, %s",
                        disorderly, orderly + disorderly, disorder.message);
    }
    return true;
}
