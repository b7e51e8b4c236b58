/* A saved run in memory. docs/results.md describes the file. Unmeasured figures are NAN. */
#ifndef LOCKBENCH_HARNESS_RESULTS_RECORDS_H
#define LOCKBENCH_HARNESS_RESULTS_RECORDS_H

#include "harness/support/words.h"

#include <jansson.h>
#include <stdint.h>

#define RESULT_FORMAT_VERSION 1
#define MAX_RESULT_FILE_BYTES ((size_t)4 << 30)

enum { MAX_WORKERS = 16384, MAX_CELLS = 20000, MAX_RUNS = 1000000, MAX_TRIALS = 1000000 };

enum metric { METRIC_THROUGHPUT, METRIC_P99, METRIC_CPU };
extern const char *const metric_names[];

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
    TALLY_COUNT,
};
extern const char *const tally_names[TALLY_COUNT];

struct trial_record {
    const char *line; /* as saved, with any keys that this release does not know */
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
    double wait_p99_ns;
    double wait_max_ns;
    const char *wait_histogram;
    double spin_budget;
    const char *hardware_problem;
};

/* One point of the cross product, and its trials. */
struct cell_record {
    json_t *identity;    /* the keys in cell_identity_keys */
    const char *part;    /* "" outside studies */
    const char *compare; /* the axis that its plan compares along */
    size_t plan_order;
    size_t number; /* within its plan */
    uint32_t arm;
    const char *primitive;
    const char *workload;
    uint32_t workers;
    const json_t *params;
    const json_t *primitive_params;
    const char *delay_instruction;
    struct trial_record **trials; /* by round */
    size_t trial_count;
    json_t *measure_totals; /* name: [sum, count] */
};

/* What makes two trials repeats of each other. Ends with NULL. */
extern const char *const cell_identity_keys[];

struct run_record {
    const char *name; /* of the file */
    json_t *header;
    const json_t *context;
    const char *compare;
    enum metric metric;
    double margin;
    json_t *plans;              /* by part, in the order in which they began */
    struct cell_record **cells; /* in the order of the plans */
    size_t cell_count;
    struct trial_record **trials; /* in the order in which they ran */
    size_t trial_count;
    size_t planned_trials;
    size_t missing_trials;
    size_t cut_line_number; /* of a last line that was only partly written, or 0 */
    size_t cut_line_offset;
};

/* Equal for cells that differ only in their lock and along the compared axis. */
const char *cell_pairing_key(const json_t *identity, const char *compare);
/* The cell's value on an axis, or NULL if it has no such axis. */
json_t *cell_axis_value(const json_t *identity, const char *axis);

/* What the plans say of a name under one of their maps, such as "units". */
const char *run_glossary(const struct run_record *run, const char *map, const char *name);
/* The share of the busy time of the trials' CPUs that went to other programs, if it is certain. */
double run_foreign_share(const struct run_record *run);
bool run_was_emulated(const struct run_record *run);
enum trial_status run_worst_status(const struct run_record *run);

#endif
