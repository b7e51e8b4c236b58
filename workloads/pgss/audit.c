/* Judging one entry: what readers, eviction and the final check have in common. */
#include "workloads/pgss/atomics.h"
#include "workloads/pgss/pgss.h"

#include <string.h>

void pgss_add_to_ledger(struct pgss_ledger *ledger, const struct pgss_entry *entry)
{
    const struct pgss_counters *counters = &entry->counters;
    uint64_t weight = pgss_weight_of(&entry->key);
    for (enum pgss_phase phase = PGSS_PLAN; phase < PGSS_PHASES; phase++) {
        struct pgss_tally *tally = &ledger->tallies[phase];
        ledger->calls[phase] += counters->calls[phase];
        tally->weighted_calls += weight * counters->calls[phase];
        tally->weighted_ticks += weight * counters->blocks[pgss_ticks_field(phase)];
        tally->weighted_squares += weight * counters->blocks[pgss_squares_field(phase)];
        if (counters->calls[phase] > 0)
            pgss_tally_extremes(tally, counters->min_ms[phase], counters->max_ms[phase]);
    }
}

const char *pgss_copy_inconsistency(const struct pgss_shared *shared, struct pgss_counters *copy)
{
    if (shared->update == PGSS_UPDATE_ATOMICS)
        pgss_derive_moments(copy);
    return pgss_inconsistency(copy, shared->table.shape, shared->evicts);
}

const char *pgss_entry_inconsistency(const struct pgss_shared *shared,
                                     const struct pgss_entry *entry)
{
    struct pgss_counters copy;
    memcpy(&copy, &entry->counters, pgss_counter_bytes(shared->table.shape));
    return pgss_copy_inconsistency(shared, &copy);
}
