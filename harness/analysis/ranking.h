/* A tournament: every arm against the best of each setting, not against a baseline. */
#ifndef LOCKBENCH_HARNESS_ANALYSIS_RANKING_H
#define LOCKBENCH_HARNESS_ANALYSIS_RANKING_H

#include "harness/analysis/sweep.h"

struct ranked_arm {
    const char *label;
    size_t settings;
    size_t wins;     /* settings in which it had the best figure */
    size_t ties;     /* and those in which it cannot be told from the best */
    size_t failures; /* settings in which it is not ranked */
    /* Against the best of that setting, as baseline. No contender if it never trailed. */
    struct comparison worst_loss;
};

struct ranking {
    struct leaders *leaders; /* by group */
    struct ranked_arm *arms; /* the smallest worst loss first; those with failures last */
    size_t arm_count;
};

struct ranking ranking_of(const struct analysis *analysis);

#endif
