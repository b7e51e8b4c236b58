/* The same comparison in several runs. Only verdicts meet here: trials are never pooled. */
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

struct match {
    const struct comparison **by_run; /* NULL where a run lacks it */
    const struct comparison *first;
    const char *place; /* the part and setting, labelled across all the runs */
    const char *baseline;
    const char *contender;
    enum agreement agreement;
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

#endif
