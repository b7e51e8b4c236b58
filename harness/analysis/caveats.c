#include "harness/analysis/caveats.h"

#include "harness/analysis/comparison.h"
#include "harness/support/memory.h"
#include "harness/support/quantity.h"

#include <math.h>
#include <string.h>

/* An error of measuring below this is never worth a word. */
#define NOTICEABLE_ERROR 0.01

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

/* Leaving out its worst rounds flatters an arm, so only a verdict against it can stand. */
static bool collapses_could_decide(const struct comparison *comparison)
{
    const struct cell_summary *winner =
        comparison->verdict == VERDICT_FASTER ? comparison->contender : comparison->baseline;
    const struct cell_summary *loser =
        winner == comparison->baseline ? comparison->contender : comparison->baseline;
    return comparison->verdict > VERDICT_SLOWER || winner->collapses > loser->collapses;
}

static const char *explain_collapses(const struct cell_summary *cell)
{
    return keep_format("made no progress in %zu of %s", cell->collapses,
                       counted(cell->record->trial_count, "round"));
}

static bool counted_too_few(const struct cell_summary *cell)
{
    return cell->counting_error > fmax(cell->run->margin / 2, NOTICEABLE_ERROR);
}

static const char *explain_count(const struct cell_summary *cell)
{
    double operations =
        cell_total(cell->record, TALLY_OPERATIONS) / (double)cell->record->trial_count;
    return keep_format("completed only %.0f operations a trial, so counting alone can be %s off; "
                       "lengthen the window with --duration",
                       operations, format_percent(expm1(cell->counting_error)));
}

/* Trials whose figure is missing for a reason other than a collapse. */
static size_t count_without_figure(const struct cell_summary *cell, bool below_clock)
{
    const struct metric *metric = cell->run->metric;
    size_t count = 0;
    for (size_t i = 0; i < cell->record->trial_count; i++) {
        const struct trial_record *trial = cell->record->trials[i];
        bool gives_none = isnan(metric->of_trial(trial));
        count += trial->status < TRIAL_CRASHED && isnan(trial_metric(trial, metric)) &&
                 (below_clock ? !gives_none : gives_none && metric->needs_waits);
    }
    return count;
}

static bool timed_too_few(const struct cell_summary *cell)
{
    return count_without_figure(cell, false) > 0;
}

static const char *explain_samples(const struct cell_summary *cell)
{
    return keep_format(
        "has no %s in %zu of %s: that takes 100 timed samples; lengthen --wait-window",
        cell->run->metric->phrase, count_without_figure(cell, false),
        counted(cell->record->trial_count, "trial"));
}

static bool below_clock(const struct cell_summary *cell)
{
    return count_without_figure(cell, true) > 0 ||
           cell->clock_error > fmax(cell->run->margin / 2, NOTICEABLE_ERROR);
}

static const char *explain_clock(const struct cell_summary *cell)
{
    return keep_format("has a %s that a clock with steps of %s cannot resolve%s",
                       cell->run->metric->phrase,
                       format_time(fmax(cell->record->trials[0]->clock_step_ns, 1)),
                       count_without_figure(cell, true) > 0 ? "" : " finely");
}

/* The rounds that happened to give a figure are no fair sample of all. */
static bool many_figures_are_missing(const struct comparison *comparison)
{
    const struct cell_summary *arms[] = {comparison->baseline, comparison->contender};
    for (size_t i = 0; i < COUNT_OF(arms); i++)
        if (10 * (count_without_figure(arms[i], false) + count_without_figure(arms[i], true)) >
            arms[i]->record->trial_count)
            return true;
    return false;
}

static bool overloaded(const struct cell_summary *cell)
{
    return missed_rate(cell) > 0;
}

static bool judges_latency(const struct comparison *comparison)
{
    return comparison->baseline->run->metric->needs_waits;
}

static const char *explain_overload(const struct cell_summary *cell)
{
    return keep_format("achieved only %s of the %s operations a second offered, so its latency "
                       "only measures the window",
                       format_number(cell->ops_per_second.value), format_number(missed_rate(cell)));
}

static bool shared_the_host(const struct cell_summary *cell)
{
    return cell->foreign_share > NOTICEABLE_FOREIGN_SHARE;
}

static const char *explain_load(const struct cell_summary *cell)
{
    return keep_format(
        "ran while other programs took %.0f%% of the CPUs' busy time, which can change the winner",
        100 * cell->foreign_share);
}

static bool replaced_nothing(const struct cell_summary *cell)
{
    return cell->replaced_acquisitions == 0 && !isnan(cell->native_acquisitions);
}

static bool always(const struct comparison *comparison)
{
    (void)comparison;
    return true;
}

static bool ran_briefly(const struct cell_summary *cell)
{
    return cell->loading_error > fmax(cell->run->margin, NOTICEABLE_ERROR);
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
    bool alone = cell->record->identity.workers == 1 && cell->rates[RATE_HELPER_OPERATIONS] == 0 &&
                 isnan(cell->replaced_acquisitions);
    if (cell->record->wait_event_count > 0)
        return lock_wait_samples(cell->record) == 0;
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
     "collapse: a trial completed no operation; the figures are of the other rounds",
     .in_cell = collapsed, .withholds = collapses_could_decide, .explain = explain_collapses},
    {"throttled", 'T', true, "throttled", "throttled by a CPU quota in some trials",
     .in_cell = throttled},
    {"emulated", 'E', true, "emulated", "run under emulation: no evidence of speed",
     .in_cell = emulated},
    {"overload", 'O', true, "overloaded", "overload: the offered rate was not reached",
     .in_cell = overloaded, .withholds = judges_latency, .explain = explain_overload},
    {"few_operations", 'F', true, "few operations",
     "few operations in a window: the error of counting limits the interval",
     .in_cell = counted_too_few, .explain = explain_count},
    {"few_samples", 'S', true, "too few samples",
     "too few timed samples for a percentile in some trials, which are left out",
     .in_cell = timed_too_few, .withholds = many_figures_are_missing, .explain = explain_samples},
    {"clock_resolution", 'R', true, "near the clock's resolution",
     "the clock's resolution limits the figure", .in_cell = below_clock,
     .withholds = many_figures_are_missing, .explain = explain_clock},
    {"foreign_load", 'L', true, "on a busy host",
     "the host was not idle: other programs preempt lock holders", .in_cell = shared_the_host,
     .explain = explain_load},
    {"nothing_replaced", 'N', true, "no lock replaced",
     "the command took no lock that could be replaced", .in_cell = replaced_nothing,
     .withholds = always},
    {"brief_command", 'B', true, "a very brief command",
     "the command is so brief that loading the library limits the interval",
     .in_cell = ran_briefly},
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

bool verdict_is_withheld(const struct comparison *comparison)
{
    for (const struct caveat *caveat = caveat_table; caveat->key; caveat++)
        if ((comparison->caveats & CAVEAT_BIT(caveat)) && caveat->withholds &&
            caveat->withholds(comparison))
            return true;
    return false;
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
