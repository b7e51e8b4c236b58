/* The same comparison in several runs. Only the ratios of runs from one host and build are pooled.
 */
#ifndef LOCKBENCH_HARNESS_ANALYSIS_AGREEMENT_H
#define LOCKBENCH_HARNESS_ANALYSIS_AGREEMENT_H

#include "harness/analysis/analysis.h"

enum { MAX_RUNS_COMPARED = 256 };

struct run_set {
    const struct analysis **items; /* all judged by one metric and margin */
    size_t count;
};

enum agreement {
    AGREEMENT_FLIP,   /* faster in one run and slower in another */
    AGREEMENT_DIFFER, /* equivalent in one, and faster or slower in another */
    AGREEMENT_AGREE,  /* two or more have a verdict, and it is the same */
    AGREEMENT_OPEN,   /* fewer than two have a verdict */
    AGREEMENT_ALONE,  /* only one run made the comparison */
    AGREEMENT_COUNT,
};
extern const char *const agreement_names[AGREEMENT_COUNT];

/* Each run counts as one value, so the interval holds what varies from run to run. */
struct pool {
    struct estimate ratio; /* its count is of runs: 0 unless two or more are alike */
    bool *members;         /* by run */
    double lowest;
    double highest;
    size_t containing; /* the runs whose own interval contains the pooled ratio */
    unsigned caveats;
};

struct match {
    const struct comparison **by_run; /* NULL where a run lacks it */
    const struct comparison *first;
    const char *place; /* the part and setting, labelled across all the runs */
    const char *baseline;
    const char *contender;
    enum agreement agreement;
    struct pool pool;
};

struct cell_match {
    const struct cell_summary **by_run;
    const struct cell_summary *labelled; /* across all the runs */
};

struct matches {
    struct match *items;
    size_t count;
    struct cell_match *cells;
    size_t cell_count;
};

/* Cells match if their part, lock, workload, workers and every parameter are the same. */
struct matches matches_of(const struct run_set *runs);

/* The facts of the runs, with the delay instructions as one more. */
struct context_differences {
    struct words names; /* of those that are not the same in all */
    struct named_values *by_run;
};

struct context_differences context_differences_of(const struct run_set *runs);
/* Of an earlier run that this one is a copy of, or else its own. */
size_t original_position(const struct run_set *runs, size_t position);

#endif
