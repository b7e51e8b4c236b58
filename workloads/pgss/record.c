/*
 * The recording path: find the statement's entry under the outer lock in shared mode, update 28 of
 * its counters under the entry's own lock, and release the two in that order.
 *
 * The counters are reached through a volatile pointer, and the sample lives in memory that the
 * lock's functions could see. So the compiler can neither drop an update nor move one of the seven
 * divisions out of the critical section.
 */
#include "workloads/guarded_counter.h"
#include "workloads/pgss/pgss.h"

#include <inttypes.h>

/* Welford's running mean and sum of squared deviations. */
static void add_duration(volatile struct pgss_counters *counters, enum pgss_phase phase,
                         uint64_t calls, double duration_ms)
{
    counters->total_ms[phase] += duration_ms;
    if (calls == 1) {
        counters->min_ms[phase] = duration_ms;
        counters->max_ms[phase] = duration_ms;
        counters->mean_ms[phase] = duration_ms;
        return;
    }

    double mean_ms = counters->mean_ms[phase];
    double deviation_ms = duration_ms - mean_ms;
    /* Signed, as in PostgreSQL: x86-64 has no single instruction for the unsigned conversion. */
    mean_ms += deviation_ms / (double)(int64_t)calls;
    counters->mean_ms[phase] = mean_ms;
    counters->squared_deviations[phase] += deviation_ms * (duration_ms - mean_ms);
    if (duration_ms < counters->min_ms[phase])
        counters->min_ms[phase] = duration_ms;
    if (duration_ms > counters->max_ms[phase])
        counters->max_ms[phase] = duration_ms;
}

/* The loops are unrolled because PostgreSQL names each field, and so has no branches here. */
static void add_resources(volatile struct pgss_counters *counters, const struct pgss_sample *sample)
{
    counters->rows += sample->rows;
#pragma GCC unroll 16
    for (size_t field = 0; field < PGSS_BLOCK_COUNTS; field++)
        counters->blocks[field] += sample->blocks[field];
#pragma GCC unroll 16
    for (size_t field = 0; field < PGSS_IO_TIMES; field++)
        counters->io_ms[field] += (double)sample->io_ns[field] / PGSS_NS_PER_MS;
    counters->usage += 1;
#pragma GCC unroll 16
    for (size_t field = 0; field < PGSS_WAL_COUNTS; field++)
        counters->wal[field] += sample->wal[field];
#pragma GCC unroll 16
    for (size_t field = 0; field < PGSS_PARALLEL_COUNTS; field++)
        counters->parallel_workers[field] += sample->parallel_workers[field];
}

static void update_entry(struct lb_worker *worker, struct pgss_entry *entry, enum pgss_phase phase,
                         const struct pgss_sample *sample)
{
    const struct pgss_shared *shared = worker->shared;
    void *lock = pgss_lock_of(&shared->table, entry);

    lb_acquire(&worker->lock, lock, 0);
    uint64_t calls = increment_across_hold(worker, &entry->counters.calls[phase]);
    add_duration(&entry->counters, phase, calls, sample->duration_ms);
    add_resources(&entry->counters, sample);
    lb_release(&worker->lock, lock, 0);
}

static void tally_recording(struct pgss_tally *tally, const struct pgss_key *key, uint32_t ticks)
{
    uint64_t weight = pgss_weight_of(key);
    tally->weighted_calls += weight;
    tally->weighted_ticks += weight * ticks;
    tally->weighted_squares += weight * ticks * ticks;
    pgss_tally_extremes(tally, ticks * PGSS_TICK_MS, ticks * PGSS_TICK_MS);
}

/* Returns whether the entry was there, as does look_up. */
static bool record(struct lb_worker *worker, const struct pgss_key *key, enum pgss_phase phase)
{
    const struct pgss_shared *shared = worker->shared;
    struct pgss_recorder *recorder = worker->state;
    uint32_t ticks = 1 + (uint32_t)(lb_random(&worker->random) % PGSS_MAX_TICKS);
    pgss_set_duration(&recorder->samples[phase], phase, ticks);

    pgss_enter_table(worker, shared);
    struct pgss_entry *entry = pgss_table_find(&shared->table, key);
    if (entry)
        update_entry(worker, entry, phase, &recorder->samples[phase]);
    pgss_leave_table(worker, shared);

    if (entry)
        tally_recording(&recorder->tallies[phase], key, ticks);
    return entry != NULL;
}

/* What parsing a statement with literals does: it takes no entry lock. */
static bool look_up(struct lb_worker *worker, const struct pgss_key *key)
{
    const struct pgss_shared *shared = worker->shared;
    pgss_enter_table(worker, shared);
    bool found = pgss_table_find(&shared->table, key) != NULL;
    pgss_leave_table(worker, shared);
    return found;
}

void pgss_start_recorder(struct pgss_recorder *recorder)
{
    for (enum pgss_phase phase = PGSS_PLAN; phase < PGSS_PHASES; phase++) {
        recorder->samples[phase] = pgss_constant_sample;
        recorder->tallies[phase] = PGSS_EMPTY_TALLY;
    }
}

bool pgss_run_statement(struct lb_worker *worker)
{
    const struct pgss_shared *shared = worker->shared;
    uint32_t statement = 0;
    if (shared->table.entry_count > 1)
        statement = popularity_draw(shared->popularity, shared->table.entry_count,
                                    lb_random(&worker->random));
    struct pgss_key key = pgss_key_of(statement);

    bool found = true;
    if (shared->track_planning)
        found = look_up(worker, &key) && record(worker, &key, PGSS_PLAN);
    if (found && record(worker, &key, PGSS_EXECUTE))
        return true;

    struct pgss_recorder *recorder = worker->state;
    if (!recorder->reported)
        worker->violation(worker, "entry %" PRIu32 " has gone from the hash table", statement);
    recorder->reported = true;
    return false;
}
