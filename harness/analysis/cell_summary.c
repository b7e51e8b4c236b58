#include "harness/analysis/cell_summary.h"

#include "harness/analysis/regimes.h"
#include "harness/support/memory.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

/* Two workers of which one gets less than a tenth have an index below this. */
#define STARVING_FAIRNESS 0.6
/* A generous time for a process to load and set up the library that replaces its locks. */
#define LOADING_NS 1e6
#define OVERLOAD_SHORTFALL 0.03
/* The kernel counts a CPU's busy time in ticks of 10 ms; this is what that adds to a trial's. */
#define TICK_DEVIATION_NS 5e6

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
    return is_ranked(trial) && metric->timed_ns(trial) >= fmax(trial->clock_step_ns, 1)
               ? metric->of_trial(trial)
               : NAN;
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

double ceiling_share(const struct cell_summary *cell)
{
    return cell->ops_per_second.value / cell->ceiling;
}

double lock_wait_samples(const struct cell_record *cell)
{
    return cell_wait_samples(cell, "LWLock:*") + cell_wait_samples(cell, "*:SpinDelay");
}

bool cell_starves(const struct cell_summary *cell)
{
    size_t with_idle_workers = 0;
    for (size_t i = 0; i < cell->record->trial_count; i++)
        with_idle_workers += cell->record->trials[i]->idle_workers > 0 &&
                             cell->record->trials[i]->active_workers > 0;
    return cell->fairness < STARVING_FAIRNESS || 2 * with_idle_workers > cell->record->trial_count;
}

/* Arrivals are random, so a count may fall four of its deviations short by chance. */
double missed_rate(const struct cell_summary *cell)
{
    double rate = named_number(&cell->record->identity.params, "rate");
    double due = rate * cell_total(cell->record, TALLY_SECONDS);
    double shortfall = due - cell_total(cell->record, TALLY_OPERATIONS);
    return shortfall > fmax(OVERLOAD_SHORTFALL * due, 4 * sqrt(due)) ? rate : 0;
}

/* Each worker may be in the middle of an operation at an edge, and a clock rounds by half a step.
 */
static void find_measuring_errors(struct cell_summary *summary, const struct cell_record *cell)
{
    const struct metric *metric = summary->run->metric;
    double count = 0;
    for (size_t i = 0; i < cell->trial_count; i++) {
        const struct trial_record *trial = cell->trials[i];
        if (isnan(trial_metric(trial, metric)))
            continue;
        count++;
        if (metric->counts_operations)
            summary->counting_error +=
                log1p(trial->active_workers / trial->tallies[TALLY_OPERATIONS]);
        if (!isnan(trial->tallies[TALLY_NATIVE_ACQUISITIONS]) && !metric->needs_score)
            summary->loading_error += log1p(LOADING_NS / metric->timed_ns(trial));
        summary->clock_error += log1p(fmax(trial->clock_step_ns, 1) / 2 / metric->timed_ns(trial));
    }
    summary->counting_error /= fmax(count, 1);
    summary->clock_error /= fmax(count, 1);
    summary->loading_error /= fmax(count, 1);
}

static double foreign_share_of(const struct cell_record *cell, double cpus)
{
    double busy_ns = 0;
    double foreign_ns = 0;
    double readings = 0;
    for (size_t i = 0; i < cell->trial_count; i++) {
        const double *tallies = cell->trials[i]->tallies;
        if (isnan(tallies[TALLY_HOST_BUSY_NS] + tallies[TALLY_OWN_BUSY_NS]))
            continue;
        double stolen_ns = fmax(tallies[TALLY_STEAL_NS], 0);
        busy_ns += tallies[TALLY_HOST_BUSY_NS] + stolen_ns;
        foreign_ns += tallies[TALLY_HOST_BUSY_NS] + stolen_ns - tallies[TALLY_OWN_BUSY_NS];
        readings += fmin(cpus, cell->identity.workers);
    }
    return foreign_ns > 3 * TICK_DEVIATION_NS * sqrt(readings) ? foreign_ns / busy_ns : 0;
}

/* A step of the clock would pass for a wait of nothing. */
static struct percentiles resolved(struct percentiles waits, double clock_step_ns)
{
    double *figures[] = {&waits.p50_ns, &waits.p99_ns, &waits.p999_ns, &waits.max_ns};
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        if (*figures[i] < clock_step_ns / 2)
            *figures[i] = NAN;
    return waits;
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
    summary.operation_p99_ns = estimate_metric(&counted, OPERATION_P99).value;
    if (summary.collapses > 0 && summary.ranked && summary.ops_per_second.count == 0)
        summary.ops_per_second.value = 0;
    find_measuring_errors(&summary, &counted);
    summary.foreign_share = foreign_share_of(cell, named_number(&run->context, "usable_cpus"));
    summary.replaced_acquisitions =
        pooled_rate(&counted, &(struct rate_definition){.of = TALLY_REPLACED_ACQUISITIONS,
                                                        .per = TALLY_OPERATIONS});
    summary.native_acquisitions =
        pooled_rate(&counted, &(struct rate_definition){.of = TALLY_NATIVE_ACQUISITIONS,
                                                        .per = TALLY_OPERATIONS});
    summary.fairness = mean_fairness(&counted);
    struct histogram waits;
    cell_waits(&counted, &waits);
    summary.waits = resolved(percentiles_of(&waits), cell->trials[0]->clock_step_ns);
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
