/* What the trials of one cell come to. Crashed trials and violations give no figures. */
#ifndef LOCKBENCH_HARNESS_ANALYSIS_CELL_SUMMARY_H
#define LOCKBENCH_HARNESS_ANALYSIS_CELL_SUMMARY_H

#include "harness/analysis/caveats.h"
#include "harness/analysis/statistics.h"
#include "harness/results/records.h"
#include "harness/support/histogram.h"

/* Figures that are one tally over another. */
enum rate {
    RATE_CONTENDED,
    RATE_SPINS,
    RATE_SLEEPS,
    RATE_WAKEUPS,
    RATE_CONTEXT_SWITCHES,
    RATE_INVOLUNTARY_SWITCHES,
    RATE_PAGE_FAULTS,
    RATE_HELPER_OPERATIONS,
    RATE_CYCLES,
    RATE_INSTRUCTIONS,
    RATE_CACHE_MISSES,
    RATE_COUNT,
};

struct rate_definition {
    const char *key;
    enum tally of;
    enum tally per;
};

extern const struct rate_definition rate_definitions[RATE_COUNT];

struct cell_summary {
    const struct run_record *run;
    const struct cell_record *record;
    size_t status_counts[TRIAL_STATUS_COUNT];
    enum trial_status worst_status;
    const char *message; /* of the first trial with that status */
    bool ranked;
    unsigned caveats;
    size_t collapses;
    size_t moved; /* trials after which the transfer time was at another level than before */
    struct estimate ops_per_second;
    struct estimate judged; /* the run's metric */
    double cpu_ns_per_op;
    double operation_p99_ns;
    double replaced_acquisitions; /* in a trial of a command, as is the next */
    double native_acquisitions;
    double trial_seconds; /* with all that comes before and after the window */
    /* How far counting and the clock can put the run's metric off, as logarithms. */
    double counting_error;
    double clock_error;
    double loading_error;   /* and the loading of a preloaded library */
    double foreign_share;   /* of its CPUs' busy time, as far as that is certain */
    double ceiling;         /* operations a second that no lock could exceed */
    bool ceiling_is_serial; /* set by the work inside the lock, and not by the CPUs */
    double fairness;
    struct percentiles waits;
    double rates[RATE_COUNT];
    struct named_values measures; /* the workload's own, as means */

    /* See labels.h. */
    const char *lock_label;
    const char *arm_label;
    const char *setting_label;
    const char *place_label;
};

struct cell_summary summarise_cell(const struct run_record *run, const struct cell_record *cell);
/* Over the trials that have it. */
double cell_total(const struct cell_record *cell, enum tally tally);

/* NAN for a trial that is not ranked, or that does not give the figure. */
double trial_metric(const struct trial_record *trial, const struct metric *metric);
/* Its throughput over its ceiling. */
double ceiling_share(const struct cell_summary *cell);
/* Its speed is that of a few workers, while others get next to nothing. */
bool cell_starves(const struct cell_summary *cell);
/* The rate of arrivals that it was given and fell behind, or else 0. */
double missed_rate(const struct cell_summary *cell);
bool trial_collapsed(const struct trial_record *trial);
/* All the waits of the trials that are ranked. */
void cell_waits(const struct cell_record *cell, struct histogram *waits);
/* Those in which a member waited for a lightweight lock, or slept for a spinlock. */
double lock_wait_samples(const struct cell_record *cell);

#endif
