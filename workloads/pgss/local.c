#include "workloads/pgss/local.h"

#include "workloads/pgss/access.h"

#include <string.h>

/* PostgreSQL stops merely trying after 60 s, which is as many of its intervals. */
#define INTERVALS_BEFORE_FORCING 60
#define CLOCK_READS_PER_INTERVAL 16
#define MOST_STATEMENTS_PER_CLOCK 256
#define LOCK_TESTERS 2
#define LOCK_TEST_NAP_NS 1000000
#define LOCK_TEST_MOST_NAPS 30

static uint32_t bucket_count(uint32_t room)
{
    uint32_t count = 2;
    while (count < 2 * room)
        count *= 2;
    return count;
}

size_t pgss_local_bytes(uint32_t room)
{
    return sizeof(struct pgss_local) + room * sizeof(struct pgss_pending) +
           bucket_count(room) * sizeof(uint32_t);
}

struct pgss_local *pgss_local_build(void *zeroed_memory, uint32_t room, int64_t interval_ns)
{
    struct pgss_local *local = zeroed_memory;
    local->room = room;
    local->bucket_mask = bucket_count(room) - 1;
    local->statements_until_clock = local->statements_per_clock = 1;
    local->interval_ns = interval_ns;
    local->buckets = (uint32_t *)&local->pending[room];
    return local;
}

static struct pgss_local *local_of(const struct lb_worker *worker)
{
    return ((const struct pgss_recorder *)worker->state)->local;
}

/* The key's bucket, or the empty one where it belongs. A query identifier is already a hash. */
static uint32_t bucket_for(const struct pgss_local *local, const struct pgss_key *key)
{
    uint32_t bucket = (uint32_t)key->query & local->bucket_mask;
    while (local->buckets[bucket] &&
           local->pending[local->buckets[bucket] - 1].key.query != key->query)
        bucket = (bucket + 1) & local->bucket_mask;
    return bucket;
}

/* Adds the entry that lies just behind the last. */
static void index_next(struct pgss_local *local)
{
    struct pgss_pending *pending = &local->pending[local->count];
    pending->bucket = bucket_for(local, &pending->key);
    local->buckets[pending->bucket] = ++local->count;
}

/* Chan, Golub and LeVeque's rule for the mean and squared deviations of two sets together. */
static void merge_durations(struct pgss_counters *into, const struct pgss_counters *from,
                            enum pgss_phase phase)
{
    if (from->calls[phase] == 0)
        return;
    double earlier_calls = (double)into->calls[phase];
    double share = (double)from->calls[phase] / (earlier_calls + (double)from->calls[phase]);
    double gap_ms = from->mean_ms[phase] - into->mean_ms[phase];

    if (into->calls[phase] == 0 || from->min_ms[phase] < into->min_ms[phase])
        into->min_ms[phase] = from->min_ms[phase];
    if (from->max_ms[phase] > into->max_ms[phase])
        into->max_ms[phase] = from->max_ms[phase];
    into->calls[phase] += from->calls[phase];
    into->total_ms[phase] += from->total_ms[phase];
    into->mean_ms[phase] += gap_ms * share;
    into->squared_deviations[phase] +=
        from->squared_deviations[phase] + gap_ms * gap_ms * earlier_calls * share;
}

static void merge(struct pgss_counters *into, const struct pgss_counters *from,
                  struct pgss_shape shape)
{
    for (enum pgss_phase phase = PGSS_PLAN; phase < PGSS_PHASES; phase++)
        merge_durations(into, from, phase);
    into->rows += from->rows;
    for (size_t field = 0; field < PGSS_BLOCK_COUNTS; field++)
        into->blocks[field] += from->blocks[field];
    for (size_t field = 0; field <= shape.usage; field++)
        into->tail[field].real += from->tail[field].real;
    for (size_t field = shape.wal; field < shape.jit; field++)
        into->tail[field].count += from->tail[field].count;
    for (size_t field = shape.parallel; field < shape.end; field++)
        into->tail[field].count += from->tail[field].count;
}

static bool take_lock(struct lb_worker *worker, void *lock, bool forced)
{
    if (!forced && (worker->trial->lock->primitive->capabilities & LB_TRY))
        return lb_try_acquire(&worker->lock, lock, 0);
    lb_acquire(&worker->lock, lock, 0);
    return true;
}

/* False if it must stay pending. Calls that a damaged table has no entry for fail the final check.
 */
static bool flush_entry(struct lb_worker *worker, const struct pgss_pending *pending, bool forced)
{
    const struct pgss_shared *shared = worker->shared;
    struct pgss_visit visit = pgss_begin_visit(worker, shared, &pending->key);
    bool done = true;
    if (visit.entry) {
        void *lock = pgss_lock_of(&shared->table, visit.entry);
        done = take_lock(worker, lock, forced);
        if (done) {
            merge(&visit.entry->counters, &pending->counters, shared->table.shape);
            lb_release(&worker->lock, lock, 0);
        }
    }
    pgss_end_visit(worker, shared, visit);
    return done;
}

static void flush(struct lb_worker *worker, bool forced)
{
    struct pgss_local *local = local_of(worker);
    uint32_t count = local->count;
    for (uint32_t index = 0; index < count; index++)
        local->buckets[local->pending[index].bucket] = 0;
    local->count = 0;
    for (uint32_t index = 0; index < count; index++) {
        if (flush_entry(worker, &local->pending[index], forced))
            continue;
        local->pending[local->count] = local->pending[index];
        index_next(local);
    }

    if (local->count == 0)
        local->held_since_ns = 0;
    else if (local->held_since_ns == 0)
        local->held_since_ns = local->clock_ns;
}

struct pgss_counters *pgss_pending_counters(struct lb_worker *worker, const struct pgss_key *key)
{
    struct pgss_local *local = local_of(worker);
    uint32_t found = local->buckets[bucket_for(local, key)];
    if (found)
        return &local->pending[found - 1].counters;

    if (local->count == local->room) {
        flush(worker, true);
        local->flushes++;
    }
    struct pgss_pending *pending = &local->pending[local->count];
    *pending = (struct pgss_pending){.key = *key};
    index_next(local);
    return &pending->counters;
}

/* A fixed number of statements between readings would make slow statements flush late. */
static void read_clock(struct pgss_local *local)
{
    int64_t now_ns = lb_now_ns();
    bool early = now_ns - local->clock_ns < local->interval_ns / CLOCK_READS_PER_INTERVAL;
    if (early && local->statements_per_clock < MOST_STATEMENTS_PER_CLOCK)
        local->statements_per_clock *= 2;
    else if (!early && local->statements_per_clock > 1)
        local->statements_per_clock /= 2;
    local->statements_until_clock = local->statements_per_clock;
    local->clock_ns = now_ns;
}

void pgss_flush_if_due(struct lb_worker *worker)
{
    struct pgss_local *local = local_of(worker);
    if (--local->statements_until_clock > 0)
        return;
    read_clock(local);
    /* A worker's first interval starts with its first statement. */
    if (local->flushed_ns == 0)
        local->flushed_ns = local->clock_ns;
    if (local->clock_ns - local->flushed_ns < local->interval_ns)
        return;

    int64_t held_ns = local->held_since_ns ? local->clock_ns - local->held_since_ns : 0;
    flush(worker, held_ns >= INTERVALS_BEFORE_FORCING * local->interval_ns);
    local->flushed_ns = local->clock_ns;
    local->flushes++;
}

/* Sleeping lets the other tester in, if the lock does, even when both share one CPU. */
static void linger_for_other_tester(const struct pgss_lock_test *test)
{
    bool arrived = false;
    for (int naps = 0; naps < LOCK_TEST_MOST_NAPS && !arrived; naps++) {
        arrived = atomic_load(&test->finishers) >= LOCK_TESTERS;
        nanosleep(&(struct timespec){.tv_nsec = LOCK_TEST_NAP_NS}, NULL);
    }
}

static void test_lock(struct lb_worker *worker)
{
    const struct pgss_shared *shared = worker->shared;
    if (worker->trial->workers < LOCK_TESTERS ||
        atomic_fetch_add(&shared->lock_test->finishers, 1) >= LOCK_TESTERS)
        return;
    volatile uint32_t *passes = &shared->lock_test->passes;
    void *lock = pgss_lock_of(&shared->table, pgss_entry_at(&shared->table, 0));
    lb_acquire(&worker->lock, lock, 0);
    uint32_t before = *passes;
    linger_for_other_tester(shared->lock_test);
    *passes = before + 1;
    lb_release(&worker->lock, lock, 0);
}

void pgss_local_finish(struct lb_worker *worker)
{
    test_lock(worker);
    flush(worker, true);
}

void pgss_check_flushes(const struct lb_trial *trial, struct lb_findings *findings)
{
    const struct pgss_shared *shared = trial->shared;
    uint64_t flushes = 0;
    for (uint32_t worker = 0; worker < trial->workers; worker++) {
        const struct pgss_recorder *recorder = lb_state_of(trial, worker);
        flushes += recorder->local ? recorder->local->flushes : 0;
    }
    findings->measure(findings, "flushes", (double)flushes);

    if (atomic_load(&shared->lock_test->finishers) >= LOCK_TESTERS &&
        shared->lock_test->passes != LOCK_TESTERS)
        findings->violation(
            findings, "two workers held an entry's lock at once, so their flushes could collide");
}
