#include "harness/analysis/cell_summary.h"

#include "harness/analysis/regimes.h"
#include "harness/support/memory.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

const struct rate_definition rate_definitions[RATE_COUNT] = {
    [RATE_CONTENDED] = {"contended_share", TALLY_CONTENDED, TALLY_ACQUISITIONS},
    [RATE_SPINS] = {"spins_per_acquisition", TALLY_SPINS, TALLY_ACQUISITIONS},
    [RATE_SLEEPS] = {"sleeps_per_second", TALLY_SLEEPS, TALLY_SECONDS},
    [RATE_WAKEUPS] = {"wakeups_per_second", TALLY_WAKEUPS, TALLY_SECONDS},
    [RATE_CONTEXT_SWITCHES] = {"context_switches_per_second", TALLY_CONTEXT_SWITCHES,
                               TALLY_SECONDS},
    [RATE_INVOLUNTARY_SWITCHES] = {"involuntary_switches_per_second", TALLY_INVOLUNTARY_SWITCHES,
                                   TALLY_SECONDS},
    [RATE_PAGE_FAULTS] = {"page_faults_per_second", TALLY_PAGE_FAULTS, TALLY_SECONDS},
    [RATE_HELPER_OPERATIONS] = {"helper_ops_per_second", TALLY_HELPER_OPERATIONS, TALLY_SECONDS},
    [RATE_CYCLES] = {"cycles_per_op", TALLY_CYCLES, TALLY_OPERATIONS},
    [RATE_INSTRUCTIONS] = {"instructions_per_op", TALLY_INSTRUCTIONS, TALLY_OPERATIONS},
    [RATE_CACHE_MISSES] = {"cache_misses_per_op", TALLY_CACHE_MISSES, TALLY_OPERATIONS},
};

static bool is_ranked(const struct trial_record *trial)
{
    return trial->status < TRIAL_CRASHED;
}

bool trial_collapsed(const struct trial_record *trial)
{
    return is_ranked(trial) && trial->tallies[TALLY_OPERATIONS] == 0;
}

double trial_metric(const struct trial_record *trial, const struct metric *metric)
{
    return is_ranked(trial) ? metric->of_trial(trial) : NAN;
}

double cell_total(const struct cell_record *cell, enum tally tally)
{
    double total = 0;
    for (size_t i = 0; i < cell->trial_count; i++)
        total += fmax(cell->trials[i]->tallies[tally], 0);
    return total;
}

static struct estimate estimate_metric(const struct cell_record *cell, const struct metric *metric)
{
    double *logs = allocated(calloc(MAX(1, cell->trial_count), sizeof *logs));
    size_t count = 0;
    for (size_t i = 0; i < cell->trial_count; i++) {
        logs[count] = log(trial_metric(cell->trials[i], metric));
        if (!isnan(logs[count]))
            count++;
    }
    struct estimate estimate = estimate_from_logs(logs, count);
    free(logs);
    return estimate;
}

static double pooled_rate(const struct cell_record *cell, const struct rate_definition *rate)
{
    double total = 0;
    double per = 0;
    for (size_t i = 0; i < cell->trial_count; i++) {
        const double *tallies = cell->trials[i]->tallies;
        if (is_ranked(cell->trials[i]) && !isnan(tallies[rate->of] + tallies[rate->per])) {
            total += tallies[rate->of];
            per += tallies[rate->per];
        }
    }
    return per > 0 ? total / per : NAN;
}

static double mean_fairness(const struct cell_record *cell)
{
    double total = 0;
    double count = 0;
    for (size_t i = 0; i < cell->trial_count; i++) {
        if (!isnan(cell->trials[i]->fairness)) {
            total += cell->trials[i]->fairness;
            count++;
        }
    }
    return total / count;
}

void cell_waits(const struct cell_record *cell, struct histogram *waits)
{
    *waits = (struct histogram){0};
    for (size_t i = 0; i < cell->trial_count; i++) {
        const struct trial_record *trial = cell->trials[i];
        if (is_ranked(trial) && trial->wait_histogram) {
            histogram_decode(waits, trial->wait_histogram);
            waits->max_ns = MAX(waits->max_ns, (uint64_t)trial->wait_max_ns);
        }
    }
}

static void count_outcomes(struct cell_summary *summary)
{
    for (size_t i = 0; i < summary->record->trial_count; i++) {
        const struct trial_record *trial = summary->record->trials[i];
        summary->status_counts[trial->status]++;

        if (trial->status > summary->worst_status) {
            summary->worst_status = trial->status;
            summary->message = trial->message;
        }
        summary->collapses += trial_collapsed(trial);
        summary->moved +=
            fabs(log(trial->transfer_after_ns / trial->transfer_before_ns)) >= log(REGIME_FACTOR);
    }
    summary->ranked = summary->worst_status != TRIAL_VIOLATION &&
                      summary->status_counts[TRIAL_CRASHED] < summary->record->trial_count;
}

struct cell_summary summarise_cell(const struct run_record *run, const struct cell_record *cell)
{
    struct cell_summary summary = {.run = run, .record = cell};
    count_outcomes(&summary);
    /* A lock that broke an invariant once may have broken it unseen in its other trials. */
    struct cell_record counted = *cell;
    if (!summary.ranked)
        counted = (struct cell_record){0};
    summary.ops_per_second = estimate_metric(&counted, THROUGHPUT);
    summary.judged = estimate_metric(&counted, run->metric);
    summary.cpu_ns_per_op = estimate_metric(&counted, CPU_PER_OPERATION).value;
    if (summary.ranked && summary.collapses == summary.ops_per_second.count) {
        summary.ops_per_second = (struct estimate){summary.collapses, 0, NAN, NAN, NAN, NAN};
        summary.cpu_ns_per_op = NAN;
    }
    summary.fairness = mean_fairness(&counted);
    struct histogram waits;
    cell_waits(&counted, &waits);
    summary.waits = percentiles_of(&waits);
    for (enum rate rate = 0; rate < RATE_COUNT; rate++)
        summary.rates[rate] = pooled_rate(&counted, &rate_definitions[rate]);
    for (size_t i = 0; i < counted.measure_count; i++)
        named_set(&summary.measures, counted.measures[i].name,
                  number_value(counted.measures[i].sum / counted.measures[i].count));
    if (summary.rates[RATE_HELPER_OPERATIONS] > 0)
        named_set(&summary.measures, "helper_ops_per_s",
                  number_value(summary.rates[RATE_HELPER_OPERATIONS]));
    summary.caveats = caveats_of_cell(&summary);
    return summary;
}
