/*
 * A reader holds the outer lock for the whole scan, copies each entry as the design allows, and
 * examines the copy where PostgreSQL would format it.
 */
#include "workloads/pgss/view.h"

#include "workloads/pgss/access.h"
#include "workloads/pgss/sequence.h"

#include <inttypes.h>
#include <string.h>
#include <urcu/arch.h>

typedef uint64_t __attribute__((may_alias)) any_field;

/* Relaxed: under atomics the fields have no order, and under a sequence its fences give them one.
 */
static void copy_each_field(struct pgss_counters *copy, const struct pgss_counters *counters,
                            size_t bytes)
{
    for (size_t field = 0; field < bytes / sizeof(any_field); field++)
        ((any_field *)copy)[field] =
            __atomic_load_n((const any_field *)counters + field, __ATOMIC_RELAXED);
}

/* Waiting out one writer counts as one retry, however long it takes, as does a discarded copy. */
static bool copy_between_writes(struct lb_worker *worker, struct pgss_entry *entry,
                                struct pgss_counters *copy, uint64_t *retries)
{
    const struct pgss_shared *shared = worker->shared;
    const _Atomic uint64_t *sequence = pgss_sequence_of(entry, shared->table.shape);
    do {
        uint64_t before = sequence_read(sequence);
        if (before % 2 == 0) {
            copy_each_field(copy, &entry->counters, pgss_counter_bytes(shared->table.shape));
            if (sequence_unchanged(sequence, before))
                return true;
        }
        ++*retries;
        while (sequence_read(sequence) % 2 == 1 && !lb_stopping(worker))
            caa_cpu_relax();
    } while (!lb_stopping(worker));
    return false;
}

bool pgss_copy_entry(struct lb_worker *worker, struct pgss_entry *entry, struct pgss_counters *copy,
                     uint64_t *retries)
{
    const struct pgss_shared *shared = worker->shared;
    size_t bytes = pgss_counter_bytes(shared->table.shape);
    if (shared->update == PGSS_UPDATE_SEQLOCK)
        return copy_between_writes(worker, entry, copy, retries);
    if (shared->update == PGSS_UPDATE_ATOMICS) {
        copy_each_field(copy, &entry->counters, bytes);
        return true;
    }

    void *lock = pgss_lock_of(&shared->table, entry);
    lb_acquire_shared(&worker->lock, lock, 0);
    memcpy(copy, &entry->counters, bytes);
    lb_release_shared(&worker->lock, lock, 0);
    return true;
}

static bool promises_whole_rows(const struct pgss_shared *shared)
{
    return shared->update != PGSS_UPDATE_ATOMICS;
}

static bool read_slot(struct lb_worker *worker, uint32_t slot)
{
    const struct pgss_shared *shared = worker->shared;
    struct pgss_reader *reader = worker->state;
    if (!pgss_is_occupied(&shared->table, slot))
        return true;
    pgss_probe_staleness_if_due(worker);
    struct pgss_counters copy;
    if (!pgss_copy_entry(worker, pgss_entry_at(&shared->table, slot), &copy, &reader->retries))
        return false;

    reader->entries_read++;
    const char *part = pgss_copy_inconsistency(shared, &copy);
    if (part && reader->torn_reads++ == 0 && promises_whole_rows(shared))
        worker->violation(worker,
                          "a reader found entry %" PRIu32 " torn: its %s does not fit the rest",
                          slot, part);
    return true;
}

bool pgss_scan_view(struct lb_worker *worker)
{
    const struct pgss_shared *shared = worker->shared;
    uint32_t slots_read = 0;

    pgss_enter_table(worker, shared);
    while (read_slot(worker, slots_read)) {
        if (++slots_read == shared->table.slot_count || lb_stopping(worker))
            break;
    }
    pgss_leave_table(worker, shared);
    return slots_read == shared->table.slot_count;
}

void pgss_check_readers(const struct lb_trial *trial, struct lb_findings *findings)
{
    struct pgss_reader total = {0};
    for (uint32_t helper = 0; helper < trial->helpers; helper++) {
        const struct pgss_reader *reader = lb_state_of(trial, trial->workers + helper);
        total.entries_read += reader->entries_read;
        total.torn_reads += reader->torn_reads;
        total.retries += reader->retries;
    }

    double reads = (double)total.entries_read;
    findings->measure(findings, "entries_read", reads);
    if (total.entries_read > 0) {
        findings->measure(findings, "torn_pct", 100 * (double)total.torn_reads / reads);
        findings->measure(findings, "retries_per_read", (double)total.retries / reads);
    }
    pgss_measure_staleness(trial, findings);
    if (total.torn_reads > 0 && promises_whole_rows(trial->shared))
        findings->violation(findings, "%" PRIu64 " of %" PRIu64 " entries read were torn",
                            total.torn_reads, total.entries_read);
}
