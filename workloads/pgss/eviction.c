/*
 * Insertion into a full table, by PostgreSQL's rule: age every entry's usage, sort them all, and
 * remove the least used twentieth. What they recorded goes into a ledger for the final check.
 *
 * Under RCU the exclusive lock keeps out only other inserters. So usage is aged by the same means
 * as recorders write it, and victims are unlinked a grace period before they are read or reused.
 * The lock is held throughout, so a statement never has a new entry before its old one is counted.
 */
#include "workloads/pgss/access.h"
#include "workloads/pgss/atomics.h"

#include <stdlib.h>

#define USAGE_DECAY 0.99
#define VICTIM_PERCENT 5
#define FEWEST_VICTIMS 10

static double age(struct lb_worker *worker, struct pgss_entry *entry)
{
    const struct pgss_shared *shared = worker->shared;
    double *usage = &entry->counters.tail[shared->table.shape.usage].real;
    if (shared->outer != PGSS_OUTER_RCU)
        return *usage *= USAGE_DECAY;
    if (shared->update == PGSS_UPDATE_ATOMICS)
        return pgss_scale_atomically(usage, USAGE_DECAY);

    /* The sequence need not move: the other counters fit either value of this one. */
    void *lock = pgss_lock_of(&shared->table, entry);
    lb_acquire(&worker->lock, lock, 0);
    double aged = *(volatile double *)usage *= USAGE_DECAY;
    lb_release(&worker->lock, lock, 0);
    return aged;
}

static int by_usage(const void *left, const void *right)
{
    double left_usage = ((const struct pgss_rank *)left)->usage;
    double right_usage = ((const struct pgss_rank *)right)->usage;
    return (left_usage > right_usage) - (left_usage < right_usage);
}

static void retire(struct lb_worker *worker, const struct pgss_entry *entry)
{
    const struct pgss_shared *shared = worker->shared;
    struct pgss_recorder *recorder = worker->state;
    const char *part = pgss_entry_inconsistency(shared, entry);
    if (part && !recorder->reported) {
        worker->violation(worker, "the %s of an evicted entry does not fit its other counters",
                          part);
        recorder->reported = true;
    }

    pgss_add_to_ledger(&shared->turnover->evicted, entry);
    if (entry->key.query == pgss_key_of(PGSS_WATCHED_STATEMENT).query)
        shared->turnover->evicted_watched_calls += entry->counters.calls[PGSS_EXECUTE];
    shared->turnover->evictions++;
}

static void evict(struct lb_worker *worker)
{
    const struct pgss_shared *shared = worker->shared;
    const struct pgss_table *table = &shared->table;
    struct pgss_rank *ranking = shared->turnover->ranking;
    for (uint32_t slot = 0; slot < table->slot_count; slot++)
        ranking[slot] =
            (struct pgss_rank){.usage = age(worker, pgss_entry_at(table, slot)), .slot = slot};
    qsort(ranking, table->slot_count, sizeof(*ranking), by_usage);

    uint32_t victims = table->slot_count * VICTIM_PERCENT / 100;
    if (victims < FEWEST_VICTIMS)
        victims = FEWEST_VICTIMS;
    for (uint32_t victim = 0; victim < victims; victim++)
        pgss_table_remove(table, ranking[victim].slot);
    if (shared->outer == PGSS_OUTER_RCU)
        urcu_memb_synchronize_rcu();
    for (uint32_t victim = 0; victim < victims; victim++)
        retire(worker, pgss_entry_at(table, ranking[victim].slot));
    shared->turnover->free_slots = victims;
}

struct pgss_entry *pgss_admit(struct lb_worker *worker, const struct pgss_key *key)
{
    const struct pgss_shared *shared = worker->shared;
    struct pgss_turnover *turnover = shared->turnover;
    /* Another worker may have inserted it while this one waited for the lock. */
    struct pgss_entry *entry = pgss_table_find(&shared->table, key);
    if (entry)
        return entry;

    if (turnover->free_slots == 0)
        evict(worker);
    uint32_t slot = turnover->ranking[--turnover->free_slots].slot;
    pgss_table_insert(&shared->table, slot, key);
    turnover->insertions++;
    return pgss_entry_at(&shared->table, slot);
}
