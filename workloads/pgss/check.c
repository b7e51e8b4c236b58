/*
 * The final check, in two links: each entry's floating-point statistics must fit its own integer
 * sums, and those sums must equal what the workers tallied in private.
 */
#include "workloads/pgss/pgss.h"

#include <inttypes.h>

static const char *const phase_names[PGSS_PHASES] = {"planning", "execution"};

static void check_readers(const struct lb_trial *trial, struct lb_findings *findings)
{
    struct pgss_reader total = {0};
    for (uint32_t helper = 0; helper < trial->helpers; helper++) {
        const struct pgss_reader *reader = lb_state_of(trial, trial->workers + helper);
        total.entries_read += reader->entries_read;
        total.torn_reads += reader->torn_reads;
    }
    findings->measure(findings, "entries_read", (double)total.entries_read);
    findings->measure(findings, "torn_reads", (double)total.torn_reads);
    if (total.torn_reads > 0)
        findings->violation(findings, "%" PRIu64 " of %" PRIu64 " entries read were torn",
                            total.torn_reads, total.entries_read);
}

static void check_calls(const struct pgss_table *table, enum pgss_phase phase, uint64_t expected,
                        struct lb_findings *findings)
{
    uint64_t calls = 0;
    for (uint32_t index = 0; index < table->entry_count; index++)
        calls += pgss_entry_at(table, index)->counters.calls[phase];
    if (calls != expected)
        findings->violation(findings,
                            "workers recorded %" PRIu64 " %s calls, but the entries show %" PRIu64,
                            expected, phase_names[phase], calls);
}

static void check_entries(const struct pgss_table *table, struct lb_findings *findings)
{
    for (uint32_t index = 0; index < table->entry_count; index++) {
        const char *part = pgss_inconsistency(&pgss_entry_at(table, index)->counters);
        if (part) {
            findings->violation(findings,
                                "the %s of entry %" PRIu32 " does not fit its other counters", part,
                                index);
            return;
        }
    }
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

static struct pgss_tally tally_entries(const struct pgss_table *table, enum pgss_phase phase)
{
    struct pgss_tally total = PGSS_EMPTY_TALLY;
    for (uint32_t index = 0; index < table->entry_count; index++) {
        const struct pgss_entry *entry = pgss_entry_at(table, index);
        const struct pgss_counters *counters = &entry->counters;
        uint64_t weight = pgss_weight_of(&entry->key);
        total.weighted_calls += weight * counters->calls[phase];
        total.weighted_ticks += weight * counters->blocks[pgss_ticks_field(phase)];
        total.weighted_squares += weight * counters->blocks[pgss_squares_field(phase)];
        if (counters->calls[phase] > 0)
            pgss_tally_extremes(&total, counters->min_ms[phase], counters->max_ms[phase]);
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
    const struct pgss_table *table = &shared->table;
    uint64_t statements = 0;
    for (uint32_t worker = 0; worker < trial->workers; worker++)
        statements += operations[worker];

    check_calls(table, PGSS_EXECUTE, statements, findings);
    check_calls(table, PGSS_PLAN, shared->track_planning ? statements : 0, findings);
    check_entries(table, findings);
    for (enum pgss_phase phase = PGSS_PLAN; phase < PGSS_PHASES; phase++) {
        const char *part =
            first_difference(tally_workers(trial, phase), tally_entries(table, phase));
        if (part)
            findings->violation(findings, "the entries and the workers disagree on the %s of %s",
                                part, phase_names[phase]);
    }
    if (trial->helpers > 0)
        check_readers(trial, findings);
}
