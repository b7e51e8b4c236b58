#include "harness/analysis/cell_summary.h"

#include "harness/analysis/regimes.h"
#include "harness/support/json_values.h"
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

/* Unlike fmax, this keeps a NAN. */
static double at_least_one(double value)
{
    return value < 1 ? 1 : value;
}

double trial_metric(const struct trial_record *trial, enum metric metric)
{
    const double *tallies = trial->tallies;
    if (!is_ranked(trial))
        return NAN;
    if (metric == METRIC_P99)
        return at_least_one(trial->wait_p99_ns);
    if (metric == METRIC_CPU)
        return at_least_one(tallies[TALLY_CPU_NS]) /
               at_least_one(tallies[TALLY_SAMPLED_OPERATIONS]);
    return at_least_one(tallies[TALLY_OPERATIONS]) / tallies[TALLY_SECONDS];
}

static struct estimate estimate_metric(const struct cell_record *cell, enum metric metric)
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
    static const unsigned status_caveats[] = {
        [TRIAL_STALLED] = CAVEAT_BIT(CAVEAT_UNVERIFIED),
        [TRIAL_CRASHED] = CAVEAT_BIT(CAVEAT_CRASHED),
        [TRIAL_VIOLATION] = CAVEAT_BIT(CAVEAT_VIOLATION),
    };
    for (size_t i = 0; i < summary->record->trial_count; i++) {
        const struct trial_record *trial = summary->record->trials[i];
        summary->status_counts[trial->status]++;
        summary->caveats |= status_caveats[trial->status];
        if (trial->status > summary->worst_status) {
            summary->worst_status = trial->status;
            summary->message = trial->message;
        }
        summary->collapses += trial_collapsed(trial);
        summary->moved +=
            fabs(log(trial->transfer_after_ns / trial->transfer_before_ns)) >= log(REGIME_FACTOR);
        if (trial_collapsed(trial))
            summary->caveats |= CAVEAT_BIT(CAVEAT_COLLAPSE);
        if (trial->idle_workers > 0)
            summary->caveats |= CAVEAT_BIT(CAVEAT_IDLE_WORKERS);
        if (trial->tallies[TALLY_THROTTLED_NS] > 0)
            summary->caveats |= CAVEAT_BIT(CAVEAT_THROTTLED);
    }
    summary->ranked = summary->worst_status != TRIAL_VIOLATION &&
                      summary->status_counts[TRIAL_CRASHED] < summary->record->trial_count;
}

static void judge_contention(struct cell_summary *summary)
{
    double share = summary->rates[RATE_CONTENDED];
    bool alone = summary->record->workers == 1 && summary->rates[RATE_HELPER_OPERATIONS] == 0;
    if (share == 0 || (isnan(share) && alone))
        summary->caveats |= CAVEAT_BIT(CAVEAT_NO_CONTENTION);
    else if (share < LITTLE_CONTENTION)
        summary->caveats |= CAVEAT_BIT(CAVEAT_LITTLE_CONTENTION);
}

static json_t *mean_measures(const struct cell_record *cell)
{
    json_t *means = keep_json(json_object());
    const char *name = NULL;
    const json_t *totals = NULL;
    json_object_foreach (cell->measure_totals, name, totals)
        put_number(means, name,
                   json_real_value(json_array_get(totals, 0)) /
                       json_real_value(json_array_get(totals, 1)));
    return means;
}

struct cell_summary summarise_cell(const struct cell_record *cell, enum metric metric)
{
    struct cell_summary summary = {.record = cell};
    count_outcomes(&summary);
    /* A lock that broke an invariant once may have broken it unseen in its other trials. */
    struct cell_record counted = *cell;
    if (!summary.ranked)
        counted = (struct cell_record){0};
    summary.ops_per_second = estimate_metric(&counted, METRIC_THROUGHPUT);
    summary.judged = estimate_metric(&counted, metric);
    summary.cpu_ns_per_op = estimate_metric(&counted, METRIC_CPU).value;
    if (summary.ranked && summary.collapses == summary.ops_per_second.count) {
        summary.ops_per_second = (struct estimate){summary.collapses, 0, NAN, NAN, NAN, NAN};
        summary.cpu_ns_per_op = NAN;
    }
    summary.fairness = mean_fairness(&counted);
    struct histogram waits;
    cell_waits(&counted, &waits);
    summary.waits = wait_percentiles_of(&waits);
    for (enum rate rate = 0; rate < RATE_COUNT; rate++)
        summary.rates[rate] = pooled_rate(&counted, &rate_definitions[rate]);
    summary.measures = mean_measures(&counted);
    if (summary.rates[RATE_HELPER_OPERATIONS] > 0)
        put_number(summary.measures, "helper_ops_per_s", summary.rates[RATE_HELPER_OPERATIONS]);
    judge_contention(&summary);
    return summary;
}
