/*
 * The final check, in two links: each entry's floating-point statistics must fit its own integer
 * sums, and those sums, with the evicted entries', must equal what the workers tallied in private.
 */
#include "workloads/pgss/local.h"
#include "workloads/pgss/view.h"

#include <inttypes.h>

static const char *const phase_names[PGSS_PHASES] = {"planning", "execution"};

/* What the table holds now, added to what it has evicted. */
static struct pgss_ledger sum_entries(const struct pgss_shared *shared)
{
    struct pgss_ledger ledger = shared->turnover->evicted;
    for (uint32_t slot = 0; slot < shared->table.slot_count; slot++) {
        if (pgss_is_occupied(&shared->table, slot))
            pgss_add_to_ledger(&ledger, pgss_entry_at(&shared->table, slot));
    }
    return ledger;
}

static void check_calls(uint64_t calls, uint64_t expected, enum pgss_phase phase,
                        struct lb_findings *findings)
{
    if (calls != expected)
        findings->violation(findings,
                            "workers recorded %" PRIu64 " %s calls, but the entries show %" PRIu64,
                            expected, phase_names[phase], calls);
}

static void check_entries(const struct pgss_shared *shared, struct lb_findings *findings)
{
    const struct pgss_table *table = &shared->table;
    uint64_t occupied = 0;
    for (uint32_t slot = 0; slot < table->slot_count; slot++) {
        if (!pgss_is_occupied(table, slot))
            continue;
        occupied++;
        const struct pgss_entry *entry = pgss_entry_at(table, slot);
        const char *part = pgss_entry_inconsistency(shared, entry);
        if (part) {
            findings->violation(findings,
                                "the %s of entry %" PRIu32 " does not fit its other counters", part,
                                slot);
            return;
        }
        if (pgss_table_find(table, &entry->key) != entry) {
            findings->violation(findings, "entry %" PRIu32 " is a duplicate or cannot be found",
                                slot);
            return;
        }
    }

    uint64_t expected =
        table->slot_count + shared->turnover->insertions - shared->turnover->evictions;
    if (occupied != expected)
        findings->violation(findings,
                            "insertions and evictions should leave %" PRIu64
                            " entries, but the table has %" PRIu64,
                            expected, occupied);
}

static struct pgss_tally tally_workers(const struct lb_trial *trial, enum pgss_phase phase)
{
    struct pgss_tally total = PGSS_EMPTY_TALLY;
    for (uint32_t worker = 0; worker < trial->workers; worker++) {
        const struct pgss_recorder *recorder = lb_state_of(trial, worker);
        const struct pgss_tally *tally = &recorder->tallies[phase];
        total.weighted_calls += tally->weighted_calls;
        total.weighted_ticks += tally->weighted_ticks;
        total.weighted_squares += tally->weighted_squares;
        pgss_tally_extremes(&total, tally->min_ms, tally->max_ms);
    }
    return total;
}

static const char *first_difference(struct pgss_tally left, struct pgss_tally right)
{
    if (left.weighted_calls != right.weighted_calls)
        return "calls per entry";
    if (left.weighted_ticks != right.weighted_ticks)
        return "total time";
    if (left.weighted_squares != right.weighted_squares)
        return "variance";
    if (left.min_ms != right.min_ms)
        return "minimum";
    if (left.max_ms != right.max_ms)
        return "maximum";
    return NULL;
}

void pgss_check(const struct lb_trial *trial, const uint64_t *operations,
                struct lb_findings *findings)
{
    const struct pgss_shared *shared = trial->shared;
    uint64_t statements = 0;
    for (uint32_t worker = 0; worker < trial->workers; worker++)
        statements += operations[worker];

    struct pgss_ledger ledger = sum_entries(shared);
    check_calls(ledger.calls[PGSS_EXECUTE], statements, PGSS_EXECUTE, findings);
    check_calls(ledger.calls[PGSS_PLAN], shared->track_planning ? statements : 0, PGSS_PLAN,
                findings);
    check_entries(shared, findings);
    for (enum pgss_phase phase = PGSS_PLAN; phase < PGSS_PHASES; phase++) {
        const char *part = first_difference(tally_workers(trial, phase), ledger.tallies[phase]);
        if (part)
            findings->violation(findings, "the entries and the workers disagree on the %s of %s",
                                part, phase_names[phase]);
    }

    findings->measure(findings, "insertions", (double)shared->turnover->insertions);
    findings->measure(findings, "evictions", (double)shared->turnover->evictions);
    pgss_check_flushes(trial, findings);
    if (trial->helpers > 0)
        pgss_check_readers(trial, findings);
}
