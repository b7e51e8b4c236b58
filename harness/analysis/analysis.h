/* Everything that is concluded from one run. The views only word and arrange it. */
#ifndef LOCKBENCH_HARNESS_ANALYSIS_ANALYSIS_H
#define LOCKBENCH_HARNESS_ANALYSIS_ANALYSIS_H

#include "harness/analysis/comparison.h"

/* Cells that differ only along the compared axis: one setting at one worker count. */
struct group {
    const char *label;           /* in a study, it begins with the part */
    struct cell_summary **cells; /* in the order of the plan */
    size_t cell_count;
    struct comparison *comparisons; /* by contender; each "all" row comes before its regimes */
    size_t comparison_count;
};

struct analysis {
    const struct run_record *run;
    struct cell_summary *cells; /* as in run->cells */
    struct group *groups;
    size_t group_count;
    struct comparison **comparisons; /* of all groups, in order */
    size_t comparison_count;
    struct regimes regimes;
};

const struct analysis *analyse(const struct run_record *run);

#endif
