/* A saved run in memory. docs/results.md describes the file. Unmeasured figures are NAN. */
#ifndef LOCKBENCH_HARNESS_RESULTS_RECORDS_H
#define LOCKBENCH_HARNESS_RESULTS_RECORDS_H

#include "harness/results/identity.h"
#include "harness/results/metrics.h"
#include "harness/support/words.h"

#include <stdint.h>

#define RESULT_FORMAT_VERSION 1
#define MAX_RESULT_FILE_BYTES ((size_t)4 << 30)

enum { MAX_WORKERS = 16384, MAX_CELLS = 20000, MAX_RUNS = 1000000, MAX_TRIALS = 1000000 };

/* From best to worst. */
enum trial_status { TRIAL_OK, TRIAL_STALLED, TRIAL_CRASHED, TRIAL_VIOLATION, TRIAL_STATUS_COUNT };
extern const char *const trial_status_names[];

/* A trial's figures that add up over trials. Each is a key of the record. */
enum tally {
    TALLY_OPERATIONS,
    TALLY_SECONDS,
    TALLY_HELPER_OPERATIONS,
    TALLY_SAMPLED_OPERATIONS,
    TALLY_CPU_NS,
    TALLY_ACQUISITIONS,
    TALLY_CONTENDED,
    TALLY_SPINS,
    TALLY_SLEEPS,
    TALLY_WAKEUPS,
    TALLY_CONTEXT_SWITCHES,
    TALLY_INVOLUNTARY_SWITCHES,
    TALLY_PAGE_FAULTS,
    TALLY_CYCLES, /* these three in the order of hardware_events */
    TALLY_INSTRUCTIONS,
    TALLY_CACHE_MISSES,
    TALLY_OPEN_WAITS,
    TALLY_STEAL_NS,
    TALLY_THROTTLED_NS,
    TALLY_HOST_BUSY_NS,
    TALLY_OWN_BUSY_NS,
    TALLY_REPLACED_ACQUISITIONS,
    TALLY_NATIVE_ACQUISITIONS, /* known only where a library was preloaded */
    TALLY_COUNT,
};
extern const char *const tally_names[TALLY_COUNT];

struct trial_record {
    const char *line; /* with any keys that this release does not know; NULL if not asked for */
    size_t line_number;
    uint32_t round;
    enum trial_status status;
    const char *message;
    double started_s;
    const char *cpus; /* equal sets share one string */
    double transfer_before_ns;
    double transfer_after_ns;
    double tallies[TALLY_COUNT];
    double fairness;
    uint32_t idle_workers;
    uint32_t active_workers;
    double wait_p99_ns;
    double operation_p99_ns;
    double timed_waits;   /* how many the histogram holds */
    double clock_step_ns; /* of its run; 0 if unknown */
    double unshared_rate; /* these two give the ceiling, in a few trials */
    double serial_ns;
    double wait_max_ns;
    const char *wait_histogram;
    double score;
    double spin_budget;
    const char *dispatch; /* "inlined" or "calls"; NULL if it was not recorded */
    const char *hardware_problem;
};

struct measure_total {
    const char *name;
    double sum;
    double count;
};

/* One point of the cross product, and its trials. */
struct cell_record {
    struct cell_identity identity;
    const char *compare; /* the axis that its plan compares along */
    size_t plan_order;
    size_t number; /* within its plan */
    bool is_baseline;
    const char *delay_instruction;
    struct trial_record **trials; /* by round */
    size_t trial_count;
    struct measure_total *measures;
    size_t measure_count;
    struct measure_total *wait_samples; /* "all", and each wait event that was seen */
    size_t wait_event_count;
};

struct plan_record {
    const char *part;     /* "" outside studies */
    const char *confirms; /* the part of which it repeats one comparison, or NULL */
    const char *compare;
    struct words arguments; /* that give the same plan again */
    size_t cells;
    size_t runs;
    size_t trials;   /* until a sequential plan is finished, an estimate */
    bool sequential; /* the results decide which trials run, within a budget */
    bool unfinished;
    uint32_t extensions;            /* how often a sequential plan was resumed */
    struct named_values units;      /* "ns" for each parameter that is a time */
    struct named_values operations; /* what each workload counts */
    struct named_values terms;      /* by "WORKLOAD.NAME" */
};

struct part_record {
    const char *name;
    const char *question;   /* or NULL */
    const char *unanswered; /* why the host could not run it, or NULL */
    bool interaction;
    bool ranking;
    bool challenge;
    bool supporting; /* it informs the question, and is no part of the answer's ranking */
};

struct pgbench_mode {
    const char *name;
    double *tps; /* by round */
    size_t rounds;
};

/* Real statements on one server, with pg_stat_statements in each mode. */
struct pgbench_record {
    const char *server;
    const char *unavailable; /* or NULL */
    double clients;
    struct pgbench_mode *modes;
    size_t mode_count;
};

/* Any of its texts may be NULL. */
struct study_record {
    const char *name;
    const char *title;
    const char *question;
    const char *command;
    struct words limits;
    struct words published;
    struct part_record *parts;
    size_t part_count;
    struct pgbench_record *pgbench;
    size_t pgbench_count;
};

struct run_record {
    const char *name; /* of the file */
    struct named_values context;
    const char *context_json; /* as saved, with anything that this release does not know */
    const char *compare;
    const struct metric *metric;
    double margin;
    const struct study_record *study; /* NULL for a plain run */
    struct plan_record *plans;        /* one for each part, in the order in which they began */
    size_t plan_count;
    struct cell_record **cells; /* in the order of the plans */
    size_t cell_count;
    struct trial_record **trials; /* in the order in which they ran */
    size_t trial_count;
    const char *selection; /* what a report changed or left out of the cells, or NULL */
    size_t planned_trials;
    size_t missing_trials;
    bool complete;
    size_t cut_line_number; /* of a last line that was only partly written, or 0 */
    size_t cut_line_offset;
};

/* NULL if the run has no plan for that part. */
struct plan_record *run_plan_of(const struct run_record *run, const char *part);
bool run_param_is_time(const struct run_record *run, const char *name);
/* What one operation of the workload is, or NULL. */
const char *run_operation_of(const struct run_record *run, const char *workload);
/* From the first trial's start to the last one's end, without any pause before a resume. */
double run_seconds(const struct run_record *run);
bool run_was_emulated(const struct run_record *run);
enum trial_status run_worst_status(const struct run_record *run);
/*
 * A source's own wording for a workload, or else the one given: "label" for itself, "member" for a
 * worker, "inverse" for the time of one operation, a metric's name for that metric, "kind", "trial"
 * and "waits" for the method, and "limit" for what it cannot show.
 */
const char *workload_term(const struct run_record *run, const char *workload, const char *name,
                          const char *otherwise);
/* The same, if all the run's cells agree on it. */
const char *run_term(const struct run_record *run, const char *name, const char *otherwise);
/* A copy whose metric is worded in those terms. */
struct run_record *run_in_own_terms(const struct run_record *run);
/* "2 workers", "1 client" */
const char *members_of(const struct run_record *run, const struct cell_identity *cell);
/* How many of the cell's wait samples have a name that matches the shell pattern. */
double cell_wait_samples(const struct cell_record *cell, const char *pattern);

#endif
