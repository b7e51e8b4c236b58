#include "harness/analysis/caveats.h"

#include "harness/analysis/comparison.h"
#include "harness/support/memory.h"

#include <math.h>
#include <string.h>

static bool violated(const struct cell_summary *cell)
{
    return cell->status_counts[TRIAL_VIOLATION] > 0;
}

static bool crashed(const struct cell_summary *cell)
{
    return cell->status_counts[TRIAL_CRASHED] > 0;
}

static bool stalled(const struct cell_summary *cell)
{
    return cell->status_counts[TRIAL_STALLED] > 0;
}

static bool collapsed(const struct cell_summary *cell)
{
    return cell->collapses > 0;
}

static bool throttled(const struct cell_summary *cell)
{
    return cell_total(cell->record, TALLY_THROTTLED_NS) > 0;
}

static bool emulated(const struct cell_summary *cell)
{
    return run_was_emulated(cell->run);
}

static bool had_idle_workers(const struct cell_summary *cell)
{
    for (size_t i = 0; i < cell->record->trial_count; i++)
        if (cell->record->trials[i]->idle_workers > 0)
            return true;
    return false;
}

static bool won_unfairly(const struct comparison *comparison)
{
    const struct cell_summary *winner =
        comparison->verdict == VERDICT_FASTER ? comparison->contender : comparison->baseline;
    return comparison->verdict <= VERDICT_SLOWER &&
           (winner->fairness < POOR_FAIRNESS || had_idle_workers(winner));
}

static bool never_contended(const struct cell_summary *cell)
{
    bool alone = cell->record->identity.workers == 1 && cell->rates[RATE_HELPER_OPERATIONS] == 0;
    return cell->rates[RATE_CONTENDED] == 0 || (isnan(cell->rates[RATE_CONTENDED]) && alone);
}

static bool seldom_contended(const struct cell_summary *cell)
{
    return cell->rates[RATE_CONTENDED] > 0 && cell->rates[RATE_CONTENDED] < LITTLE_CONTENTION;
}

const struct caveat caveat_table[] = {
    {"violation", 'V', true, NULL, "violation: an invariant broke, so it is not ranked",
     .in_cell = violated},
    {"crashed", 'X', true, "some trials crashed",
     "crashed trials, which are left out with their pairs", .in_cell = crashed},
    {"unverified", 'U', true, "unverified",
     "unverified: workers stalled and were killed after the window, so the invariant went "
     "unchecked",
     .in_cell = stalled},
    {"collapse", 'C', true, "with collapses",
     "collapse: a trial completed no operation; it counts as one, so the true figure is worse than "
     "shown",
     .in_cell = collapsed},
    {"throttled", 'T', true, "throttled", "throttled by a CPU quota in some trials",
     .in_cell = throttled},
    {"emulated", 'E', true, NULL, "run under emulation: no evidence of speed", .in_cell = emulated},
    {"unfair_win", 'f', false, "an unfair winner",
     "the winner was unfair: its Jain's index is below 0.8, or some of its workers never ran",
     .in_comparison = won_unfairly},
    {"idle_workers", 'i', false, NULL,
     "in some trials a worker completed no operation in the window", .in_cell = had_idle_workers},
    {"no_contention", 'n', false, NULL, "never reached contention", .in_cell = never_contended},
    {"little_contention", 'l', false, NULL,
     "little contention: under 1 acquisition in 1000 had to wait", .in_cell = seldom_contended},
    {0},
};

unsigned caveats_of_cell(const struct cell_summary *cell)
{
    unsigned caveats = 0;
    for (const struct caveat *caveat = caveat_table; caveat->key; caveat++)
        if (caveat->in_cell && caveat->in_cell(cell))
            caveats |= CAVEAT_BIT(caveat);
    return caveats;
}

unsigned caveats_of_comparison(const struct comparison *comparison)
{
    unsigned caveats =
        inherited_caveats(comparison->baseline->caveats | comparison->contender->caveats);
    for (const struct caveat *caveat = caveat_table; caveat->key; caveat++)
        if (caveat->in_comparison && caveat->in_comparison(comparison))
            caveats |= CAVEAT_BIT(caveat);
    return caveats;
}

unsigned inherited_caveats(unsigned caveats)
{
    for (const struct caveat *caveat = caveat_table; caveat->key; caveat++)
        if (!caveat->inherited)
            caveats &= ~CAVEAT_BIT(caveat);
    return caveats;
}

bool has_caveat(unsigned caveats, const char *key)
{
    for (const struct caveat *caveat = caveat_table; caveat->key; caveat++)
        if (strcmp(caveat->key, key) == 0)
            return caveats & CAVEAT_BIT(caveat);
    return false;
}

struct words caveat_keys(unsigned caveats)
{
    struct words keys = {0};
    for (const struct caveat *caveat = caveat_table; caveat->key; caveat++)
        if (caveats & CAVEAT_BIT(caveat))
            words_add(&keys, caveat->key);
    return keys;
}

struct words caveat_warnings(unsigned caveats)
{
    struct words warnings = {0};
    for (const struct caveat *caveat = caveat_table; caveat->key; caveat++)
        if ((caveats & CAVEAT_BIT(caveat)) && caveat->warning)
            words_add(&warnings, caveat->warning);
    return warnings;
}

const char *caveat_letters(unsigned caveats)
{
    char *letters = KEEP(char, COUNT_OF(caveat_table));
    size_t length = 0;
    for (const struct caveat *caveat = caveat_table; caveat->key; caveat++)
        if (caveats & CAVEAT_BIT(caveat))
            letters[length++] = caveat->letter;
    return letters;
}
