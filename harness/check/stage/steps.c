#include "harness/check/stage/steps.h"

#include "harness/check/stage/direction.h"

#include <inttypes.h>

enum { SECTIONS_PER_NAP = 512, NAP_NS = 10000, MOST_IDLE_TURNS = 64 };

/* On a single CPU, a rival runs during a critical section only if the holder makes way. */
static void linger(struct stage_worker *worker)
{
    uint64_t bits = lb_random(&worker->context.random);
    if (bits % SECTIONS_PER_NAP == 0)
        stage_sleep(NAP_NS);
    for (volatile uint64_t turns = (bits >> 32) % MOST_IDLE_TURNS; turns > 0; turns--)
        continue;
}

void guarded_write(struct stage_worker *worker, uint32_t lock)
{
    struct guarded_data *data = &worker->stage->guarded[lock];
    uint64_t before = data->updates;
    data->updates_begun = before + 1;
    linger(worker);
    data->updates = before + 1;
    worker->updates[lock]++;
}

void guarded_read(struct stage_worker *worker, uint32_t lock)
{
    const struct guarded_data *data = &worker->stage->guarded[lock];
    uint64_t before = data->updates;
    linger(worker);
    if (data->updates_begun != before)
        worker->disturbed_reads++;
}

bool guarded_data_intact(const struct stage *stage)
{
    for (uint32_t lock = 0; lock < STAGE_LOCKS; lock++) {
        uint64_t made = 0;
        for (uint32_t i = 0; i < stage->worker_count; i++)
            made += stage->workers[i].updates[lock];
        uint64_t kept = stage->guarded[lock].updates;
        if (kept != made)
            return FAIL(stage->error, "writers overlapped: %" PRIu64 " of %" PRIu64 " updates lost",
                        made - kept, made);
    }
    for (uint32_t i = 0; i < stage->worker_count; i++)
        if (stage->workers[i].disturbed_reads)
            return FAIL(stage->error, "worker %u read beside a writer %" PRIu64 " times", i,
                        stage->workers[i].disturbed_reads);
    return true;
}

static void operate(lb_lock_operation *operation, struct stage_worker *worker, uint32_t lock)
{
    operation(worker->stage->locks[lock], &worker->context, &worker->nodes[lock]);
}

static void acquire(struct stage_worker *worker, uint32_t lock)
{
    operate(worker->stage->primitive->acquire, worker, lock);
}

static void release(struct stage_worker *worker, uint32_t lock)
{
    operate(worker->stage->primitive->release, worker, lock);
}

static void acquire_shared(struct stage_worker *worker, uint32_t lock)
{
    operate(worker->stage->primitive->acquire_shared, worker, lock);
}

static void release_shared(struct stage_worker *worker, uint32_t lock)
{
    operate(worker->stage->primitive->release_shared, worker, lock);
}

static void try_acquire(struct stage_worker *worker, uint32_t lock)
{
    const struct stage *stage = worker->stage;
    worker->try_succeeded =
        stage->primitive->try_acquire(stage->locks[lock], &worker->context, &worker->nodes[lock]);
}

static void write_section(struct stage_worker *worker, uint32_t lock)
{
    acquire(worker, lock);
    guarded_write(worker, lock);
    release(worker, lock);
}

static void read_section(struct stage_worker *worker, uint32_t lock)
{
    acquire_shared(worker, lock);
    guarded_read(worker, lock);
    release_shared(worker, lock);
}

const struct step step_acquire = {"acquire", acquire};
const struct step step_release = {"release", release};
const struct step step_try_acquire = {"try_acquire", try_acquire};
const struct step step_acquire_shared = {"acquire_shared", acquire_shared};
const struct step step_release_shared = {"release_shared", release_shared};
const struct step step_write = {"an exclusive section", write_section};
const struct step step_read = {"a shared section", read_section};
