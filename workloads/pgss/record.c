/*
 * The recording path: find the statement's entry under the outer lock in shared mode, update its
 * counters under the entry's own lock, and release the two in that order. The other designs depart
 * from that here. Design and version are both settled before the entry's lock is taken.
 */
#include "workloads/pgss/access.h"
#include "workloads/pgss/accumulate.h"
#include "workloads/pgss/atomics.h"
#include "workloads/pgss/local.h"
#include "workloads/pgss/sequence.h"

#include <inttypes.h>

PGSS_SPECIALISED void update_entry(struct lb_worker *worker, struct pgss_entry *entry,
                                   enum pgss_update update, struct pgss_shape shape,
                                   enum pgss_phase phase, const struct pgss_sample *sample)
{
    const struct pgss_shared *shared = worker->shared;
    if (update == PGSS_UPDATE_ATOMICS) {
        pgss_add_atomically(worker, &entry->counters, &shared->table.shape, phase, sample);
        return;
    }

    void *lock = pgss_lock_of(&shared->table, entry);
    _Atomic uint64_t *sequence = pgss_sequence_of(entry, shape);
    lb_acquire(&worker->lock, lock, 0);
    uint64_t odd = update == PGSS_UPDATE_SEQLOCK ? sequence_begin_write(sequence) : 0;
    pgss_accumulate(worker, &entry->counters, shape, phase, sample);
    if (update == PGSS_UPDATE_SEQLOCK)
        sequence_end_write(sequence, odd);
    lb_release(&worker->lock, lock, 0);
}

static inline void tally_recording(struct pgss_tally *tally, const struct pgss_key *key,
                                   uint32_t ticks)
{
    uint64_t weight = pgss_weight_of(key);
    tally->weighted_calls += weight;
    tally->weighted_ticks += weight * ticks;
    tally->weighted_squares += weight * ticks * ticks;
    pgss_tally_extremes(tally, ticks * PGSS_TICK_MS, ticks * PGSS_TICK_MS);
}

/* Returns whether the entry was there, as does look_up. */
PGSS_SPECIALISED bool record_as(struct lb_worker *worker, const struct pgss_key *key,
                                enum pgss_phase phase, enum pgss_update update,
                                enum pgss_version version)
{
    const struct pgss_shared *shared = worker->shared;
    struct pgss_recorder *recorder = worker->state;
    struct pgss_sample *sample = &recorder->samples[phase];
    struct pgss_shape shape = pgss_shape_of(version);
    uint32_t ticks = 1 + (uint32_t)(lb_random(&worker->random) % PGSS_MAX_TICKS);
    pgss_set_duration(sample, phase, ticks);

    if (update == PGSS_UPDATE_LOCAL) {
        pgss_accumulate(worker, pgss_pending_counters(worker, key), shape, phase, sample);
    } else {
        struct pgss_visit visit = pgss_begin_visit(worker, shared, key);
        if (visit.entry)
            update_entry(worker, visit.entry, update, shape, phase, sample);
        pgss_end_visit(worker, shared, visit);
        if (!visit.entry)
            return false;
    }
    tally_recording(&recorder->tallies[phase], key, ticks);
    return true;
}

PGSS_SPECIALISED bool record_by(struct lb_worker *worker, const struct pgss_key *key,
                                enum pgss_phase phase, enum pgss_update update)
{
    const struct pgss_shared *shared = worker->shared;
    if (shared->version == PGSS_18)
        return record_as(worker, key, phase, update, PGSS_18);
    if (shared->version == PGSS_19)
        return record_as(worker, key, phase, update, PGSS_19);
    if (shared->version == PGSS_17)
        return record_as(worker, key, phase, update, PGSS_17);
    return record_as(worker, key, phase, update, PGSS_15);
}

static bool record_any(struct lb_worker *worker, const struct pgss_key *key, enum pgss_phase phase)
{
    const struct pgss_shared *shared = worker->shared;
    if (shared->update == PGSS_UPDATE_LOCK)
        return record_by(worker, key, phase, PGSS_UPDATE_LOCK);
    if (shared->update == PGSS_UPDATE_SEQLOCK)
        return record_by(worker, key, phase, PGSS_UPDATE_SEQLOCK);
    if (shared->update == PGSS_UPDATE_LOCAL)
        return record_by(worker, key, phase, PGSS_UPDATE_LOCAL);
    return record_by(worker, key, phase, PGSS_UPDATE_ATOMICS);
}

/* What parsing a statement with literals does: it takes no entry lock. */
static bool look_up(struct lb_worker *worker, const struct pgss_key *key)
{
    struct pgss_visit visit = pgss_begin_visit(worker, worker->shared, key);
    pgss_end_visit(worker, worker->shared, visit);
    return visit.entry != NULL;
}

static void count_watched_call(struct pgss_recorder *recorder)
{
    /* The load is of this worker's own count. The store pairs with the load in staleness.c. */
    uint64_t calls = atomic_load_explicit(&recorder->watched_calls, memory_order_relaxed);
    atomic_store_explicit(&recorder->watched_calls, calls + 1, memory_order_release);
}

PGSS_SPECIALISED bool run_statement(struct lb_worker *worker, bool stock)
{
    const struct pgss_shared *shared = worker->shared;
    struct pgss_recorder *recorder = worker->state;
    uint32_t statement = 0;
    if (shared->statement_count > 1)
        statement = popularity_draw(shared->popularity, shared->statement_count,
                                    lb_random(&worker->random));
    struct pgss_key key = pgss_key_of(statement);

    bool found = stock || !shared->literals || look_up(worker, &key);
    if (found && !stock && shared->track_planning)
        found = record_any(worker, &key, PGSS_PLAN);
    if (found)
        found = stock ? record_as(worker, &key, PGSS_EXECUTE, PGSS_UPDATE_LOCK, PGSS_18)
                      : record_any(worker, &key, PGSS_EXECUTE);
    if (!found) {
        if (!recorder->reported)
            worker->violation(worker, "entry %" PRIu32 " has gone from the hash table", statement);
        recorder->reported = true;
        return false;
    }

    if (shared->has_readers && statement == PGSS_WATCHED_STATEMENT)
        count_watched_call(recorder);
    if (!stock && shared->update == PGSS_UPDATE_LOCAL)
        pgss_flush_if_due(worker);
    return true;
}

/* The default has a copy of its own, so that it does not pay for choosing among the designs. */
bool pgss_run_statement(struct lb_worker *worker)
{
    const struct pgss_shared *shared = worker->shared;
    if (__builtin_expect(shared->stock, 1))
        return run_statement(worker, true);
    return run_statement(worker, false);
}
