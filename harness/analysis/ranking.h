/* A tournament: every arm against the best of each setting, not against a baseline. */
#ifndef LOCKBENCH_HARNESS_ANALYSIS_RANKING_H
#define LOCKBENCH_HARNESS_ANALYSIS_RANKING_H

#include "harness/analysis/sweep.h"

struct ranked_arm {
    const char *label;
    size_t settings;
    size_t wins;           /* settings in which it had the best figure */
    size_t ties;           /* and those in which it cannot be told from the best */
    size_t failures;       /* settings in which it has no sound figure */
    size_t starving;       /* and those in which it is ahead only by starving a worker */
    double mean_log_share; /* of the best */
    /* Against the best of that setting, as baseline. No contender if it never trailed. */
    struct comparison worst_loss;
    struct comparison worst_shown_loss; /* of those with a verdict */
};

struct ranking {
    struct leaders *leaders; /* by group */
    struct ranked_arm *arms; /* the safest choice first */
    size_t arm_count;
};

struct ranking ranking_of(const struct analysis *analysis);
/* Of the best; 1 for an arm that has no such loss. */
double loss_share(const struct comparison *loss);

#endif
