/* Placement regimes: distinct levels of the cache-line transfer time within one run. */
#ifndef LOCKBENCH_HARNESS_ANALYSIS_REGIMES_H
#define LOCKBENCH_HARNESS_ANALYSIS_REGIMES_H

#include "harness/results/records.h"

enum { MAX_REGIMES = 4 };
/* Transfer times closer than this factor are one level. */
#define REGIME_FACTOR 1.5

struct regime {
    const char *name;
    double median_ns;
    double highest_ns;
    size_t trials;
};

/* Trials on different CPUs have different times by nature, so each set of CPUs is judged alone. */
struct regime_set {
    const char *cpus;
    struct regime items[MAX_REGIMES]; /* nearest first */
    size_t count;
};

struct regimes {
    struct regime_set *sets; /* only those with more than one regime */
    size_t count;
};

/* Sorts the times. A steady or merely noisy series gives one regime. */
struct regime_set regimes_among(double *transfer_ns, size_t count);
struct regimes regimes_of_run(const struct run_record *run);

/* By the probe before the trial. NULL if its CPUs had one regime, or were not probed. */
const char *regime_of_trial(const struct regimes *regimes, const struct trial_record *trial);
/* Every name that a regime can have, nearest first. Ends with NULL. */
extern const char *const regime_names[];

#endif
