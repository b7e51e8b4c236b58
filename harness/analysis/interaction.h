/* Two changes, made alone and together: does the effect of one depend on the other? */
#ifndef LOCKBENCH_HARNESS_ANALYSIS_INTERACTION_H
#define LOCKBENCH_HARNESS_ANALYSIS_INTERACTION_H

#include "harness/analysis/analysis.h"

enum corner { CORNER_NEITHER, CORNER_FIRST, CORNER_SECOND, CORNER_BOTH, CORNER_COUNT };

struct interaction {
    const struct cell_summary *corners[CORNER_COUNT]; /* arms 0 to 3 */
    struct estimate alone;                            /* FIRST over NEITHER */
    struct estimate combined;                         /* BOTH over SECOND */
    /* Combined over alone, in the rounds that all four completed. Equivalent means independent. */
    struct comparison of_ratios;
};

struct interactions {
    struct interaction *items;
    size_t count;
};

/* One for each baseline that has exactly those three contenders, corrected for their number. */
struct interactions interactions_of(const struct analysis *analysis);

#endif
