/* What holds across the settings of a sweep. Only the verdicts over all rounds count here. */
#ifndef LOCKBENCH_HARNESS_ANALYSIS_SWEEP_H
#define LOCKBENCH_HARNESS_ANALYSIS_SWEEP_H

#include "harness/analysis/leaders.h"

/* One contender's record against one baseline. */
struct standing {
    const char *baseline;
    const char *contender;
    size_t settings;
    size_t verdicts[VERDICT_COUNT];
    /* NULL unless it was found faster, or slower, somewhere. */
    const struct comparison *best_gain;
    const struct comparison *worst_loss;
};

struct standings {
    struct standing *items;
    size_t count;
};

/* With a part's name, only that part of a study; with NULL, all but the confirmations. */
struct standings standings_of(const struct analysis *analysis, const char *part);

/* `before` wins at its own worker count and loses at the higher one of `after`. */
struct crossover {
    const struct cell_summary *before;
    const struct cell_summary *after;
    bool overall; /* each is the best of three or more, not only the better of the two */
};

struct crossovers {
    struct crossover *items;
    size_t count;
};

struct crossovers crossovers_of(const struct analysis *analysis);
/* Without those between two arms that an overall one already tells. */
struct crossovers distinct_crossovers_of(const struct analysis *analysis);

/* A comparison that one regime wins and another loses, which its overall verdict hides. */
struct reversals {
    size_t count;
    const struct comparison *first[2]; /* its two rows, by verdict */
};

struct reversals reversals_of(const struct analysis *analysis);

#endif
