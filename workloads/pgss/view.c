/*
 * A reader of the pg_stat_statements view. It holds the outer lock for the whole scan, copies each
 * entry under that entry's lock, and examines the copy where PostgreSQL would format it.
 */
#include "workloads/pgss/pgss.h"

#include <inttypes.h>

static void read_entry(struct lb_worker *worker, const struct pgss_table *table, uint32_t index)
{
    struct pgss_entry *entry = pgss_entry_at(table, index);
    void *lock = pgss_lock_of(table, entry);

    lb_acquire_shared(&worker->lock, lock, 0);
    struct pgss_counters copy = entry->counters;
    lb_release_shared(&worker->lock, lock, 0);

    struct pgss_reader *reader = worker->state;
    reader->entries_read++;
    const char *part = pgss_inconsistency(&copy);
    if (!part)
        return;
    if (reader->torn_reads == 0)
        worker->violation(worker,
                          "a reader found entry %" PRIu32 " torn: its %s does not fit the rest",
                          index, part);
    reader->torn_reads++;
}

bool pgss_scan_view(struct lb_worker *worker)
{
    const struct pgss_shared *shared = worker->shared;
    uint32_t index = 0;

    pgss_enter_table(worker, shared);
    do
        read_entry(worker, &shared->table, index++);
    while (index < shared->table.entry_count && !lb_stopping(worker));
    pgss_leave_table(worker, shared);
    return index == shared->table.entry_count;
}
